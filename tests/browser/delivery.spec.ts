import { expect, test } from "./fixtures";

test("the page starts under a sub-path", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("main")).toBeVisible();
});
