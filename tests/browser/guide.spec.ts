import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, caption, drop, openMenu, part, toml, visit } from "./page";

const dialog = (page: Page, name: string) => page.getByRole("dialog", { name, exact: true });

async function search(page: Page, words: string) {
  await page.keyboard.press("/");
  await expect(dialog(page, "Search").getByRole("searchbox")).toBeFocused();
  await page.keyboard.type(words);
}

test("the gallery draws every example's run, and opens one", async ({ page }) => {
  await visit(page);
  await (await openMenu(page)).getByRole("button", { name: "Gallery" }).click();
  const gallery = dialog(page, "Gallery");
  const cards = gallery.getByRole("listitem");
  await expect(cards.first()).toContainText(/10 nodes, .*, 11 kills/);
  await expect(async () => {
    if (await button(page, "Go on").isVisible()) await button(page, "Go on").click();
    await expect(gallery.locator(".thumbnail:empty")).toHaveCount(0, { timeout: 1000 });
  }).toPass();
  expect(await cards.count()).toBeGreaterThan(80);
  await gallery.getByRole("searchbox").fill("sits in accepted");
  await expectAccessible(page);
  await cards.getByRole("button").click();
  await expect(gallery).toBeHidden();
  await expect(page).toHaveTitle(/^My app sits in ACCEPTED/);
});

test("by keyboard alone, the search runs a command, changes a setting and opens a lesson", async ({ page }) => {
  await visit(page);
  await search(page, "next round");
  await page.keyboard.press("Enter");
  await expect(caption(page)).toContainText("A preemption round");

  await search(page, "natural_termination");
  await expect(part(page, "Settings").getByRole("button")).toHaveCount(1);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(dialog(page, "Search").getByRole("textbox")).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(dialog(page, "Search").getByRole("textbox")).toBeFocused();
  await page.keyboard.type("0.25");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  expect(await toml(page)).toContain("natural_termination_factor = 0.25");

  await search(page, "user-limit-factor many times");
  await page.keyboard.press("Enter");
  await expect(box(page, /of root\.ml$/)).toHaveValue("3");
  await page.keyboard.press("Escape");

  await search(page, "zzz");
  await expect(dialog(page, "Search")).toContainText("Nothing has those words.");
  await page.keyboard.press("Escape");
  await search(page, "oversubscription");
  await expect(part(page, "Terms")).toContainText("Oversubscription");
  await part(page, "Lessons and puzzles").getByRole("button").first().press("Enter");
  await expect(button(page, "Lessons")).toHaveAttribute("aria-pressed", "true");
});

test("a term is explained where it stands, and the glossary starts with those on screen", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await visit(page);
  const word = page.getByRole("list", { name: "Legend" }).getByText("Killable", { exact: true });
  await expect(async () => {
    await word.hover();
    await expect(page.getByRole("tooltip")).toContainText("its wait is over", { timeout: 500 });
  }).toPass();
  await page.keyboard.press("g");
  await expect(page.getByRole("tooltip")).toBeHidden();
  await expect(part(page, "On screen now")).toContainText("Reservation");
  await expect(part(page, "Other terms")).toContainText("Oversubscription");
  await expectAccessible(page);
});

test("the pictures can be read as tables, at every scale", async ({ page }) => {
  const reader = button(page, "Read the picture as tables");
  await visit(page);
  await button(page, "Copy link").focus();
  await page.keyboard.press("Tab");
  await expect(reader).toBeFocused();
  await page.keyboard.press("Enter");
  const nodes = page.getByRole("table", { name: "Nodes at 2:06.8" });
  await expect(nodes.getByRole("row", { name: /^n9 / })).toContainText("train #5, 6 GB, just granted");
  await expect(nodes.getByRole("row", { name: /^n9 / })).toContainText("index #16, 2 GB, killed");
  await expect(page.getByRole("table", { name: /^The run/ })).toContainText("Kills");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(reader).toBeFocused();

  for (const [count, name] of [
    [100, "Use by node and queue"],
    [300, "Use by rack and queue"],
  ] as const) {
    await drop(page, { "large.toml": `duration = "5s"\n[[nodes]]\ncount = ${count}` });
    await expect(page.locator(count > 240 ? ".tile" : ".cluster.merged").first()).toBeVisible();
    await reader.press("Enter");
    await expect(page.getByRole("table", { name })).toContainText("Killable");
    await page.keyboard.press("Escape");
  }
});

test("captions are announced at rest, and at a speaking pace in play", async ({ page }) => {
  await visit(page);
  await expect(caption(page)).toHaveAttribute("aria-live", "polite");
  await button(page, "Play").click();
  await expect(caption(page)).toHaveAttribute("aria-live", "off");
  await expect(page.locator(".announcer[aria-live=polite]")).toHaveText(/^\d:\d\d.* \w+/);
});

test("on a phone the menu opens each dialog, and gets out of its way", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page);
  for (const name of ["Glossary", "Search", "Share", "Gallery"]) {
    const menu = await openMenu(page);
    await menu.locator(".menu-actions").getByRole("button", { name }).click();
    await expect(dialog(page, name)).toBeInViewport();
    await expect(menu).toBeHidden();
    await dialog(page, name).getByRole("button", { name: "Close", exact: true }).click();
  }
});
