import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, caption, details, expectStored, openMenu, part, save, thing, time, visit } from "./page";

const MARKUP = '<img src="x"> & "co"';
const panel = (page: Page) => page.getByRole("dialog", { name: "Share" });
const tour = (page: Page) => part(page, "Notes and tour");

async function write(page: Page, name: string, words: string) {
  await box(page, name).fill(words);
  await box(page, name).blur();
}

async function copy(page: Page, name: string) {
  await button(page, name).click();
  await expect(panel(page).getByRole("status")).toContainText("is copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("a title, notes and a tour travel in the link, as text", async ({ page, strangersPage: reader }) => {
  await visit(page);
  await button(page, "Share").click();
  await write(page, "Title", MARKUP);
  await write(page, "Notes", `${MARKUP}\nduration = 1`);
  await button(page, "Bookmark this moment").click();
  await expect(box(page, "Words at stop 1")).toHaveValue(/^n9 heartbeats/);
  await write(page, "Words at stop 1", "Not here.");
  await button(page, "Kill").click();
  await expect(time(page)).not.toHaveAttribute("aria-valuetext", "2:06.8");
  await thing(page, /^n3,/).click();
  const later = await caption(page).innerText();
  await button(page, "Bookmark this moment").click();
  await write(page, "Words at stop 2", MARKUP);
  await expectAccessible(page);
  await button(page, "Back").click();
  await expect(caption(page)).not.toHaveText(later, { useInnerText: true });

  await reader.goto(await copy(page, "Copy the link"));
  await expect(reader).toHaveTitle(`${MARKUP} · Headroom`);
  await expect(tour(reader)).toContainText(`${MARKUP} duration = 1`);
  await button(reader, "Play the tour").click();
  await expect(tour(reader)).toContainText("1 of 2, at 2:06.8 Not here.");
  await expect(details(reader)).toContainText("Its reservation on n2");
  await expect(tour(reader)).toContainText("2 of 2");
  await expect(caption(reader)).toHaveText(later, { useInnerText: true });
  await expect(thing(reader, /^n3,/)).toHaveAttribute("aria-selected", "true");
  await expect(button(reader, "Play the tour")).toBeVisible();
  await expect(reader.locator("img")).toHaveCount(0);
  await button(reader, "Previous stop").click();
  await expect(time(reader)).toHaveAttribute("aria-valuetext", "2:06.8");

  await button(page, "Remove stop 1").click();
  await expect(tour(page)).toContainText("1 stop");
  await button(page, "Undo").click();
  await expect(tour(page)).toContainText("2 stops");
});

test("the iframe shows the picture alone, keeps nothing, and leads to the whole page", async ({
  page,
  baseURL,
  strangersPage: blog,
}) => {
  await visit(page);
  await button(page, "Share").click();
  await box(page, "Title").fill(MARKUP);
  await page.keyboard.press("Escape");
  await expect(panel(page)).toBeHidden();
  await button(page, "Share").click();
  const body = await copy(page, "Copy an iframe");
  await blog.route("**/blog", (route) => route.fulfill({ contentType: "text/html", body }));
  await blog.goto(`${baseURL}blog`);
  await expect(blog.locator("iframe")).toHaveAttribute("title", MARKUP);

  const frame = blog.frameLocator("iframe");
  await expect(frame.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(frame.locator(".caption")).toContainText("n9 heartbeats");
  await expect(frame.getByRole("complementary")).toHaveCount(0);
  await frame.getByRole("button", { name: "Round", exact: true }).click();
  await expect(frame.locator(".caption")).toContainText("A preemption round");
  expect(await blog.evaluate(() => indexedDB.databases())).toEqual([]);

  const opening = blog.context().waitForEvent("page");
  await frame.getByRole("link", { name: "Open in Headroom" }).click();
  const whole = await opening;
  await expect(part(whole, "Queues")).toBeVisible();
  await expect(caption(whole)).toContainText("A preemption round");

  await page.goto(`${await blog.locator("iframe").getAttribute("src")}`);
  await expect(page.getByRole("link", { name: "Open in Headroom" })).toBeVisible();
  await expectAccessible(page);
});

test("the picture is saved as SVG and as PNG", async ({ page }) => {
  await visit(page);
  await button(page, "Share").click();
  await write(page, "Title", "<b>Two & two");
  const svg = await save(page, "Picture as SVG");
  expect(svg.name).toBe("b-two-two.svg");
  const texts = await page.evaluate((svg) => {
    const picture = new DOMParser().parseFromString(svg.replace(/<rect.*/g, ""), "image/svg+xml");
    return [...picture.querySelectorAll("text")].map((text) => text.textContent);
  }, svg.bytes.toString());
  expect(texts).toEqual(expect.arrayContaining(["<b>Two & two", "train #3", "×index #16", "n10", "129"]));

  const png = await save(page, "Picture as PNG");
  const { width, bluePixels } = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen?.drawImage(image, 0, 0);
    const pixels = new Uint32Array(pen?.getImageData(0, 0, image.width, image.height).data.buffer ?? []);
    return { width: image.width, bluePixels: pixels.filter((pixel) => pixel === 0xfff8e4d3).length };
  }, png.bytes.toString("base64"));
  expect(width).toBe(1920);
  expect(bluePixels).toBeGreaterThan(100_000);
});

test("a named scenario and its copy are both kept", async ({ page }) => {
  await visit(page);
  await button(page, "Share").click();
  await write(page, "Title", "Monday");
  await expectStored(page, "# Monday");
  await button(page, "A copy in this browser").click();
  await expectStored(page, "# Copy of Monday");
  await page.reload();
  const drafts = (await openMenu(page)).getByRole("list", { name: "Drafts" });
  await expect(drafts.locator("strong")).toHaveText(["Copy of Monday", "Monday"]);
});
