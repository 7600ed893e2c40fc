import { readFileSync } from "node:fs";
import { expect, expectAccessible, test } from "./fixtures";
import {
  box,
  button,
  details,
  drop,
  editor,
  file,
  importing,
  openMenu,
  openQueue,
  part,
  paste,
  toml,
  visit,
} from "./page";

const queues = file("capacity-scheduler.xml");
const site = file("yarn-site.xml");

test("a dropped capacity-scheduler.xml runs, with a report", async ({ page }) => {
  await visit(page);
  await drop(page, { "capacity-scheduler.xml": queues });
  await expect(importing(page)).toContainText("Imported capacity-scheduler.xml");
  await expect(importing(page)).toContainText(/Read.*Hadoop XML.*Assumed.*No nodes are given/);
  await expectAccessible(page);
  await button(page, "See the cluster").click();
  await expect(box(page, "Maximum of science.lab")).toBeVisible();
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await expect(page.locator(".caption")).toContainText("sales-job");
});

test("a yarn-site.xml joins it, and its secret stays in the original", async ({ page }) => {
  await visit(page);
  await paste(page, queues);
  await button(page, "See the cluster").click();
  await button(page, "Import").click();
  const choosing = page.waitForEvent("filechooser");
  await button(page, "Choose files…").click();
  const buffer = Buffer.from(`\ufeff${site.replaceAll("\n", "\r\n")}`, "utf16le");
  await (await choosing).setFiles({ name: "yarn-site.xml", mimeType: "text/xml", buffer });
  await button(page, "See the cluster").click();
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
  await button(page, "See the cluster").click();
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
  await expect(importing(page)).toContainText(/Nothing was opened.*cut.xml, line\s\d/);
  await drop(page, { "fair.xml": "<allocations/>" });
  await expect(importing(page)).toContainText("This is a Fair Scheduler allocation file");
  await page.keyboard.press("Escape");
  await expect(button(page, "Undo")).toBeDisabled();
});

test("a configuration that Hadoop refuses opens, to be mended", async ({ page }) => {
  await visit(page);
  await drop(page, { "capacity-scheduler.xml": queues.replace(">70<", ">60<") });
  await expect(importing(page)).toContainText("Mistakes");
  await button(page, "Mend it").click();
  await openQueue(page, "sales");
  await box(page, "Capacity (%)").fill("70");
  await expect(page.getByRole("main")).toContainText("sales");
});

test("a running cluster's replies, given one by one, open on the job that is stuck", async ({ page }) => {
  const reply = (name: string) => file(`../../../crates/import/tests/files/${name}.json`);
  await visit(page);
  await button(page, "Import").click();
  await expect(importing(page)).toContainText('"$RM/apps?states=RUNNING,ACCEPTED"');
  await expectAccessible(page);
  await importing(page).getByLabel("Text to import").fill(reply("scheduler"));
  await button(page, "Import the text").click();
  await expect(importing(page)).toContainText("Add the nodes reply");
  await drop(page, { "nodes.json": reply("nodes"), "apps.json": reply("apps") });
  await expect(importing(page)).toContainText("Imported 3 files");
  await expect(importing(page)).not.toContainText("Add the nodes reply");
  await button(page, "See why it waits").click();
  await expect(details(page)).toContainText(/dashboard-0004.*Why is this waiting/);
  await expect((await openMenu(page)).getByRole("list", { name: "Drafts" }).getByRole("listitem")).toHaveCount(1);
});

test("a change comes back as a patch, as the user's own file, and as a REST call", async ({ page }) => {
  await visit(page);
  await drop(page, { "capacity-scheduler.xml": queues, "yarn-site.xml": site });
  await button(page, "See the cluster").click();
  await box(page, "Maximum of sales").fill("85");
  await button(page, "Export").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  await expect(dialog.getByRole("group", { name: "the file" })).toContainText(
    /^--- a.capacity-scheduler.xml.*\+.*>85</s,
  );
  await expectAccessible(page);
  await button(page, "REST call").click();
  await expect(dialog).toContainText("<key>maximum-capacity</key><value>85</value>");
  await button(page, "Whole files").click();
  const saving = page.waitForEvent("download");
  await button(page, "Save capacity-scheduler.xml").click();
  const saved = readFileSync(await (await saving).path(), "utf8").split("\n");
  expect(saved.filter((line) => !queues.split("\n").includes(line))).toEqual([expect.stringContaining(">85<")]);
});
