import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, caption, chooseExample, details, group, part, stepTo, thing, toml, visit } from "./page";

const LAZY = "The debate on lazy preemption";
const banner = (page: Page) => part(page, "Policy of this run");
const position = (page: Page, name: string) => banner(page).getByRole("button", { name, exact: true });

/** Opens an example, paused at its start. */
async function openExample(page: Page, groupName: string, title: string) {
  await visit(page);
  await chooseExample(page, groupName, title);
  await expect(banner(page)).toBeVisible();
}

async function openDebate(page: Page, title: string) {
  await part(page, "Debates").getByRole("button", { name: title }).click();
  return part(page, title);
}

test("an example's switch is above the picture, and says when the run is not Hadoop's", async ({ page }) => {
  await openExample(page, LAZY, "Scattered victims, eager");
  await expect(banner(page)).toContainText("as shipped");
  await expect(details(page)).toContainText(/Wasted kills\s*4/);
  await position(page, "request-aware").click();
  await expect(banner(page)).toContainText("Not shipped Hadoop selector = request-aware");
  await expect(banner(page)).toContainText("Headroom’s own Eric Payne asked");
  await expect(details(page)).toContainText(/Wasted kills\s*0/);
  await expect(details(page)).toContainText("What to watch");
  await expectAccessible(page);
  await button(page, "Undo").click();
  await expect(banner(page)).toContainText("as shipped");
});

test("a promised node names its request and its victims", async ({ page }) => {
  await openExample(page, LAZY, "Scattered victims, lazy");
  await position(page, "request-aware").click();
  await expect(details(page)).toContainText("kills 4 containers");
  await page.keyboard.press("k");
  await expect(caption(page)).toContainText("that it was promised");
  await page.keyboard.press("Shift+R");
  await thing(page, /^n1, .*promised to query, 4 GB/).click();
  await expect(details(page)).toContainText(/Promised to\s*query’s\s4\sGB\s*from batch #/);
});

test("a switch shows who argued what, and one click gives it what it needs", async ({ page }) => {
  await visit(page);
  const debate = await openDebate(page, "Locality delay");
  await debate.getByRole("button", { name: "Cap the rack-local wait" }).click();
  await expect(group(page, "Positions on Cap the rack-local wait")).toContainText(
    "thread’s proposal Wangda Tan objected",
  );
  await expect(debate).toContainText("No effect without locality = draft");
  await expect(banner(page)).toHaveCount(0);
  await debate.getByRole("button", { name: "Turn on" }).click();
  await expect(debate).not.toContainText("No effect");
  await expect(banner(page)).toContainText("locality = draft");
  await expectAccessible(page);
});

test("a rule's mistake is shown in place, and its order is previewed", async ({ page }) => {
  await openExample(page, LAZY, "Eight small or one large");
  await expect(details(page)).toContainText("kills 8 containers");
  await page.keyboard.press("k");
  await expect(caption(page)).toContainText("is killed");
  await page.keyboard.press("Shift+R");
  const debate = await openDebate(page, "Fair preemption");
  const first = part(page, "First to go").getByRole("listitem").first();
  await expect(first).toContainText("1 GB");
  await box(page, "Rule").fill("-container.sise");
  await expect(debate.getByRole("alert").locator("mark")).toHaveText("container.sise");
  await expect(debate.getByRole("alert")).toContainText("container.size");
  await box(page, "Rule").fill("-container.size");
  await expect(first).toContainText(/8 GB\s*-8/);
  await expect(details(page)).toContainText("kills 1 container");
  await debate.getByText("What a rule can say").click();
  await debate.getByRole("button", { name: /^app\.age/ }).click();
  await expect(box(page, "Rule")).toHaveValue("-container.size, app.age");
  await expectAccessible(page);
});

test("an event in the forms changes the policy", async ({ page }) => {
  await visit(page);
  await button(page, "Add an event").click();
  await button(page, "Change settings").click();
  await page.getByRole("combobox", { name: "Setting to change" }).selectOption({ label: "Who may kill" });
  await group(page, "event 1").getByRole("combobox", { name: "Who may kill" }).selectOption("always");
  await expect(banner(page)).toContainText("kill-gate = always by an event");
  expect(await toml(page)).toContain('set.policy.kill-gate = "always"');
});

test("a gauge shows the wait for a near node, and a container how near it came", async ({ page }) => {
  await openExample(page, "The debate on locality", "The price of distance");
  await expect(details(page)).toContainText("finishes by 1:02");
  await stepTo(page, "as long there");
  await expect(details(page).locator(".delay")).toContainText(/Rack-local\s*after 8\s*Off-switch\s*at once/);
  await thing(page, /^scan #1, .*off-switch, 3× as long/).click();
  await expect(details(page)).toContainText(/Locality\s*off-switch, 3× as long/);
  await page.keyboard.press("Escape");
  await position(page, "on").click();
  await expect(details(page).locator(".delay")).toContainText(/Off-switch\s*after 8/);
  await expect(details(page)).toContainText("finishes by 0:22");
  await expectAccessible(page);
});
