import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, caption, cluster, copyLink, details, file, openScenario, thing, time, toml, visit } from "./page";

const queues = (page: Page) => page.getByRole("table", { name: /^Queues/ });
const title = (page: Page) => details(page).getByRole("heading", { level: 2 });
const now = async (page: Page) => Number(await time(page).getAttribute("aria-valuenow"));

const lazyKill = "2:06.8 n9 heartbeats. Two killable index containers die, and train gets 6 GB.";

async function visitAtRest(page: Page) {
  await visit(page);
  await expect(caption(page)).toHaveText(lazyKill);
}

async function scrubTo(page: Page, share: number) {
  const bounds = await time(page).boundingBox();
  await time(page).click({ position: { x: (bounds?.width ?? 0) * share, y: 8 } });
}

function manyNodes(racks: number, perRack: number, duration = "2m") {
  const nodes = Array.from({ length: racks }, (_, rack) => `[[nodes]]\nrack = "r${rack + 1}"\ncount = ${perRack}\n`);
  const tasks = `[[apps.tasks]]\ncount = 10000000\nmemory = "3GB"\nduration = "20s"`;
  return `version = 1\nduration = "${duration}"\n${nodes.join("")}[[apps]]\nname = "big"\n${tasks}`;
}

test("a first visit plays up to a lazy kill, and stops with the reservation selected", async ({ page }) => {
  await page.goto("./");
  await expect(button(page, "Pause")).toBeVisible();
  await expect(caption(page)).toHaveText(lazyKill, { timeout: 40_000 });
  await expect(button(page, "Play")).toBeVisible();
  await expect(thing(page, "train #3, 6 GB, reserved")).toHaveAttribute("aria-selected", "true");
  await expect(thing(page, /just killed/)).toHaveCount(2);
  await expect(thing(page, /, killable$/)).toHaveCount(6);
  await expect(thing(page, "index #12, 2 GB, marked, 11 s")).toBeVisible();
  await expect(details(page)).toContainText("Its reservation on n2 is 3 GB short");
  await expect(
    queues(page)
      .getByRole("row", { name: /^batch/ })
      .getByRole("cell"),
  ).toHaveText(["129", "30", "64", "98", "160"]);
});

test("keys and buttons step by decision, heartbeat, round and kill, and back", async ({ page }) => {
  await visitAtRest(page);
  await page.keyboard.press("ArrowLeft");
  await expect(caption(page)).not.toHaveText(lazyKill);
  await button(page, "Decision").click();
  await expect(caption(page)).toHaveText(lazyKill);
  await page.keyboard.press("h");
  await expect(caption(page)).toContainText("2:06.9 n10 heartbeats");
  await button(page, "Round").click();
  await expect(caption(page)).toContainText("2:09 A preemption round");

  await page.keyboard.press("End");
  await expect(caption(page)).toContainText("index finishes");
  await page.keyboard.press("k");
  await expect(page.getByText("No kill after this moment.")).toBeVisible();
  await page.keyboard.press("Shift+K");
  await expect(thing(page, /just killed/)).toHaveCount(2);

  // Presses that outrun the worker each count.
  for (const key of ["Home", "r", "r", "r", "r"]) await page.keyboard.press(key);
  await expect(time(page)).toHaveAttribute("aria-valuetext", "0:09");
});

test("it plays at the chosen speed, scrubs, and stops at the end", async ({ page }) => {
  await visitAtRest(page);
  await scrubTo(page, 0.5);
  const end = Number(await time(page).getAttribute("aria-valuemax"));
  await expect.poll(async () => Math.round((100 * (await now(page))) / end)).toBe(50);
  await button(page, "vcores").click();
  for (const key of ["+", "+", "+", "+", "+", "-"]) await page.keyboard.press(key);
  await expect(page.getByRole("combobox", { name: "Speed" })).toHaveValue("240");
  // The click on a button has not taken Space away.
  await page.keyboard.press("Space");
  await expect.poll(() => now(page)).toBe(end);
  await expect(button(page, "Play")).toBeVisible();
});

test("the inspector's links select things and go to moments", async ({ page }) => {
  await visitAtRest(page);
  await thing(page, /^index #16/).click();
  await expect(details(page)).toContainText(/Room went to\s*train #5/);
  await details(page)
    .getByRole("button", { name: /^task \d+$/ })
    .click();
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("index");
  await expect(details(page)).toContainText("Why was this killed?");
  await details(page).getByRole("listitem").filter({ hasText: "is marked" }).getByRole("button").first().click();
  await expect(caption(page)).toContainText("A round marks index #16");

  await queues(page).getByRole("rowheader", { name: "ml" }).click();
  await expect(details(page)).toContainText("Used by cy");
  await page.keyboard.press("Escape");
  await expect(details(page)).toContainText("All 5 apps finish");
  await page.keyboard.press("w");
  await expect(title(page)).not.toHaveText("This run");
});

test("the cluster is one tab stop, with a cursor inside it", async ({ page }) => {
  await visitAtRest(page);
  await button(page, "vcores").focus();
  await page.keyboard.press("Tab");
  await expect(cluster(page)).toBeFocused();
  for (const key of ["ArrowLeft", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(title(page)).toHaveText("sql #1");
  await expect(caption(page)).toHaveText(lazyKill);
  await page.keyboard.press("Tab");
  await expect(queues(page).getByRole("rowheader", { name: "batch" }).getByRole("button")).toBeFocused();
});

test("killing an app adds an event, which undo takes out", async ({ page }) => {
  await visitAtRest(page);
  await button(page, "Kill this app now").click();
  await expect(caption(page)).toHaveText(
    "2:06.801 train is killed by an event. That releases 3 containers and 1 reservation.",
  );
  await expect(thing(page, /^train/)).toHaveCount(0);
  await expect(button(page, "Kill this app now")).toHaveCount(0);
  expect(await toml(page)).toContain('kill-app = "train"');
  await button(page, "Undo").click();
  await expect(thing(page, /^train/)).toHaveCount(4);
});

test("labels, nested queues and lost nodes show, and names stay text", async ({ page }) => {
  await openScenario(page, file("eventful.toml"));
  await expect(thing(page, /label gpu/)).toHaveCount(2);
  await scrubTo(page, 0.5);
  await expect(thing(page, "n3, lost")).toBeVisible();
  await expect(page.getByRole("table", { name: /^Label gpu/ }).getByRole("rowheader")).toHaveText(["prod", "ml"]);
  await details(page).getByRole("button", { name: "<b>hog</b>" }).first().click();
  await expect(title(page)).toHaveText("<b>hog</b>");
  await expectAccessible(page);
});

test("a hundred nodes are columns, and a click opens one", async ({ page }) => {
  await openScenario(page, manyNodes(5, 20));
  await expect(cluster(page).locator("canvas")).toHaveCount(5);
  await scrubTo(page, 0.1);
  await cluster(page)
    .locator("canvas")
    .nth(1)
    .click({ position: { x: 20, y: 40 } });
  await expect(title(page)).toHaveText("n22");
  await expect(thing(page, /^big #\d+, 3 GB, running/)).toHaveCount(2);
  await expectAccessible(page);
});

test("thousands of nodes are tiles, and a long run can be stopped, resumed and replaced", async ({ page }) => {
  await openScenario(page, manyNodes(100, 40, "100h"));
  await expect(thing(page, /^r\d+, /)).toHaveCount(100);
  await button(page, "Cancel").click();
  await expect(page.getByText(/^Computing stopped at/)).toBeVisible();
  await page.keyboard.press("End");
  await thing(page, /^r7, /).click();
  await expect(title(page)).toHaveText("r7");
  await expect(cluster(page).locator("canvas")).toHaveCount(2);
  await expectAccessible(page);

  await button(page, "Go on").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Undo").click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(thing(page, /^n\d+, /)).toHaveCount(10);
});

test("a link stops computing after its allowance, and one's own scenario does not", async ({ page, strangersPage }) => {
  await openScenario(page, manyNodes(10, 40, "10000h"));
  await strangersPage.goto(await copyLink(page));
  for (const tab of [strangersPage, page]) {
    await expect.poll(() => tab.workers().filter((worker) => worker.url().endsWith("fast.js"))).not.toEqual([]);
    // From now on, a minute passes between any two looks at the worker's clock.
    await tab
      .workers()
      .find((worker) => worker.url().endsWith("fast.js"))
      ?.evaluate("{ let now = Date.now(); Date.now = () => (now += 60000); }");
  }
  await expect(strangersPage.getByText(/after 20 s of computing/)).toBeVisible();
  await button(strangersPage, "Go on").click();
  for (const tab of [strangersPage, page]) {
    const status = tab.getByText(/^Computed up to/);
    await expect(status).not.toHaveText(await status.innerText());
    await button(tab, "Cancel").click();
  }
});

test("a worker that dies is replaced, with the edited scenario and the moment", async ({ page, faults }) => {
  await visitAtRest(page);
  await box(page, "Maximum of ml").fill("80");
  const [text, [worker]] = [await toml(page), page.workers()];
  await Promise.all([worker?.waitForEvent("close"), worker?.evaluate("setTimeout(() => reportError('boom'))")]);
  await page.keyboard.press("Escape");
  await expect(title(page)).toHaveText("This run");
  await expect(caption(page)).toHaveText(lazyKill);
  expect(await toml(page)).toBe(text);
  expect(faults.splice(0).filter((fault) => !fault.includes("boom"))).toEqual([]);
});

test("a worker that has gone silent is replaced, at the same moment", async ({ page }) => {
  await page.clock.install();
  await visitAtRest(page);
  const [worker] = page.workers();
  await Promise.all([worker?.waitForEvent("close"), worker?.evaluate("setTimeout(() => close())")]);
  await page.keyboard.press("Escape");
  await page.clock.fastForward(31_000);
  await expect(title(page)).toHaveText("This run");
  await expect(caption(page)).toHaveText(lazyKill);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the picture and the list of keys are accessible in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await visitAtRest(page);
    await expectAccessible(page);
    await page.keyboard.press("?");
    await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Next preemption round");
    await expectAccessible(page);
  });

  test(`a phone has five nodes to a row and a Step menu in ${colorScheme}`, async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await page.emulateMedia({ colorScheme });
    await visitAtRest(page);
    const [first, sixth] = [await thing(page, /^n1, /).boundingBox(), await thing(page, /^n6, /).boundingBox()];
    expect(sixth?.x).toBe(first?.x);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await expectAccessible(page);
    await button(page, "Step").click();
    await button(page, "Round").click();
    await expect(caption(page)).toContainText("2:09 A preemption round");
  });
}
