import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect } from "./fixtures";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const box = (page: Page, name: string | RegExp) => page.getByRole("textbox", { name, exact: true });
export const editor = (page: Page) => box(page, "Scenario as TOML");
export const notice = (page: Page) => page.getByRole("region", { name: "Notice" });
export const importing = (page: Page) => page.getByRole("dialog", { name: "Import" });
export const group = (page: Page, name: string) => page.getByRole("group", { name, exact: true });
export const part = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const file = (name: string) => readFileSync(new URL(`files/${name}`, import.meta.url), "utf8");

export async function openMenu(page: Page) {
  await page.getByTitle("Examples, drafts and files").click();
  return page.getByRole("dialog", { name: "Scenarios" });
}

export async function chooseExample(page: Page, groupName: string, title: string) {
  const menu = await openMenu(page);
  await menu.getByRole("button", { name: groupName, exact: true }).click();
  await menu.getByRole("list", { name: groupName }).locator("strong").getByText(title, { exact: true }).click();
}

/** Opens the page on the opening example, at rest, and waits for nothing. */
export async function arrive(page: Page) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./");
}

/** Arrives, and waits for the picture, the parts that follow it, and the link. */
export async function visit(page: Page) {
  await arrive(page);
  await expect(page.locator(".forms")).toBeAttached();
  await expect(page.locator(".stand-in")).toHaveCount(0);
  await expect(page.locator(".tools")).toContainText(/(No|\d+) finding/);
  await expect(page).toHaveURL(/#v1\./);
}

export async function visitBlank(page: Page) {
  await visit(page);
  await (await openMenu(page)).getByRole("button", { name: "New cluster" }).click();
}

/** The scenario's text, read from the TOML tab. */
export async function toml(page: Page) {
  await button(page, "TOML").click();
  await expect(editor(page)).not.toHaveValue("");
  const text = await editor(page).inputValue();
  await button(page, "Build").click();
  return text;
}

export async function copyLink(page: Page) {
  await button(page, "Copy link").click();
  await expect(button(page, "Copied")).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

export async function paste(page: Page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** Opens the page on a scenario, paused at its start. */
export async function openScenario(page: Page, text: string) {
  await visit(page);
  await drop(page, { "scenario.toml": text });
  await expect(button(page, "Undo")).toBeEnabled();
}

export const caption = (page: Page) => page.locator(".caption");
export const time = (page: Page) => page.getByRole("slider", { name: "Time", exact: true });
export const details = (page: Page) => page.getByRole("complementary", { name: "Details" });

/** Opens the settings of a queue in the forms. */
export const openQueue = (page: Page, name: string) =>
  part(page, "Queues").getByRole("button", { name, exact: true }).click();

/** Waits until the browser has stored a draft with this in its text. */
export async function expectStored(page: Page, words: string) {
  const texts = () =>
    page.evaluate(async () => {
      const opening = indexedDB.open("headroom");
      await new Promise((done) => opening.addEventListener("success", done));
      const reading = opening.result.transaction("drafts").objectStore("drafts").getAll();
      await new Promise((done) => reading.addEventListener("success", done));
      return reading.result.map((draft) => draft.text).join();
    });
  await expect.poll(texts).toContain(words);
}

export const cluster = (page: Page) => page.getByRole("listbox", { name: "Cluster" });
export const thing = (page: Page, name: string | RegExp) => cluster(page).getByRole("option", { name });

/** Steps from decision to decision until the caption has these words. */
export async function stepTo(page: Page, words: string | RegExp) {
  await expect(async () => {
    const before = await caption(page).innerText();
    if (before.match(words)) return;
    await page.keyboard.press("ArrowRight");
    await expect(caption(page)).not.toHaveText(before, { useInnerText: true, timeout: 1000 });
    expect(await caption(page).innerText()).toMatch(words);
  }).toPass({ intervals: [0], timeout: 60_000 });
}

/** Presses a button that saves a file. */
export async function save(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}
