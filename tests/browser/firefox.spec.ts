// Playwright drives only its own Firefox. Puppeteer drives a stock one, over WebDriver BiDi.
import { expect, test } from "@playwright/test";
import { launch } from "puppeteer-core";
import which from "which";

const executablePath =
  process.env.FIREFOX ?? which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox", { nothrow: true }) ?? "";

test.skip(!executablePath, "No Firefox was found. Install it, or set FIREFOX to the program's path.");

test("in Firefox, a run is watched, edited, kept, shared and searched", async ({ baseURL }) => {
  test.slow();
  const browser = await launch({ browser: "firefox", executablePath, defaultViewport: { width: 1440, height: 900 } });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const textOf = (selector: string) => page.evaluate((it) => document.querySelector(it)?.textContent ?? "", selector);
    const see = (selector: string, words: string) =>
      expect.poll(() => textOf(selector), { timeout: 90_000 }).toContain(words);
    const press = (name: string) => page.locator(`::-p-aria([name="${name}"][role="button"])`).click();

    await page.goto(`${baseURL}`);
    await see(".inspector", "Its reservation on n2");
    await see(".caption", "n9 heartbeats");
    await page.keyboard.press("r");
    await see(".caption", "A preemption round");

    await press("One more in node group 2");
    await see(".cluster", "n11");
    await press("Share");
    await page.locator(".sharing textarea").click();
    await page.keyboard.type("Eleven nodes");
    await press("Bookmark this moment");
    await see(".tour", "1 of 1");
    if (process.env.SHOT) await page.screenshot({ path: process.env.SHOT as `${string}.png` });
    await page.reload();
    await see(".tour", "Eleven nodes");
    await see(".cluster", "n11");

    await page.keyboard.press("/");
    await page.waitForSelector(".finder input:focus");
    await page.keyboard.type("go lessons");
    await page.keyboard.press("Enter");
    await press("Start the first lesson");
    await see(".learning .cluster", "n1");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
