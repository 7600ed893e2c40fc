import { readdirSync, readFileSync } from "node:fs";
import { gzipSync, inflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import {
  arrive,
  button,
  caption,
  chooseExample,
  details,
  drop,
  file,
  importing,
  openScenario,
  part,
  visit,
} from "./page";

const DIST = new URL("../../dist/", import.meta.url);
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
  const compressed = (name: string) => gzipSync(readFileSync(new URL(name, DIST))).length;
  const total = files.reduce((sum, name) => sum + compressed(name), 0);
  console.log(`${total} bytes of gzip before the first picture`);
  expect(total).toBeLessThan(700_000);
});

test("the page has a few dozen parts, and names no folder of the machine that built it", () => {
  const parts = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".wasm"));
  expect(parts.length).toBeLessThan(48);
  const modules = parts.map((name) => readFileSync(new URL(name, DIST)));
  for (const module of [inflateSync(readFileSync(new URL("headroom-web.bin", DIST))), ...modules]) {
    expect(module.toString("latin1").match(/\.cargo|\.rustup|registry.src/)?.[0]).toBeUndefined();
  }
});

/** The browser logs each request that fails. */
function forgiveFailedRequests(faults: string[]) {
  expect(faults.splice(0).filter((fault) => !/Failed to (load resource|fetch)/.test(fault))).toEqual([]);
}

test("a long run moves to the fast engine, and ends the same without it", async ({ page, strangersPage, faults }) => {
  const text = 'nodes = [{ count = 200 }]\napps = [{ name = "big", tasks = [{ count = 30000, duration = "20s" }] }]';
  await strangersPage.route("**/fast_bg.wasm", (route) => route.abort());
  const engines = (tab: Page) => tab.workers().map((worker) => worker.url().split("/").at(-1));
  for (const tab of [page, strangersPage]) {
    await openScenario(tab, text);
    await expect(async () => {
      // A run that is over before the engine has arrived moves at the next edit.
      await button(tab, "One more in node group 1").click();
      await button(tab, "Undo").click();
      expect(engines(tab).includes("fast.js")).toBe(tab === page);
    }).toPass();
    await expect(details(tab)).toContainText("200 nodes, 1 app");
  }
  const outcome = (tab: Page) => details(tab).locator(".sum").first().textContent();
  await expect(async () => expect(await outcome(page)).toBe(await outcome(strangersPage))).toPass();
  forgiveFailedRequests(faults);
});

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
  await context.route("**/split_inspecting.wasm", (route) => (++requests > 1 ? route.abort() : route.continue()));
  await arrive(page);
  await expect(details(page).getByRole("alert")).toContainText("could not be fetched");
  await button(page, "Round").click();
  await expect(caption(page)).toContainText("A preemption round");
  await context.unrouteAll();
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
