import { expect, expectAccessible, test } from "./fixtures";
import { box, chooseExample, details, part, toml, visit } from "./page";

test("the menus choose a release and a vendor, and 3.5 says what is left out", async ({ page }) => {
  await visit(page);
  await page.getByRole("combobox", { name: "Hadoop release" }).selectOption("3.5.0");
  await expect(part(page, "Policy of this run")).toContainText("Hadoop 3.5.0 as shipped");
  await expect(part(page, "Policy of this run")).toContainText("asynchronous scheduling is left out");
  await expect(part(page, "Hadoop")).toContainText("schedules asynchronously by default");

  await page.getByRole("combobox", { name: "Vendor's defaults" }).selectOption("Ambari");
  await expect(page.getByRole("switch", { name: "Preempt by queue priority" })).toBeChecked();
  await expectAccessible(page);
  expect(await toml(page)).toMatch(/release = "3.5"\nvendor = "ambari"/);
});

test("the switch for multi-node placement brings a sorting policy", async ({ page }) => {
  await visit(page);
  await page.getByRole("switch", { name: "Multi-node placement" }).click();
  await box(page, "Sort nodes every (ms)").fill("0");
  await expect(part(page, "Hadoop").locator(".remarks")).toHaveCount(0);
  expect(await toml(page)).toMatch(/resource-based\.sorting-interval\.ms"? = 0/);
});

test("a request that a reserved node keeps waiting is told so, with the remedy", async ({ page }) => {
  await visit(page);
  await chooseExample(page, "How the scheduler works", "A reserved node blocks the rest");
  await expect(details(page)).toContainText("n1 has room, but n2 is chosen first");
  await expect(details(page)).toContainText("Pass over reserved nodes");
});
