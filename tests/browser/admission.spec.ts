import { expect, expectAccessible, test } from "./fixtures";
import { box, button, chooseExample, part, stepTo, toml, visit } from "./page";

test("a mapping is edited in the forms, and sends an app to a queue that is created for it", async ({ page }) => {
  await visit(page);
  await chooseExample(page, "Who gets in", "A queue for each user");
  await button(page, /^Mappings/).click();
  await box(page, "Rule 1").fill("u:%user:root.users.%application");
  await box(page, "Rule 1").press("Enter");
  await box(page, "Rule 1").blur();
  await stepTo(page, /queue query, which is created for it/);

  await button(page, /^Automatic queues/).click();
  await expect(part(page, "Admission").getByRole("combobox", { name: "Creates queues" })).toHaveValue("flexible");
  await expectAccessible(page);
  await page.getByRole("switch", { name: "Remove idle queues" }).click();
  await expect.poll(() => toml(page)).not.toContain("AutoCreatedQueueDeletionPolicy");
});
