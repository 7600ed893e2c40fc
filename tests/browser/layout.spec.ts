import { expect, expectAccessible, test } from "./fixtures";
import { box, button, editor, openMenu, openQueue, part, visit } from "./page";

for (const colorScheme of ["light", "dark"] as const) {
  test(`every input screen is accessible in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await visit(page);
    await button(page, "r1").click();
    await openQueue(page, "ml");
    await button(page, /^etl 14/).click();
    await button(page, "Add an event").click();
    await button(page, "Change settings").click();
    await box(page, "Maximum of ml").fill("most");
    await expectAccessible(page);
    await button(page, /^All settings/).click();
    await expectAccessible(page);
    await button(page, "1 mistake").click();
    await expectAccessible(page);
    await openMenu(page);
    await expectAccessible(page);
  });
}

test("at 1,024 px the inputs are a drawer", async ({ page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await visit(page);
  await expect(part(page, "Nodes")).toBeHidden();
  await button(page, "Edit").click();
  await button(page, "One more in node group 2").click();
  await expectAccessible(page);
  await button(page, "Close the drawer").click();
  await expect(part(page, "Nodes")).toBeHidden();
  await expect(page.getByRole("main")).toContainText("n11");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("inputs and details are the tabs of a sheet", async ({ page }) => {
    await visit(page);
    await expect(page.getByRole("complementary", { name: "Details" })).toBeInViewport();
    await button(page, "Build").tap();
    await button(page, "One more in node group 1").tap();
    await expectAccessible(page);
    await button(page, "TOML").tap();
    await expect(editor(page)).toHaveValue(/count = 6/);
    await button(page, "Lower the sheet").tap();
    await expect(editor(page)).toBeHidden();
    await expect(button(page, "Copy link")).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
