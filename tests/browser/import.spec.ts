import { readFileSync } from "node:fs";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, drop, editor, file, notice, openMenu, openQueue, part, paste, toml, visit } from "./page";

const queues = file("capacity-scheduler.xml");
const site = file("yarn-site.xml");

test("a dropped capacity-scheduler.xml runs, with a report", async ({ page }) => {
  await visit(page);
  await drop(page, { "capacity-scheduler.xml": queues });
  await expect(notice(page)).toContainText("Imported capacity-scheduler.xml");
  await expect(notice(page)).toContainText(/Not modelled.*line 9.*Workflow priorities.*Supplied.*No nodes are given/i);
  await expectAccessible(page);
  await button(page, "Close the notice").click();
  await expect(box(page, "Maximum of science.lab")).toBeVisible();
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await expect(page.locator(".caption")).toContainText("sales-job");
});

test("a yarn-site.xml joins it, and its secret stays in the original", async ({ page }) => {
  await visit(page);
  await paste(page, queues);
  await expect(box(page, "Maximum of sales")).toBeVisible();
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Import XML").click();
  const buffer = Buffer.from(`\ufeff${site.replaceAll("\n", "\r\n")}`, "utf16le");
  await (await choosing).setFiles({ name: "yarn-site.xml", mimeType: "text/xml", buffer });
  await expect(part(page, "Nodes")).toContainText("10, with 240 GB");
  const text = await toml(page);
  expect(text).toContain("root.science.lab");
  expect(text).not.toContain("made-up-secret");

  await page.reload();
  const saving = page.waitForEvent("download");
  await (await openMenu(page)).getByRole("button", { name: "Save the original yarn-site.xml" }).click();
  expect(readFileSync(await (await saving).path())).toEqual(buffer);
});

test("editing what was supplied writes that part down, and no other", async ({ page }) => {
  await visit(page);
  await drop(page, { "capacity-scheduler.xml": queues, "yarn-site.xml": site });
  await expect(box(page, "Maximum of sales")).toBeVisible();
  await button(page, "One more in node group 1").click();
  const text = await toml(page);
  expect(text).toContain('[[nodes]]\ncount = 11\nmemory = "24GB"');
  expect(text).not.toContain("[[apps]]");
});

test("XML pasted into the TOML tab is imported", async ({ page }) => {
  await visit(page);
  await button(page, "TOML").click();
  await editor(page).focus();
  await paste(page, queues);
  await expect(editor(page)).toHaveValue(/\[queues."root.sales"\]/);
});

test("a file that cannot be read leaves the scenario as it was", async ({ page }) => {
  await visit(page);
  await drop(page, { "cut.xml": queues.slice(0, 300) });
  await expect(notice(page)).toContainText(/Nothing was opened.*cut.xml, line \d/);
  await drop(page, { "apps.json": '{"apps": []}' });
  await expect(notice(page)).toContainText("apps.json is neither a scenario nor Hadoop's XML");
  await expect(button(page, "Undo")).toBeDisabled();
});

test("a configuration that Hadoop refuses opens, to be mended", async ({ page }) => {
  await visit(page);
  await drop(page, { "capacity-scheduler.xml": queues.replace(">70<", ">60<") });
  await expect(notice(page)).toContainText("Mistakes");
  await openQueue(page, "sales");
  await box(page, "Capacity (%)").fill("70");
  await expect(page.getByRole("main")).toContainText("sales");
});
