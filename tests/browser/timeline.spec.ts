// Findings, acting on a running cluster, and the large timeline with its exports.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, caption, copyLink, details, group, openScenario, part, time, toml, visit } from "./page";

const debate = (name: string) => readFileSync(new URL(`../hadoop/debates/${name}.toml`, import.meta.url), "utf8");
const card = (page: Page) => page.locator(".popover");
const lanes = (page: Page) => page.getByRole("group", { name: /^Lanes from/ });
const events = (page: Page) => part(page, "Timeline").getByRole("list", { name: "Events" }).getByRole("listitem");
const choose = (page: Page, name: string, label: string) =>
  card(page).getByRole("combobox", { name, exact: true }).selectOption({ label });

async function beginAct(page: Page, kind: string) {
  await button(page, "Fork here").click();
  await group(page, "Act").getByRole("button", { name: kind }).click();
}

async function openTimeline(page: Page) {
  await button(page, "Timeline").click();
  await expect(events(page).first()).toBeVisible({ timeout: 60_000 });
}

test("a finding leads to its moment and subject, and one click mends it", async ({ page }) => {
  await openScenario(page, debate("4108-stale-mark"));
  await button(page, /^1 finding/).click();
  await expectAccessible(page);
  await button(page, "Stale marks, at 1:00").click();
  await expect(time(page)).toHaveAttribute("aria-valuetext", "1:00");
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("batch #15");
  await button(page, /^1 finding/).click();
  await button(page, "Withdraw stale marks and rerun").click();
  await expect(button(page, /^Ghost from 0:00/)).toBeVisible();
  await expect(page.getByText("No findings")).toBeVisible();
  expect(await toml(page)).toContain("revoke = true");
});

test("an act forks the run, and its ghost travels in the link", async ({ page, strangersPage }) => {
  await visit(page);
  await beginAct(page, "Lose node");
  await choose(page, "Node", "n3");
  await expectAccessible(page);
  await button(page, "Fork").click();
  await expect(caption(page)).toContainText("n3 is lost");
  await expect(page.locator(".timeline path.ghost")).toHaveCount(3);

  await strangersPage.goto(await copyLink(page));
  await button(strangersPage, /^Ghost from 2:06.801/).click();
  await expect(
    strangersPage
      .getByRole("row", { name: /^Kills/ })
      .getByRole("cell")
      .first(),
  ).toHaveText("11");
  await expectAccessible(strangersPage);
  await button(strangersPage, "Go back to the ghost").click();
  await expect(strangersPage.locator(".timeline path.ghost")).toHaveCount(0);
  expect(await toml(strangersPage)).not.toContain("remove-node");

  await button(page, /^Ghost from/).click();
  await button(page, "Keep this run").click();
  await expect(button(page, /^Ghost from/)).toHaveCount(0);
  expect(await toml(page)).toContain('remove-node = "n3"');
});

test("apps and nodes are added, and a refusal loses nothing", async ({ page }) => {
  await visit(page);
  await beginAct(page, "Submit app");
  await box(page, "Name").fill("etl");
  await button(page, "Fork").click();
  await expect(card(page).getByRole("alert")).toContainText("etl");
  await box(page, "Name").fill("late");
  await button(page, "Fork").click();
  await expect(caption(page)).toContainText("late is submitted to queue root.batch");
  await beginAct(page, "Add nodes");
  await button(page, "Fork").click();
  await expect(caption(page)).toContainText("n11 joins the cluster");
});

test("a policy changes from now, and a setting that is read at start-up from 0", async ({ page }) => {
  await visit(page);
  await beginAct(page, "Settings");
  await choose(page, "Where", "policy (not in Hadoop)");
  await choose(page, "Setting", "Withdraw stale marks");
  await button(page, "Fork").click();
  await expect(button(page, /^Ghost from 2:06.801/)).toBeVisible();
  expect(await toml(page)).toContain("set.policy.revoke = true");

  await beginAct(page, "Settings");
  await card(page).getByRole("combobox", { name: "Setting" }).selectOption("yarn.scheduler.minimum-allocation-mb");
  await expect(card(page)).toContainText("only at start-up");
  await card(page).getByRole("textbox").fill("2048");
  await button(page, "Rerun from 0").click();
  await expect(button(page, /^Ghost from 0:00/)).toBeVisible();
});

test("the lanes zoom and pan by keyboard, mouse and touch, and a bar selects its container", async ({ page }) => {
  await visit(page);
  await openTimeline(page);
  await expectAccessible(page);
  const span = async () => (await lanes(page).getAttribute("aria-label")) ?? "";
  const whole = await span();
  const plot = (await page.locator(".surface").boundingBox()) ?? { x: 0, y: 0 };
  const [x, y] = [plot.x + 100, plot.y + 42];
  await page.mouse.click(x, y);
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("etl #1");

  const touch = await page.context().newCDPSession(page);
  const fingers = (type: "touchStart" | "touchMove" | "touchEnd", ...places: number[]) =>
    touch.send("Input.dispatchTouchEvent", { type, touchPoints: places.map((dx, id) => ({ x: x + dx, y, id })) });
  const moves = [
    () => lanes(page).press("+"),
    () => lanes(page).press("ArrowRight"),
    async () => {
      await page.keyboard.down("Control");
      await page.mouse.wheel(0, -150);
      await page.keyboard.up("Control");
    },
    async () => {
      await page.mouse.down();
      await page.mouse.move(x - 60, y, { steps: 3 });
      await page.mouse.up();
    },
    async () => {
      await fingers("touchStart", 0, 100);
      await fingers("touchMove", 0, 200);
      await fingers("touchEnd");
    },
  ];
  for (const move of moves) {
    const before = await span();
    await move();
    await expect.poll(span).not.toBe(before);
  }
  await lanes(page).press("0");
  await expect.poll(span).toBe(whole);

  await group(page, "Lanes").getByRole("button", { name: "Apps" }).click();
  await page.getByRole("searchbox", { name: "Find a lane" }).fill("tra");
  await expect(lanes(page).getByRole("listitem")).toHaveText([/^train/]);
});

test("events are searched, and each leads to its moment", async ({ page }) => {
  await visit(page);
  await openTimeline(page);
  await page.getByRole("searchbox", { name: "Search events" }).fill("kill");
  await expect(events(page)).toHaveCount(11);
  const last = events(page).last().getByTitle("Go to this moment");
  await last.click();
  await expect(time(page)).toHaveAttribute("aria-valuetext", await last.innerText());
  await expect(caption(page)).toContainText("die");
});

test("each format is saved whole", async ({ page }) => {
  await visit(page);
  await openTimeline(page);
  await part(page, "Timeline").getByRole("button", { name: "Save the run" }).click();
  const save = async (name: string) => {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    return readFileSync(await download.path(), "utf8");
  };
  const lines = (await save("JSON Lines")).trim().split("\n");
  expect(lines.filter((line) => JSON.parse(line).event === "kill")).toHaveLength(11);
  expect((await save("CSV")).trim().split("\n")).toHaveLength(lines.length + 1);
  const trace: { args?: { end?: string } }[] = JSON.parse(await save("Perfetto trace")).traceEvents;
  expect(trace.filter(({ args }) => args?.end === "kill")).toHaveLength(11);
});

test("on 3,000 nodes only the lanes on screen exist, and an export can be cancelled", async ({ page }) => {
  await openScenario(
    page,
    'nodes = [{ count = 3000 }]\napps = [{ name = "big", tasks = [{ count = 100000, duration = "20s" }] }]',
  );
  await openTimeline(page);
  await lanes(page).evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(button(page, "Hide the containers of n3000")).toBeVisible();
  expect(await lanes(page).getByRole("listitem").count()).toBeLessThan(25);

  await part(page, "Timeline").getByRole("button", { name: "Save the run" }).click();
  // Both in one turn of the page, since the export could otherwise finish in between.
  await button(page, "CSV").evaluate(async (start: HTMLElement) => {
    start.click();
    await new Promise((done) => setTimeout(done));
    const cancel = document.querySelector<HTMLElement>(".popover progress + button");
    if (!cancel) throw new Error("There is no progress to cancel.");
    cancel.click();
  });
  await expect(card(page).getByRole("progressbar")).toHaveCount(0);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "JSON Lines").click()]);
  expect(download.suggestedFilename()).toBe("headroom-log.jsonl");
});
