import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, chooseExample, copyLink, drop, group, part, save, time, toml, visit } from "./page";

const root = fileURLToPath(new URL("../..", import.meta.url));
const slow = { timeout: 80_000 };

/** What the command prints for a scenario. */
function headroom(command: string, scenario: string, ...options: string[]) {
  const args = ["run", "--quiet", "--locked", "--bin=headroom", "--", command, "-", ...options];
  return spawnSync("cargo", args, { cwd: root, input: scenario, encoding: "utf8" }).stdout;
}

test.beforeAll(() => {
  test.setTimeout(20 * 60_000);
  execFileSync("cargo", ["build", "--quiet", "--locked", "--bin=headroom"], { cwd: root });
});

/** Twelve tasks of a minute, on nodes that hold four each. */
const BATCH = `vary = 10
nodes = [{ count = 1 }]
apps = [{ name = "<i>etl", am = false, tasks = [{ count = 11, memory = "2GB", duration = "1m" }] }]
`;

async function open(page: Page, text: string, tab?: string) {
  await visit(page);
  await drop(page, { "scenario.toml": text });
  await expect(button(page, "Undo")).toBeEnabled();
  if (tab) {
    await button(page, "Compare").click();
    await button(page, tab).click();
  }
}

async function type(page: Page, name: string, text: string) {
  await box(page, name).fill(text);
  await box(page, name).press("Enter");
}

test("each expectation is met or broken, and leads to its moment", async ({ page }) => {
  await visit(page);
  await chooseExample(page, "Checking and tuning", "What must hold");
  await button(page, "2 of 4 expectations broken").click(slow);
  const item = (name: string) => page.getByRole("dialog").getByRole("listitem").filter({ hasText: name });
  await expect(item("No AM is killed")).toContainText("Met");
  await expect(item("Little work is lost")).toContainText("Broken");
  await expectAccessible(page);
  await item("Little work is lost").getByRole("button").click();
  await expect(time(page)).toHaveAttribute("aria-valuetext", "0:45");

  await button(page, "2 of 4 expectations broken").click();
  await item("first with seed 3").getByRole("button").click();
  await expect(button(page, "1 of 1 expectation broken")).toBeVisible();
  expect(await toml(page)).toContain("seed = 3");
});

test("a mistake in an expectation is told with its line, and the run goes on", async ({ page }) => {
  await open(page, `${BATCH}[[expect]]\nthat = "kills of app elt = 0"\n`);
  await button(page, "An expectation has a mistake").click();
  await expect(page.getByRole("dialog")).toContainText("Line 5: There is no app elt.");
  await expect(time(page)).toBeVisible();
});

test("a sweep is built in the form, finds the value that meets a goal, and has the command's numbers", async ({
  page,
}) => {
  await open(page, BATCH, "Sweep");
  await page.getByRole("combobox", { name: "Vary a setting" }).selectOption({ label: "Nodes" });
  await type(page, "Values of setting 1", "1..3");
  await page.getByRole("combobox", { name: "Add a goal" }).selectOption("am-kills = 0");
  await type(page, "Goal 1", "makespan <= 100s");
  await expect(part(page, "Advice")).toContainText("= 3 meets the goals, also on 10 of 10 fresh seeds.", slow);
  await page.getByText("The charts as a table").click();
  await expect(group(page, "Every point").getByRole("rowheader")).toHaveText(["1", "2", "3"]);
  await expectAccessible(page);
  await button(page, "Share").click();
  expect((await save(page, "Picture as SVG")).bytes.toString()).toContain(">On the frontier<");
  await page.keyboard.press("Escape");

  const download = page.waitForEvent("download");
  await button(page, "Save as CSV").click();
  const link = await copyLink(page);
  expect(readFileSync(await (await download).path(), "utf8")).toBe(headroom("sweep", link, "--csv"));

  await page.goto("about:blank");
  await page.goto(link);
  await button(page, "Use in the workbench").click(slow);
  expect(await toml(page)).toContain("nodes = [{ count = 3 }]");
});

test("two settings give heat maps, whose cells can be reviewed", async ({ page }) => {
  const sweep = `[sweep]\nvary = ["nodes.0.count=1, 2", "nodes.0.memory=8GB, 16GB"]\nseeds = 2\n`;
  await open(page, BATCH + sweep);
  await page.locator(".heat .cell").first().click(slow);
  await expect(part(page, "Selected values")).toContainText("nodes.0.memory=16GB");
  await expectAccessible(page);
  await button(page, "Review as B").click();
  await expect(part(page, "What differs")).toContainText("1 setting");
});

test("the page finds the counterexample that the command does, and opens it", async ({ page }) => {
  const eager = "preemption.enabled = true\n";
  await open(page, eager, "Counterexample");
  await type(page, "Claim", "no kill-lop");
  await button(page, "Find one").click();
  await expect(page.getByRole("alert")).toContainText("Did you mean kill-loop?");
  await type(page, "Claim", "no kill-loop");
  await button(page, "Find one").click();
  await expect(part(page, "Counterexample")).toContainText("for the third time", slow);
  expect(await page.locator(".found-text").textContent()).toBe(headroom("search", eager, "--expect", "no kill-loop"));
  await expectAccessible(page);
  await button(page, "Open it").click();
  await expect(button(page, "1 of 1 expectation broken")).toBeVisible();
});

test("a search that finds nothing can be cancelled", async ({ page }) => {
  await open(page, BATCH, "Counterexample");
  await type(page, "Claim", "kills = 0");
  await type(page, "Scenarios to try", "100000");
  await button(page, "Find one").click();
  await expect(page.locator(".batch")).toContainText(/[1-9][\d,]* of 100,000 scenarios tried/, slow);
  await button(page, "Cancel").click();
  await expect(button(page, "Go on")).toBeVisible();
  await type(page, "Scenarios to try", "15");
  await button(page, "Find one").click();
  await expect(page.getByRole("main")).toContainText("No counterexample in 15 scenarios.", slow);
});
