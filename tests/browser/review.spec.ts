import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, chooseExample, copyLink, drop, editor, part, save, toml, visit } from "./page";

const verdict = (page: Page) => page.locator(".outcome:not(.stale) .verdict");
const clock = (page: Page, side: string) => part(page, `Run ${side}`).getByRole("slider", { name: "Time" });

/** Without preemption `second` waits for `first`'s tasks to end. With it, four of those die at 0:27. */
const CONTEST = `duration = "10m"
seeds = 20
measures = ["start of app second", "lost-work"]
scheduler.per-node-heartbeat.maximum-offswitch-assignments = 100
preemption = { natural_termination_factor = 1.0, total_preemption_per_round = 1.0 }
nodes = [{ memory = "8GB" }]
queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b" = { capacity = 50 } }
apps = [
  { name = "<b>first", queue = "a", am = false, tasks = [{ count = 8, duration = "2m" }] },
  { name = "second", queue = "b", am = false, submit = "10s", tasks = [{ count = 4, duration = "30s" }] },
]
[[variants]]
name = "Preempt"
set.preemption.enabled = true
`;

async function openReview(page: Page, text = CONTEST) {
  await visit(page);
  await drop(page, { "review.toml": text });
}

test("a change to B becomes a variant, a verdict and then a verdict over seeds", async ({ page }) => {
  await visit(page);
  await button(page, "Compare").click();
  await page.getByRole("combobox", { name: "Change a setting in B" }).selectOption({ label: "Lazy preemption" });
  await expect(part(page, "Verdict")).toContainText("One run of each, as written");
  await expect(part(page, "What differs")).toContainText("1 setting");
  await button(page, "Run 40 seeds").click();
  await expect(part(page, "Verdict")).toContainText("Verdict over 40 paired seeds", { timeout: 60_000 });
  await expectAccessible(page);

  await page.getByRole("switch", { name: "Lazy preemption in B" }).click();
  await expect(verdict(page)).toHaveText("No difference: A and B are equal on every measure.", { timeout: 60_000 });
  await expect(part(page, "Where the runs part")).toContainText("They never do");
  await button(page, "TOML").click();
  await expect(editor(page)).toHaveValue(/\[\[variants\]\]\nname = "Changed"\nset\.scheduler\.lazy-preemption-enabled/);
});

test("two runs share a clock, and open where they part", async ({ page }) => {
  await openReview(page);
  const expectTime = (time: string) =>
    Promise.all(["A", "B"].map((side) => expect(clock(page, side)).toHaveAttribute("aria-valuetext", time)));
  await expectTime("0:12");
  await expect(part(page, "Where the runs part")).toContainText("A round marks <b>first #8");
  await page.keyboard.press("d");
  await expectTime("0:27");
  await page.keyboard.press("Home");
  await expectTime("0:00");
  await page.keyboard.press("k");
  await expectTime("0:27");

  await part(page, "Where the runs part").getByRole("listitem").first().getByRole("button").click();
  await expect(part(page, "Run B").locator(".life .marked")).toHaveCount(1);
  await expect(part(page, "Run A").locator(".life .running")).toHaveCount(1);
  await expect(part(page, "Run A").locator(".life .marked")).toHaveCount(0);

  await button(page, "Play").click();
  await expect(clock(page, "A")).not.toHaveAttribute("aria-valuetext", "0:27");
  await button(page, "Pause").click();
  await expect(async () => {
    const [a, b] = await Promise.all(["A", "B"].map((side) => clock(page, side).getAttribute("aria-valuenow")));
    expect(a).toBe(b);
  }).toPass();
});

test("a replay of the worst seed can be sent as a link", async ({ page, strangersPage }) => {
  await openReview(page);
  await expect(verdict(page)).toContainText(
    /B starts second’s first task .* sooner, but .* <b>first finishes .* later/,
  );
  await button(page, "Replay").first().click();
  await expect(part(page, "Where the runs part")).toContainText("it loses a task that A spares");
  await expect(part(page, "Run B")).toContainText("It is killed");
  const seed = await page.getByRole("combobox", { name: "Seed shown" }).inputValue();
  const at = await clock(page, "B").getAttribute("aria-valuenow");

  await strangersPage.goto(await copyLink(page));
  await expect(verdict(strangersPage)).toHaveText(await verdict(page).innerText());
  await expect(strangersPage.getByRole("combobox", { name: "Seed shown" })).toHaveValue(seed);
  await expect(clock(strangersPage, "B")).toHaveAttribute("aria-valuenow", `${at}`);
});

test("a measure of a queue joins the verdict, and reports can be taken away", async ({ page }) => {
  await openReview(page);
  await page.getByRole("combobox", { name: "Measures shown" }).selectOption({ label: "All of queue b" });
  await button(page, "Add b: starvation, GB·s to the verdict").click();
  await expect(verdict(page)).toContainText("cuts b’s starvation by");

  await button(page, "Copy as Markdown").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("| `b`: starvation, GB·s |");
  for (const [format, words] of [
    ["HTML", "&lt;b&gt;first"],
    ["CSV", "app,'<b>first,turnaround,mean,"],
  ]) {
    const download = page.waitForEvent("download");
    await button(page, `Save ${format}`).click();
    expect(readFileSync(await (await download).path(), "utf8")).toContain(words);
  }
});

test("long work can be cancelled, which keeps the seeds that are done, and resumed", async ({ page }) => {
  await visit(page);
  await chooseExample(page, "Reviews of the debates", "Eager, lazy or request-aware?");
  await box(page, "Seeds").fill("2000");
  await expect(page.locator("main .batch")).toContainText(/[1-9]\d* of 4,000 runs done/);
  await page.locator("main > .batch").getByRole("button", { name: "Cancel" }).click();
  await expect(part(page, "Verdict")).toContainText(/Only \d+\sof the 2000\sseeds were run/);
  await page.locator("main > .batch").getByRole("button", { name: "Go on" }).click();
  await expect(page.getByRole("progressbar", { name: "Progress" }).first()).toBeVisible();
});

test("a mistake in a variant has its line, and can be mended in place", async ({ page }) => {
  await openReview(page, `${CONTEST}set.nodes.0.count = -1\n`);
  await expect(page.getByRole("alert")).toContainText("Line 15: In the variant Preempt");
  await button(page, "Stop changing nodes.0.count").click();
  await expect(verdict(page)).toBeVisible();
});

test("a generated workload can be added on the workbench", async ({ page }) => {
  await visit(page);
  await button(page, "Add a generated workload").click();
  await expect(part(page, "Generated jobs")).toContainText(/[1-9]\d* jobs/);
  expect(await toml(page)).toContain('[[workloads]]\npreset = "mixed"');
});

test("a review fits a phone", async ({ page }) => {
  await openReview(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(verdict(page)).toBeVisible();
  await expect(clock(page, "B")).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
});

for (const [debate, title] of [
  ["4108", "Eager, lazy or request-aware?"],
  ["3510", "Drain one app, or level them?"],
  ["4287", "The shipped delays, or the draft’s?"],
  ["6706", "The node’s rules, before and after"],
] as const) {
  test(`the review of YARN-${debate} has the verdict that its page gives`, async ({ page }) => {
    await visit(page);
    await chooseExample(page, "Reviews of the debates", title);
    const started = Date.now();
    await expect(async () => {
      if (await button(page, "Go on").first().isVisible()) await button(page, "Go on").first().click();
      await expect(part(page, "Verdict")).toContainText("Verdict over 100 paired seeds", { timeout: 1000 });
    }).toPass({ intervals: [0] });
    console.log(`YARN-${debate}: 100 seeds in ${Date.now() - started} ms`);
    const documented = readFileSync(new URL(`../../docs/debates/yarn-${debate}.md`, import.meta.url), "utf8");
    expect(documented).toContain((await verdict(page).innerText()).replaceAll("\u00a0", " "));
  });
}

test("both runs can be read as tables, and saved as one picture", async ({ page }) => {
  await openReview(page, CONTEST.replace("seeds = 20", ""));
  await button(page, "Clusters").click();
  await expect(
    part(page, "Run B")
      .getByRole("option", { name: /marked/ })
      .first(),
  ).toBeVisible();
  await expect(part(page, "Run A").getByRole("option").first()).toBeVisible();
  await button(page, "Read the picture as tables").press("Enter");
  const nodes = page.getByRole("table", { name: /^Nodes at/ });
  await expect(nodes.last()).toContainText("marked");
  await expect(nodes.first()).not.toContainText("marked");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await button(page, "Share").click();
  expect((await save(page, "Picture as SVG")).bytes.toString()).toMatch(/>Run A<.*>Run B</s);
});
