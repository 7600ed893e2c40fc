import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { caption, chooseExample, cluster, details, openScenario, part, stepTo, thing, toml, visit } from "./page";

const first = (page: Page, kind: string) => page.locator(`.timeline .${kind}`).first();

async function openExample(page: Page, title: string) {
  await visit(page);
  await chooseExample(page, "Opportunistic containers", title);
  await expect(page.getByRole("list", { name: "Legend" })).toContainText("Opportunistic");
}

test("an eviction is told apart from a kill in the picture, the caption, the timeline and the inspector", async ({
  page,
}) => {
  await openExample(page, "Taking the room back");
  await expect(details(page)).toContainText("preemption kills nothing");
  await expect(details(page)).toContainText("6 evictions");
  await first(page, "eviction").click();
  await expect(caption(page)).toContainText(
    "report #2 is guaranteed but does not fit. n2 evicts scan #16 and scan #12 to start it.",
  );
  await expect(page.locator(".timeline .kill")).toHaveCount(0);
  await expect(thing(page, /just killed/)).toHaveCount(0);
  await thing(page, /opportunistic, 2 GB, just evicted/)
    .first()
    .click();
  await expect(details(page)).toContainText("the guaranteed report #2 needed the room");
  await expectAccessible(page);
});

test("a container in line says what it waits for, and an opportunistic one has its own shape", async ({ page }) => {
  await openExample(page, "Waiting on the node");
  await stepTo(page, "joins the line");
  await thing(page, /waiting, number 1 in line/).click();
  await expect(details(page)).toContainText("starts once 2 GB more is free");
  await stepTo(page, "has room to spare");
  const radius = (name: RegExp) =>
    thing(page, name)
      .first()
      .evaluate((block) => Number.parseFloat(getComputedStyle(block.firstElementChild ?? block).borderRadius));
  expect(await radius(/opportunistic, 2 GB, running/)).toBeGreaterThan(3 * (await radius(/^etl #\d+, 2 GB, running/)));
  await expectAccessible(page);
});

test("the stock executor turns every pause into an eviction", async ({ page }) => {
  await openExample(page, "Pausing instead of evicting");
  await first(page, "pause").click();
  await expect(thing(page, /paused, number \d in line/)).toHaveCount(2);
  await expect(page.locator(".timeline .eviction")).toHaveCount(0);
  await part(page, "Policy").getByRole("combobox", { name: "Executor" }).selectOption("stock");
  await expect(caption(page)).toContainText("cannot pause, so it evicts");
  await expect(page.locator(".timeline .pause")).toHaveCount(0);
  expect(await toml(page)).toContain('[policy]\nexecutor = "stock"');
});

for (const [title, words] of [
  ["Promotion", /train #\d+ is promoted/],
  ["Shedding a long line", "is told to keep its line to 5"],
  ["Admission by resources", "as it does not fit beside all that runs and waits"],
] as const) {
  test(`the example "${title}" shows what it says`, async ({ page }) => {
    await openExample(page, title);
    await stepTo(page, words);
  });
}

test("the forms make tasks opportunistic, and say what else that needs", async ({ page }) => {
  await openScenario(page, 'version = 1\n[[apps]]\nname = "scan"\n[[apps.tasks]]\ncount = 3');
  await part(page, "Apps").getByRole("button", { name: /^scan/ }).click();
  await page.getByRole("combobox", { name: "Execution" }).selectOption("opportunistic");
  await expect(part(page, "Apps")).toContainText("Opportunistic containers are off");
  await page.getByRole("switch", { name: "Opportunistic containers" }).click();
  await expect(part(page, "Apps")).toContainText("No node has a place in line");
  await part(page, "Policy").getByRole("textbox", { name: "Places in a node's line" }).fill("4");
  await page.keyboard.press("Enter");
  await expect(part(page, "Apps")).not.toContainText("never run");
  await cluster(page).click({ position: { x: 2, y: 2 } });
  await page.keyboard.press("End");
  await expect(thing(page, /opportunistic, 1 GB, running/)).toHaveCount(3);
});

for (const [scale, racks, name] of [
  ["a column", 2, /^n1, .* 8 GB opportunistic, 4 waiting containers/],
  ["a tile", 20, /^r1, .* 240 GB opportunistic, 120 waiting containers/],
] as const) {
  test(`${scale} counts what runs opportunistically and what waits`, async ({ page }) => {
    const nodes = Array.from({ length: racks }, (_, rack) => `[[nodes]]\nrack = "r${rack + 1}"\ncount = 30\n`);
    await openScenario(
      page,
      `version = 1\nduration = "5m"\n${nodes.join("")}
       [[apps]]\nname = "scan"\nam = false\ntasks = [{ count = 9000, execution = "opportunistic" }]
       [hadoop]
       "yarn.resourcemanager.opportunistic-container-allocation.enabled" = true
       "yarn.resourcemanager.opportunistic-container-allocation.nodes-used" = -1
       "yarn.nodemanager.opportunistic-containers-max-queue-length" = 4`,
    );
    await expect(details(page)).toContainText("No app finishes by 5:00");
    await page.keyboard.press("End");
    await expect(thing(page, name)).toBeVisible();
    await expect(page.getByRole("list", { name: "Legend" })).toContainText("In line");
  });
}
