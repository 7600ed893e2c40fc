import { expect, expectAccessible, test } from "./fixtures";
import { box, button, details, group, openQueue, openScenario, part, toml, visit } from "./page";

/** 584 queues: eight departments, each with eight teams of eight leaves. */
function longTree() {
  const eight = [...Array(8).keys()];
  const paths = eight.flatMap((d) => [
    `dept${d}`,
    ...eight.flatMap((t) => [`dept${d}.team${d}${t}`, ...eight.map((q) => `dept${d}.team${d}${t}.jobs${d}${t}${q}`)]),
  ]);
  const queues = paths.map((path) => `[queues."root.${path}"]\ncapacity = 12.5\n`);
  return `${queues.join("\n")}\n[[apps]]\nname = "etl"\nqueue = "jobs000"\n`;
}

test("a long tree folds, is searched and edited, and draws only the rows in view", async ({ page }) => {
  await openScenario(page, longTree());
  const rows = page.locator(".outline li");
  await expect(rows).toHaveCount(8);
  await button(page, "Queues under dept0").click();
  await expect(rows).toHaveCount(16);

  const search = page.getByRole("searchbox", { name: "Search 584 queues" });
  await search.fill("jobs");
  await page.locator(".outline").evaluate((outline) => outline.scrollTo(0, outline.scrollHeight));
  await expect(rows.last()).toContainText("jobs777");
  expect(await rows.count()).toBeLessThan(30);

  await search.fill("jobs523");
  await expect(rows).toHaveText([/dept5/, /team52/, /jobs523/]);
  await openQueue(page, "jobs523");
  await expect(details(page)).toContainText("root.dept5.team52.jobs523");
  await expect(page.locator(".queue-row.selected")).toBeInViewport();
  await expect(search).toHaveValue("jobs523");
  await box(page, "Maximum (%)").fill("0");
  await expect(group(page, "queue dept5.team52.jobs523")).toContainText("can never run a job");
  await search.fill("");
  await expect(rows.filter({ hasText: "jobs523" }).getByRole("img", { name: "Has a problem" })).toBeInViewport();
  await expectAccessible(page);
});

test("percentages turn into amounts, which are edited by resource and may then be mixed", async ({ page }) => {
  await visit(page);
  await openQueue(page, "adhoc");
  await page.getByRole("switch", { name: "Absolute amounts" }).click();
  await box(page, "Guaranteed memory").fill("8");
  await expect(group(page, "queue adhoc")).toContainText("That guarantees it 8 GB");

  await box(page, "Guaranteed memory").fill("50%");
  await expect(part(page, "Queues")).toContainText("which legacy mode ignores");
  await group(page, "queue adhoc").getByText("More settings").click();
  await page.getByRole("switch", { name: "Mix kinds of capacity" }).click();
  await expect(page.locator(".inputs .validity")).toHaveText("Valid");
  expect(await toml(page)).toMatch(/capacity = "\[memory=50%,vcores=\d+\]"/);
});
