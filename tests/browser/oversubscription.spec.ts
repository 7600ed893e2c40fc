import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, caption, chooseExample, details, openScenario, part, stepTo, thing, toml, visit } from "./page";

const legend = (page: Page) => page.getByRole("list", { name: "Legend" });
const firstEviction = (page: Page) => page.locator(".timeline .eviction").first();

async function openExample(page: Page, title: string) {
  await visit(page);
  await chooseExample(page, "The debate on the node’s queue", title);
  await expect(legend(page)).toContainText("Opportunistic");
}

test("real use is drawn beside what is allocated, with both thresholds", async ({ page }) => {
  await openExample(page, "Full, but idle");
  await stepTo(page, "reports room that is unused");
  await stepTo(page, "n1 is fully allocated, but its last sample read 25% of memory");
  await thing(page, /^n1, .* 45% really used, starts more below 75%, evicts above 80%/).click();
  await expect(details(page)).toContainText(/Allocated\s*10\sGB/);
  await expect(details(page)).toContainText(/Last sample\s*25% of memory/);

  const n1 = page.getByRole("group", { name: "n1", exact: true });
  const [meter, used, guest] = await Promise.all(
    [".meter", ".meter .used", ".block.opportunistic"].map((part) => n1.locator(part).boundingBox()),
  );
  expect(Number(used?.height) / Number(meter?.height)).toBeCloseTo(0.45, 2);
  expect(Number(guest?.y)).toBeLessThan(Number(meter?.y));
  await expectAccessible(page);
});

for (const [title, words] of [
  ["The owner wakes up", /n1 samples 95% memory use, above 80%\. It evicts scan #\d/],
  ["A burst of CPU", "n1 samples 100% CPU use, above 80% for 3 samples"],
  ["Out of memory between samples", "n1 runs out of memory: its containers need 140%"],
] as const) {
  test(`the example "${title}" says why it evicts`, async ({ page }) => {
    await openExample(page, title);
    await firstEviction(page).click();
    await expect(caption(page)).toContainText(words);
  });
}

test("before the patch, a guaranteed container waits although it fits", async ({ page }) => {
  await openExample(page, "Guaranteed, fitting, and still waiting");
  await stepTo(page, "is guaranteed and fits, but n1 has a line");
  await expect(legend(page)).not.toContainText("Real use");
});

test("raising the preemption threshold in the forms ends the evictions", async ({ page }) => {
  await openExample(page, "The owner wakes up");
  await expect(firstEviction(page)).toBeVisible();
  await part(page, "Debates").getByRole("button", { name: "The node’s queue" }).click();
  await box(page, "Evict above").fill("1");
  await page.keyboard.press("Enter");
  await expect(firstEviction(page)).toHaveCount(0);
});

for (const [title, before, after] of [
  ["Guaranteed, fitting, and still waiting", /query\D*1:11/, /query\D*0:21/],
  ["The eleventh opportunistic container", /Refused\s*2/, /Refused\s*0/],
  ["The part of the patch that was undone", /1:02/, /0:32/],
  ["Full, but idle", /1:32/, /2:54/],
  ["The owner wakes up", /Other lost work\s*168/, /Other lost work\s*0/],
  ["A burst of CPU", /Other lost work\s*108/, /Other lost work\s*0/],
  ["Out of memory between samples", /Other lost work\s*176/, /Other lost work\s*320/],
  ["Overtaken in the slack", /1:35/, /0:46/],
] as const) {
  test(`one switch changes the outcome of "${title}"`, async ({ page }) => {
    await openExample(page, title);
    await expect(details(page)).toContainText(before);
    await part(page, "Policy of this run").locator("button[aria-pressed=false]").click();
    await expect(details(page)).toContainText(after);
  });
}

test("a profile is typed into a task's form, and a bad one is refused in place", async ({ page }) => {
  await openExample(page, "The owner wakes up");
  await expect(firstEviction(page)).toBeVisible();
  await part(page, "Apps")
    .getByRole("button", { name: /^serve/ })
    .click();
  await box(page, "Memory used").fill("a lot");
  await page.keyboard.press("Enter");
  await expect(part(page, "Apps")).toContainText("is not a step such as");
  await box(page, "Memory used").fill("25%, 30% from 30s");
  await page.keyboard.press("Enter");
  await expect(firstEviction(page)).toHaveCount(0);
  expect(await toml(page)).toContain("30% from 30s");
  await expect(button(page, "Undo")).toBeEnabled();
});

for (const [scale, racks, name] of [
  ["a column", 2, /^n1, .* 4 GB opportunistic, 75% really used/],
  ["a tile", 20, /^r1, .* 120 GB opportunistic, 75% really used/],
] as const) {
  test(`${scale} tells its real use`, async ({ page }) => {
    const nodes = Array.from({ length: racks }, (_, rack) => `{ rack = "r${rack + 1}", count = 30, vcores = 16 }`);
    await openScenario(
      page,
      `duration = "1m"\nnodes = [${nodes}]\npolicy.oversubscription = true
       scheduler.maximum-am-resource-percent = 1
       hadoop."yarn.nodemanager.opportunistic-containers-max-queue-length" = 4
       [[apps]]\nname = "serve"\nam = false\ntasks = [{ count = ${racks * 30}, memory = "8GB", memory-use = "25%" }]
       [[apps]]\nname = "scan"\nam = false\nsubmit = "10s"\noversubscribes = true\ntasks = [{ count = 9000 }]`,
    );
    await expect(details(page)).toContainText("No app finishes by 1:00");
    await page.keyboard.press("End");
    await expect(thing(page, name)).toBeVisible();
    await expect(legend(page)).toContainText("Real use");
  });
}
