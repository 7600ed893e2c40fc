import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";
import { box, button, copyLink, drop, editor, expectStored, notice, openMenu, part, toml, visit } from "./page";

test("a reload keeps a draft with a mistake, and its last good cluster", async ({ page }) => {
  await visit(page);
  await box(page, "Nodes in node group 1").fill("7");
  await box(page, "Maximum of ml").fill("most");
  await expect(button(page, "1 mistake")).toBeVisible();
  await expectStored(page, "most");
  await page.reload();
  await expect(box(page, "Maximum of ml")).toHaveValue("most");
  await expect(page.getByRole("main")).toContainText("n12");
  await expect((await openMenu(page)).getByRole("list", { name: "Drafts" }).getByRole("listitem")).toHaveCount(1);
});

test("a reload keeps the draft although the address changes while it is under way", async ({ page }) => {
  await visit(page);
  await box(page, "Maximum of ml").fill("80");
  await expectStored(page, "maximum-capacity = 80");
  const before = await copyLink(page);
  await box(page, "Maximum of ml").fill("90");
  await expectStored(page, "maximum-capacity = 90");
  await expect(page).not.toHaveURL(before);
  await page.evaluate((older) => {
    const latest = location.href;
    history.replaceState(history.state, "", older);
    addEventListener("beforeunload", () => setTimeout(() => history.replaceState(history.state, "", latest)));
  }, before);
  await page.reload();
  await expect(box(page, "Maximum of ml")).toHaveValue("90");
});

test("a later visit goes on with the latest draft", async ({ page }) => {
  await visit(page);
  await box(page, "Maximum of ml").fill("80");
  await expectStored(page, "maximum-capacity = 80");
  await page.goto("about:blank");
  await page.goto("./");
  await expect(box(page, "Maximum of ml")).toHaveValue("80");
});

test("a link and an example leave a draft alone, until it is deleted", async ({ page }) => {
  await visit(page);
  const link = await copyLink(page);
  await box(page, "Maximum of ml").fill("80");
  await expect(page).not.toHaveURL(link);
  await page.goto(link);
  await expect(box(page, "Maximum of ml")).toHaveValue("75");
  await (await openMenu(page)).getByRole("button", { name: /^User limits/ }).click();
  await expect(box(page, "Maximum of shared")).toBeVisible();

  await (await openMenu(page)).getByRole("button", { name: /Saved/ }).click();
  await expect(box(page, "Maximum of ml")).toHaveValue("80");

  await (await openMenu(page)).getByRole("button", { name: "New cluster" }).click();
  page.once("dialog", (question) => question.accept());
  await (await openMenu(page)).getByRole("button", { name: /^Delete the draft/ }).click();
  await expect(page.getByRole("list", { name: "Drafts" })).toBeHidden();
});

test("two tabs on one draft both keep their edits", async ({ page, context }) => {
  await visit(page);
  await box(page, "Maximum of ml").fill("80");
  await expectStored(page, "maximum-capacity = 80");
  const other = await context.newPage();
  await other.goto("./");
  await box(other, "Maximum of ml").fill("90");
  await box(page, "Maximum of ml").fill("85");
  await expectStored(page, "maximum-capacity = 85");
  await expectStored(other, "maximum-capacity = 90");
  await Promise.all([page.reload(), other.reload()]);
  await expect(box(page, "Maximum of ml")).toHaveValue("85");
  await expect(box(other, "Maximum of ml")).toHaveValue("90");
});

test("without storage the page works, and says that edits are not kept", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Storage is turned off.", "SecurityError");
    };
  });
  await visit(page);
  await box(page, "Maximum of ml").fill("80");
  await expect(notice(page)).toContainText("This browser is not keeping your edits");
});

test("a cut or damaged link says so", async ({ page, strangersPage }) => {
  await visit(page);
  const link = await copyLink(page);
  await strangersPage.goto(link.slice(0, -40));
  await expect(notice(strangersPage)).toContainText("cut short or damaged");

  await box(page, "Maximum of ml").fill("80");
  await page.goto(`${link.slice(0, -90)}AAAA${link.slice(-86)}`);
  await expect(notice(page)).toContainText("cut short or damaged");
  await expect(box(page, "Maximum of ml")).toHaveValue("80");
});

test("a scenario too big for a link says so, and still outlives a reload", async ({ page }) => {
  await visit(page);
  const noise = createHash("shake256", { outputLength: 1_000_000 }).digest("base64");
  await drop(page, { "big.toml": `# Big\n[[nodes]]\ncount = 3\n# ${noise}\n` });
  await expect(page).not.toHaveURL(/#/);
  await button(page, "Copy link").click();
  await expect(notice(page)).toContainText("too big for a link");
  await page.reload();
  await expect(part(page, "Nodes")).toContainText("3, with 24 GB");
});

test("a saved file opens again, comments and all", async ({ page }) => {
  await visit(page);
  await button(page, "TOML").click();
  const text = "# My rack\n[[nodes]]\ncount = 3 # for now\n";
  await editor(page).fill(text);
  const saving = page.waitForEvent("download");
  await (await openMenu(page)).getByRole("button", { name: "Save as file" }).click();
  const saved = await saving;
  expect(saved.suggestedFilename()).toBe("my-rack.toml");

  await (await openMenu(page)).getByRole("button", { name: "New cluster" }).click();
  await drop(page, { "my-rack.toml": readFileSync(await saved.path(), "utf8") });
  await expect(page).toHaveTitle("My rack · Headroom");
  expect(await toml(page)).toBe(text);
});

test("the chosen theme outlives a reload", async ({ page }) => {
  await visit(page);
  await button(page, "Use the dark theme").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 18, 22)");
  await expect(button(page, "Use the light theme")).toBeVisible();
});
