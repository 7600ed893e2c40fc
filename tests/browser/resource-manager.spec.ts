import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import {
  box,
  button,
  caption,
  chooseExample,
  details,
  group,
  openQueue,
  part,
  stepTo,
  thing,
  time,
  toml,
  visit,
  visitBlank,
} from "./page";

const toggle = (page: Page, name: string) => page.getByRole("switch", { name, exact: true });
const expectValid = (page: Page) =>
  expect(page.getByRole("complementary", { name: "Scenario" }).getByText("Valid", { exact: true })).toBeVisible();

/** Opens an example, paused at about this second. */
async function openAt(page: Page, groupName: string, title: string, second: number) {
  await visit(page);
  await chooseExample(page, groupName, title);
  await expect(details(page)).toContainText("What to watch");
  await expect(details(page)).not.toContainText("10 nodes");
  await expect(details(page)).not.toContainText("Up to");
  const [end, bounds] = [Number(await time(page).getAttribute("aria-valuemax")), await time(page).boundingBox()];
  await time(page).click({ position: { x: ((bounds?.width ?? 0) * second * 1000) / end, y: 8 } });
}

test("a GPU typed into a node runs at once, and becomes an axis", async ({ page }) => {
  await visitBlank(page);
  await button(page, "r1").click();
  await box(page, "Other resources").pressSequentially("yarn.io/gpu=2");
  await expectValid(page);
  await expect(toggle(page, "Count every resource")).toBeChecked();
  await button(page, "gpu").click();
  await expect(thing(page, "n1, room for 2 gpu")).toBeVisible();

  await toggle(page, "Count every resource").click();
  await expect(part(page, "Nodes").getByRole("alert")).toContainText("need the dominant resource calculator");
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await expect(button(page, "Memory")).toHaveAttribute("aria-pressed", "true");
  expect(await toml(page)).not.toContain("calculator");
});

test("events add nodes and a queue, and an app can name that queue", async ({ page }) => {
  await openAt(page, "When the cluster changes", "A node is lost", 10);
  await button(page, "Add an event").click();
  await button(page, "Add a node").click();
  await box(page, "Nodes").fill("2");
  await box(page, "At").fill("15");
  await expect(thing(page, "n6, joins 0:15")).toBeVisible();

  await button(page, "Add an event").click();
  await button(page, "Add a queue").last().click();
  await group(page, "new queue").getByRole("textbox").fill("ml");
  await expectAccessible(page);
  await button(page, "Add it by a refresh").click();
  await expect(part(page, "Events")).toContainText("Add the queue ml");
  await expect(caption(page)).toContainText("A refresh adds the queue ml");
  await expect(part(page, "Use by queue")).toContainText("ml");
  await button(page, /^report 4/).click();
  await expect(page.getByRole("combobox", { name: "Queue" }).first()).toContainText("ml");

  await page.locator(".milestone", { hasText: "added" }).click();
  await expect(caption(page)).toContainText("2 nodes join the cluster");
  await expectValid(page);
});

test("a new label is shared out, and stays in balance as queues come and turn to weights", async ({ page }) => {
  await visit(page);
  await button(page, "r2").click();
  await box(page, "Label").fill("fast");
  await button(page, "Share it equally").click();
  await page.getByRole("slider", { name: "Guarantee of batch, against adhoc, on label fast" }).press("PageUp");
  await button(page, "Add a queue").click();
  await expect(box(page, "Capacity of fast (%)")).toHaveValue("25");
  await toggle(page, "Weights, not percentages").click();
  await expect(box(page, "Weight of fast")).toHaveValue("25w");
  await expectValid(page);
  await expectAccessible(page);
});

test("a priority brings up the setting without which it would do nothing", async ({ page }) => {
  await visit(page);
  await openQueue(page, "ml");
  await box(page, "Priority").fill("2");
  await toggle(page, "Heed queue priorities").click();
  await toggle(page, "Preempt by queue priority").click();
  await toggle(page, "Move reservations").click();
  await openQueue(page, "ml");
  await button(page, /^etl 14/).click();
  await box(page, "Priority").first().fill("5");
  await expect(details(page)).toContainText("lowered from 5");
  await box(page, "Highest app priority").fill("10");
  await expect(details(page)).not.toContainText("lowered from 5");
  expect(await toml(page)).toMatch(/ordering-policy = "priority-utilization"/);
  await expectValid(page);
});

test("a marked container names its selector", async ({ page }) => {
  await openAt(page, "Who is preempted", "A reservation that moves", 19);
  await stepTo(page, "off n1, to move it to n2");
  await stepTo(page, "A round marks");
  await thing(page, /marked/).click();
  await expect(details(page)).toContainText("Selectorqueue priority");
});

const marks = [
  ["GPUs, labels and attributes", "A borrowed label", 15, /etl #13, borrowed/, "borrowed room on n4"],
  ["GPUs, labels and attributes", "Node attributes", 10, /^index #1,/, "Constraintsdisk=ssd"],
  ["Kinds of app", "MapReduce", 25, /waits for maps/, "starts when the last map is done"],
  ["Kinds of app", "An executor pool", 8, /^spark #1,/, "one of a pool"],
  ["Hadoop’s quirks", "An overfull node", 29, /^n3, 1 GB over/, "1 GB more than fits"],
] as const;

for (const [groupName, title, second, name, words] of marks) {
  test(`the picture and the inspector show the point of “${title}”`, async ({ page }) => {
    await openAt(page, groupName, title, second);
    await thing(page, name).first().click();
    await expect(details(page)).toContainText(words);
    await expectAccessible(page);
  });
}

test("a container that is handed back is lifted out, and is no kill", async ({ page }) => {
  await openAt(page, "Kinds of app", "Handing back", 12.5);
  await stepTo(page, "hands back");
  await expect(thing(page, /just handed back/)).toHaveCount(1);
  await expect(details(page)).toContainText("preemption kills nothing");
  await expect(details(page)).toContainText("Other lost work");
});
