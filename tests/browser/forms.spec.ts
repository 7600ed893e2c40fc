import { expect, test } from "./fixtures";
import { box, button, editor, group, notice, openQueue, part, toml, visit, visitBlank } from "./page";

test("an edit rewrites one value, keeps the comments, and can be undone and redone", async ({ page }) => {
  await visit(page);
  const before = await toml(page);
  await box(page, "Memory in node group 1").selectText();
  await page.keyboard.type("24");
  await expect(part(page, "Nodes")).toContainText("10, with 200 GB");
  expect(await toml(page)).toBe(before.replace('"16GB"', '"24GB"'));

  await page.keyboard.press("ControlOrMeta+Z");
  await expect(box(page, "Memory in node group 1")).toHaveValue("16");
  await expect(button(page, "Undo")).toBeDisabled();
  await button(page, "Redo").click();
  await expect(box(page, "Memory in node group 1")).toHaveValue("24");
});

test("undo works in the box that is being typed in", async ({ page }) => {
  await visit(page);
  await box(page, "Maximum of adhoc").fill("70");
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(box(page, "Maximum of adhoc")).toHaveValue("60");
});

test("a mistake is shown on its field and its line, while the last good cluster stays", async ({ page }) => {
  await visit(page);
  await box(page, "Memory in node group 2").fill("lots");
  await expect(box(page, "Memory in node group 2")).toHaveAttribute("aria-invalid", "true");
  await expect(part(page, "Nodes").getByRole("alert")).toContainText("lots is not a size");
  await expect(page.getByRole("main")).toContainText("n10");

  await button(page, "1 mistake").click();
  await expect(page.locator(".editor-line.error")).toContainText('26memory = "lots"');
  await expect(part(page, "Problems")).toContainText("Line 26");
  await expect(editor(page)).toBeFocused();
});

test("text that is not TOML puts the forms aside until it is undone", async ({ page }) => {
  await visit(page);
  await page.keyboard.press("t");
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("\n[[apps");
  await expect(page.locator(".editor-line.error")).toBeInViewport();
  await button(page, "Build").click();
  await expect(button(page, "Show the mistake")).toBeVisible();
  await button(page, "Undo").click();
  await expect(part(page, "Apps")).toContainText("etl");
});

test("dragging the guarantee bar trades between two queues, in one step to undo", async ({ page }) => {
  await visit(page);
  const handle = page.getByRole("slider", { name: "Guarantee of batch, against adhoc" });
  const bar = await page.locator(".guarantees").boundingBox();
  if (!bar) throw new Error("The bar is not drawn.");
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(bar.x + bar.width * 0.2, bar.y, { steps: 6 });
  await page.mouse.up();
  await expect(page.locator(".share")).toHaveText(["20%", "45%", "35%"]);
  await handle.press("ArrowRight");
  await expect(page.locator(".share")).toHaveText(["21%", "44%", "35%"]);
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await expect(page.locator(".share")).toHaveText(["40%", "25%", "35%"]);
});

test("queues are added, nested, renamed and removed, and their sum stays 100", async ({ page }) => {
  await visitBlank(page);
  await button(page, "Add a queue").click();
  await expect(page.locator(".share")).toHaveText(["50%", "50%"]);
  await box(page, "Name").fill("default");
  await page.keyboard.press("Enter");
  await expect(notice(page)).toContainText("There is a queue root.default already");
  await box(page, "Name").fill("team");
  await button(page, "Add a child").click();
  await expect(box(page, "Maximum of team.queue3")).toBeVisible();

  await openQueue(page, "team");
  await group(page, "queue team").getByRole("button", { name: "Remove" }).click();
  await expect(page.locator(".share")).toHaveText(["100%"]);
  await expect(page.getByRole("complementary", { name: "Scenario" })).toContainText("Valid");
});

test("labels, locality and an unmanaged AM are set from the forms", async ({ page }) => {
  await visitBlank(page);
  await button(page, "Add nodes").click();
  await box(page, "Rack").fill("r2");
  await box(page, "Label").fill("gpu");
  await page.getByRole("switch", { name: "Label gpu is exclusive" }).click();
  await openQueue(page, "default");
  await box(page, "Labels").fill("gpu");
  await box(page, "Capacity of gpu (%)").fill("100");

  await button(page, /^app1 10/).click();
  await page.getByRole("switch", { name: "Managed AM" }).click();
  await box(page, "Blacklist").fill("n1, r2");
  await page.getByRole("group", { name: "task group" }).getByText("More settings").click();
  await box(page, "Hosts").fill("n2");
  await page.getByRole("switch", { name: "May run elsewhere" }).click();

  const text = await toml(page);
  for (const line of [
    'label = "gpu"',
    "[labels.gpu]\nexclusive = false",
    "am = false",
    'blacklist = ["n1", "r2"]',
    'hosts = ["n2"]',
    "relax-locality = false",
  ]) {
    expect(text).toContain(line);
  }
  expect(text).toMatch(/accessible-node-labels.gpu.capacity"? = 100/);
  await expect(page.getByRole("complementary", { name: "Scenario" })).toContainText("Valid");
});

test("all three kinds of event are made from the forms", async ({ page }) => {
  await visitBlank(page);
  for (const [kind, at] of [
    ["Kill an app", "50"],
    ["Remove a node", "20"],
    ["Change settings", "30"],
  ] as const) {
    await button(page, "Add an event").click();
    await button(page, kind).click();
    await box(page, "At").fill(at);
  }
  await page.getByRole("combobox", { name: "Queue" }).selectOption({ label: "root.default" });
  await page.getByRole("combobox", { name: "Setting to change" }).selectOption({ label: "User limit factor" });
  await box(page, "default: User limit factor").fill("2");
  await page.getByRole("combobox", { name: "Setting to change" }).selectOption({ label: "Priority" });
  await button(page, "Leave default: Priority unchanged").click();

  const text = await toml(page);
  expect(text).toContain('at = "50s"\nkill-app = "app1"');
  expect(text).toContain('at = "20s"\nremove-node = "n1"');
  expect(text).toContain('at = "30s"\nset.queues."root.default".user-limit-factor = 2');
  expect(text).not.toMatch(/enabled|priority/);
});

test("the policy's dials write Hadoop's units", async ({ page }) => {
  await visit(page);
  await button(page, "Eager").click();
  await box(page, "Round every").fill("1.5");
  await page.getByRole("slider", { name: "Round budget" }).press("ArrowRight");
  const text = await toml(page);
  expect(text).toContain("lazy-preemption-enabled = false");
  expect(text).toContain("monitoring_interval = 1500");
  expect(text).toContain("total_preemption_per_round = 0.15");
});

test("any setting can be found, changed and reset", async ({ page }) => {
  await visit(page);
  const before = await toml(page);
  await button(page, /^All settings/).click();
  await page.getByRole("searchbox").fill("NODE-LOCALITY-DELAY");
  await expect(page.getByRole("textbox")).toHaveCount(1);
  await box(page, "Node locality delay").fill("7");
  await button(page, "Reset Node locality delay").click();
  await expect(box(page, "Node locality delay")).toHaveValue("40");
  await page.getByRole("searchbox").fill("mappings");
  await expect(part(page, "Not modelled")).toContainText("workflow-priority-mappings");
  expect(await toml(page)).toBe(before);
});
