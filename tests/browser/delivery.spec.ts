import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "./fixtures";
import { arrive, button, caption, chooseExample, details, drop, file, importing, part, visit } from "./page";

const PARTS = /\/parts\/\w+\/\w+\.wasm$/;

test("the first picture needs under 700 kB compressed, and no part", async ({ page, context, baseURL }) => {
  // Every request counts, but for parts. Those get no answer, and asking for one before the picture is a fault.
  const requested: string[] = [];
  context.on("request", (request) => requested.push(request.url().replace(`${baseURL}`, "/")));
  await context.route(PARTS, () => {});
  await page.addInitScript(() => {
    const send = window.fetch;
    window.fetch = (address, options) => {
      const isEarly = `${address}`.includes("/parts/") && !document.querySelector("[aria-label=Cluster] [role=option]");
      if (isEarly) console.error(`${address} was asked for before the first picture`);
      return send(address, options);
    };
  });
  await arrive(page);
  await expect(caption(page)).toContainText("n9 heartbeats");

  const files = requested.filter((path) => !PARTS.test(path)).map((path) => path.slice(1) || "index.html");
  expect(files).toEqual(expect.arrayContaining(["headroom-web.bin", "worker.js"]));
  expect(requested.filter((path) => path.includes("importing"))).toEqual([]);
  const compressed = (name: string) => gzipSync(readFileSync(new URL(`../../dist/${name}`, import.meta.url))).length;
  const total = files.reduce((sum, name) => sum + compressed(name), 0);
  console.log(`${total} bytes of gzip before the first picture`);
  expect(total).toBeLessThan(700_000);
});

/** The browser logs each request that fails. */
function forgiveFailedRequests(faults: string[]) {
  expect(faults.splice(0).filter((fault) => !/Failed to (load resource|fetch)/.test(fault))).toEqual([]);
}

test("forms that could not be fetched say so, and come on a second try", async ({ page, context, faults }) => {
  await context.route("**/split_editing.wasm", (route) => route.abort());
  await arrive(page);
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await context.unrouteAll();
  await button(page, "Try again").click();
  await expect(part(page, "Queues")).toBeVisible();
  forgiveFailedRequests(faults);
});

test("a worker that cannot fetch the inspector still plays, and tries again", async ({ page, context, faults }) => {
  // The page asks first, and then the worker.
  let requests = 0;
  await context.route("**/split_inspecting.wasm", (route) => (++requests === 2 ? route.abort() : route.continue()));
  await arrive(page);
  await expect(details(page).getByRole("alert")).toContainText("could not be fetched");
  await button(page, "Round").click();
  await expect(caption(page)).toContainText("A preemption round");
  await button(page, "Try again").click();
  await expect(details(page)).toContainText("Its reservation on n2");
  forgiveFailedRequests(faults);
});

test("a scenario that needs more selectors fetches them, or says that it could not", async ({
  page,
  context,
  faults,
}) => {
  await context.route("**/split_selecting.wasm", (route) => route.abort());
  await visit(page);
  await chooseExample(page, "Who is preempted", "Inside a queue, by user");
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await context.unrouteAll();
  await button(page, "Try again").click();
  await expect(details(page)).toContainText("preemption kills 7 containers");
  forgiveFailedRequests(faults);
});

for (const missing of ["split_importing.wasm", "worker.js"]) {
  test(`an import that cannot fetch ${missing} says so, and works on a second try`, async ({
    page,
    context,
    faults,
  }) => {
    const files = { "capacity-scheduler.xml": file("capacity-scheduler.xml") };
    await visit(page);
    // The search for fixes has workers of its own.
    await expect(details(page)).toContainText("Ruled out");
    await expect(details(page).getByRole("progressbar")).toBeHidden();
    const before = page.url();
    await context.route(`**/${missing}`, (route) => route.abort(), { times: 1 });
    await drop(page, files);
    await expect(importing(page)).toContainText("could not be fetched");
    await drop(page, files);
    await expect(importing(page)).toContainText("Imported capacity-scheduler.xml");
    // The importer's worker has gone. One runs the scenario, and one replaces its names in the address.
    await expect(page).not.toHaveURL(before);
    await expect.poll(() => page.workers().length).toBe(2);
    forgiveFailedRequests(faults);
  });
}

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
