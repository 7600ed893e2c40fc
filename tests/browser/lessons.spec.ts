import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { arrive, button, cluster, copyLink, details, drop, group, part, save, thing, time, toml } from "./page";

test.describe.configure({ mode: "parallel" });

const folder = new URL("../../web/lessons/", import.meta.url);
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".toml"));
const read = (name: string) => readFileSync(new URL(name, folder), "utf8");
const manual = readFileSync(new URL("../../docs/lessons.md", import.meta.url), "utf8");
const example = manual.split("```toml\n")[1]?.split("```")[0] ?? "";

const panel = (page: Page) => page.getByRole("complementary", { name: "Lesson" });
const outcome = (page: Page) => panel(page).getByRole("status");
const card = (page: Page, title: string) =>
  page.locator(".card").filter({ has: page.getByText(title, { exact: true }) });
const choose = (page: Page, control: string, choice: string) =>
  group(page, control).getByRole("button", { name: choice, exact: true }).click();

async function openList(page: Page) {
  await arrive(page);
  await button(page, "Lessons").click();
}

async function expectStep(page: Page, number: number) {
  await expect(panel(page).getByRole("group", { name: new RegExp(`^Step ${number} of`) })).toBeVisible();
  await expect(panel(page)).toHaveAttribute("aria-busy", "false");
}

async function goToStep(page: Page, number: number) {
  await button(page, new RegExp(`^Step ${number}`)).click();
  await expectStep(page, number);
}

/** Does what the step's author says is right. */
async function solve(page: Page, step: string) {
  const answer = step.match(/^answer = "(.*)"$/m)?.[1];
  const [, node, container] = step.match(/^click = ".* is (?:node (.*)|(.*))"$/m) ?? [];
  const solution = step.match(/^solution = \{(.*)\}$/m)?.[1];
  await expect(outcome(page)).toBeEmpty();
  if (answer) await part(page, "Prediction").getByRole("button", { name: answer, exact: true }).click();
  if (node || container) await thing(page, new RegExp(`^${node ?? container},`)).click();
  for (const [, quoted, bare, choice] of solution?.matchAll(/(?:"([^"]*)"|(\w+)) = "([^"]*)"/g) ?? []) {
    await choose(page, quoted ?? bare ?? "", choice ?? "");
  }
  if (solution) await expect(outcome(page)).toContainText(/^score\./m.test(step) ? "100 of 100 points" : "Goal met");
  else if (/^ask =/m.test(step)) await expect(outcome(page).getByRole("heading")).toHaveText("Right");
}

test("there are at least 14 lessons and 6 puzzles, in an accessible list", async ({ page }) => {
  await openList(page);
  await expect(page.locator(".card")).toHaveCount(files.length);
  await expect(part(page, "Puzzles").locator(".card")).toHaveCount(6);
  expect(files.length).toBeGreaterThanOrEqual(20);
  await expectAccessible(page);
});

for (const name of files) {
  test(`${name} can be completed`, async ({ page }) => {
    test.slow();
    const [head = "", ...steps] = read(name).split("[[lesson.steps]]");
    const title = head.slice(2, head.indexOf("\n"));
    await openList(page);
    await card(page, title).click();
    for (const [index, step] of steps.entries()) {
      await expectStep(page, index + 1);
      await solve(page, step);
      if (index === steps.length - 1 && !name.includes("puzzles"))
        await expect(part(page, "To remember")).toBeVisible();
      await expectAccessible(page);
      await button(page, /^(Next|Next lesson|First puzzle|Next puzzle|Finish)$/).click();
    }
    if (!name.includes("daemon")) {
      await expect(panel(page).getByRole("heading", { level: 2 })).not.toHaveText(title);
      await button(page, "All lessons").click();
    }
    await expect(card(page, title)).toContainText(name.includes("puzzles") ? "100 points" : "Done");
  });
}

test("a prediction hides the future, takes a wrong answer, and is remembered", async ({ page }) => {
  await openList(page);
  await button(page, "Start the first lesson").click();
  await expectStep(page, 1);
  await button(page, "Next").click();
  await expectStep(page, 2);
  await button(page, "Show a hint").click();
  await expect(panel(page)).toContainText("Whose turn is it");
  await expect(details(page)).toContainText("would give the answer away");
  await expectAccessible(page);

  await thing(page, /^report #2,/).click();
  await expect(outcome(page)).toContainText("Not quite. It is n2, and you chose n3");
  await expect(outcome(page)).toContainText("at 0:03.333, it gets report #4");
  await expect(thing(page, /^n2,/)).toHaveAttribute("aria-selected", "true");
  await button(page, "Show the scheduler’s reasons in full").click();
  await expect(details(page)).toContainText("The heartbeat in slow motion");
  await expectAccessible(page);

  await expect(page).toHaveURL(/#v1\./);
  await page.reload();
  await button(page, "All lessons").click();
  await button(page, "Continue: Containers and heartbeats").click();
  await expectStep(page, 3);
  await button(page, "All lessons").click();
  await expect(card(page, "Containers and heartbeats")).toContainText("Begun");
  await button(page, "Forget it").click();
  await button(page, "Yes, forget it all").click();
  await expect(button(page, "Start the first lesson")).toBeVisible();
});

test("nothing tells the answer before a prediction, and a link leads to its step", async ({ page, strangersPage }) => {
  await arrive(page);
  await button(page, "Start with the lessons").click();
  await card(page, "Eight small or one large").click();
  await expectStep(page, 1);
  await expect(group(page, "Asked for")).toContainText("query 1 × 8 GB");
  await expect(page.locator(".timeline .kill")).toBeHidden();
  await page.keyboard.press("k");
  await page.keyboard.press("End");
  await button(page, "Read the picture as tables").press("Enter");
  await expect(page.getByRole("table", { name: "Nodes at 0:20" })).toContainText("etl #11");
  await expect(page.getByRole("table", { name: /^The run/ })).not.toContainText("Kills");
  await page.keyboard.press("Escape");

  await part(page, "Prediction").getByRole("button", { name: "8" }).click();
  await expect(cluster(page)).toContainText("5 more");
  await expect(page.locator(".timeline .kill")).toHaveText("8");
  await button(page, "Share").click();
  expect((await save(page, "Picture as SVG")).bytes.toString()).toContain("A preemption round kills 8 containers");

  await goToStep(page, 3);
  await strangersPage.goto(await copyLink(page));
  await expectStep(strangersPage, 3);
});

test("a step plays its part of the run and stops, and the keyboard can answer", async ({ page }) => {
  await openList(page);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await card(page, "Marked, killable, killed").click();
  await expect(button(page, "Pause")).toBeVisible();
  await expect(button(page, "Play")).toBeVisible();
  await expect(time(page)).toHaveAttribute("aria-valuetext", "0:20");
  await expect(thing(page, /^index #4,/)).toBeVisible();
  await button(page, "Skip").focus();
  await expect(async () => {
    await page.keyboard.press("Tab");
    await expect(cluster(page)).toBeFocused({ timeout: 300 });
  }).toPass();
  await expect(cluster(page)).toHaveAttribute("aria-activedescendant", "spot-n1");
  await page.keyboard.press("Enter");
  await expect(part(page, "Prediction")).toContainText("That is not a container");
  await page.keyboard.press("ArrowUp");
  await expect(cluster(page)).toHaveAttribute("aria-activedescendant", /^spot-c/);
  await page.keyboard.press("Enter");
  await expect(outcome(page)).toContainText("index #4 is marked at 0:21");
  await expect(time(page)).toHaveAttribute("aria-valuetext", "0:22");
});

test("a goal shows only its controls, and opens in the workbench as it stands", async ({ page }) => {
  await openList(page);
  await card(page, "User limits").click();
  await goToStep(page, 2);
  await expect(part(page, "Controls").getByRole("group")).toHaveCount(1);
  await choose(page, "User limit factor", "2×");
  await expect(part(page, "Goal")).toContainText("This run: 18 GB");
  await expect(outcome(page)).toBeEmpty();
  await button(page, "Open in workbench").click();
  await expect(time(page)).toHaveAttribute("aria-valuetext", "0:10");
  const text = await toml(page);
  expect(text).toContain("user-limit-factor = 2");
  expect(text).not.toContain("[lesson]");
});

test("a puzzle keeps to its limit, and scores neither a lesser answer nor a shown one in full", async ({ page }) => {
  await openList(page);
  await card(page, "The idle cluster").click();
  await choose(page, "User limit factor", "3×");
  await expect(outcome(page)).toContainText("68 of 100 points");
  await expect(button(page, "Show a hint")).toBeVisible();
  await choose(page, "Order of apps", "Fair");
  await choose(page, "Minimum user share", "50%");
  await expect(part(page, "Controls")).toContainText("1 change too many: put one back");
  await expect(outcome(page)).toBeEmpty();
  await expect(part(page, "Fixes")).toHaveCount(0);
  for (const name of ["Show a hint", "Show another hint", "Show the solution"]) await button(page, name).click();
  await expect(outcome(page)).toContainText("for no points");
  await button(page, "All lessons").click();
  await expect(card(page, "The idle cluster")).toContainText("68 points");
});

test("the manual's lesson travels as a link, and its text stays text", async ({ page, strangersPage }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await openList(page);
  await drop(page, { "mine.toml": example.replace("Room for two", markup).replace("has four", `${markup} has four`) });
  await expectStep(page, 1);
  await strangersPage.goto(await copyLink(page));
  await expect(panel(strangersPage).getByRole("heading", { level: 2 })).toHaveText(markup);
  await expect(panel(strangersPage)).toContainText(`etl ${markup} has four tasks`);
  await expect(panel(strangersPage).locator("img")).toHaveCount(0);
  for (const [index, step] of example.split("[[lesson.steps]]").slice(1).entries()) {
    await goToStep(strangersPage, index + 1);
    await solve(strangersPage, step);
  }
});

test("a mistake in a lesson is shown with its line", async ({ page }) => {
  await openList(page);
  await drop(page, { "mine.toml": example.replace("until", "untill") });
  await expect(page.getByRole("alert")).toContainText("mistake on line 22");
  await drop(page, { "mine.toml": example.replace('answer = "Two"', 'answer = "Four"') });
  await expect(panel(page).getByRole("alert")).toContainText("The run does not bear this answer out. It is 2 at 0:05.");
});

for (const width of [390, 1024]) {
  test(`a lesson fits ${width} px, with its details a tab away`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    await openList(page);
    await card(page, "Marked, killable, killed").click();
    await expectStep(page, 1);
    await thing(page, /^index #4,/).click();
    await expect(outcome(page)).toBeInViewport();
    for (const it of [button(page, "Next"), cluster(page), time(page)]) await expect(it).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expectAccessible(page);
    await button(page, "Details").click();
    await expect(details(page)).toContainText("index #4");
  });
}
