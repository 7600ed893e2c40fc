import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "./fixtures";
import { caption, visit } from "./page";

test("the first picture needs under 700 kB compressed, and no importer", async ({ page, context, baseURL }) => {
  const files: string[] = [];
  context.on("request", (request) => files.push(request.url().replace(`${baseURL}`, "") || "index.html"));
  await visit(page);
  await expect(caption(page)).toContainText("n9 heartbeats");

  expect(files).toEqual(expect.arrayContaining(["headroom-web_bg.wasm", "worker_bg.wasm"]));
  expect(files.filter((name) => name.startsWith("importer"))).toEqual([]);
  const compressed = (name: string) => gzipSync(readFileSync(new URL(`../../dist/${name}`, import.meta.url))).length;
  const total = files.reduce((sum, name) => sum + compressed(name), 0);
  console.log(`${total} bytes of gzip before the first picture`);
  expect(total).toBeLessThan(700_000);
});

// The fixtures fail every other test on a violation. This one shows that there is a policy to violate.
test("the policy allows no inline script and names no outside source", async ({ page, faults }) => {
  await visit(page);
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  const directives = `${policy}`.split(";").map((directive) => directive.trim().split(" "));
  expect(directives).toContainEqual(["default-src", "'none'"]);
  for (const [name, ...sources] of directives.filter(([name]) => name !== "style-src-attr")) {
    for (const source of sources) expect(["'none'", "'self'", "'wasm-unsafe-eval'"], name).toContain(source);
  }

  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  });
  await expect.poll(() => faults).toContain("console: CSP: script-src-elem");
  await expect(page).not.toHaveTitle("ran");
  faults.length = 0;
});
