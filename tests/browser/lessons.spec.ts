import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { arrive, button, cluster, copyLink, details, drop, group, part, thing, time, toml } from "./page";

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

async function expectAccessibleInBothThemes(page: Page) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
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
  await expectAccessibleInBothThemes(page);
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
      await expectAccessibleInBothThemes(page);
      await button(page, /^(Next|Next lesson|Next puzzle|Finish)$/).click();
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
  await expectAccessibleInBothThemes(page);

  await thing(page, /^report #1,/).click();
  await expect(outcome(page)).toContainText("Not quite. It is n1");
  await expect(outcome(page)).toContainText("at 0:03, it gets report #3");
  await expect(thing(page, /^n1,/)).toHaveAttribute("aria-selected", "true");
  await expectAccessibleInBothThemes(page);

  await expect(page).toHaveURL(/#v1\./);
  await page.reload();
  await expectStep(page, 3);
  await button(page, "All lessons").click();
  await expect(card(page, "Containers and heartbeats")).toContainText("Begun");
  await button(page, "Forget it").click();
  await button(page, "Yes, forget it all").click();
  await expect(button(page, "Start the first lesson")).toBeVisible();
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
  await expect(part(page, "Goal")).toContainText("now 18 GB");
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
  await choose(page, "Order of apps", "Fair");
  await choose(page, "Minimum user share", "50%");
  await expect(part(page, "Controls")).toContainText("3 of 2 changes: put one back");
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
    await expect(button(page, "Next")).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    await expectAccessibleInBothThemes(page);
    await button(page, "Details").click();
    await expect(details(page)).toContainText("index #4");
  });
}
