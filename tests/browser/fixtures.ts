import { AxeBuilder } from "@axe-core/playwright";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";

export { expect };

/** Collects what must never happen: a script error, a CSP violation, a missing file or an outside request. */
async function watchForFaults(context: BrowserContext, baseURL: string | undefined, faults: string[]) {
  context.on("weberror", (error) => faults.push(`error: ${error.error().message}`));
  context.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
  context.on(
    "request",
    (request) => request.url().startsWith(`${baseURL}`) || faults.push(`outside: ${request.url()}`),
  );
  await context.addInitScript(() => {
    document.addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`));
  });
}

interface Fixtures {
  /** Every test fails unless this is empty at its end. */
  faults: string[];
  /** A page in a browser profile that shares nothing with `page`. */
  strangersPage: Page;
}

export const test = base.extend<Fixtures>({
  faults: [
    async ({ context, baseURL }, use) => {
      const faults: string[] = [];
      await watchForFaults(context, baseURL, faults);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
  strangersPage: async ({ browser, baseURL, faults }, use) => {
    const context = await browser.newContext();
    await watchForFaults(context, baseURL, faults);
    await use(await context.newPage());
    await context.close();
  },
});

/** Checks every rule in the theme that is on, and the colours in the other. */
export async function expectAccessible(page: Page) {
  // The other mode opens a second page each time, for the sake of cross-origin frames. This page has none.
  const axe = () => new AxeBuilder({ page }).setLegacyMode();
  const { violations } = await axe().analyze();
  const { chosen, other } = await page.evaluate(() => {
    const chosen = document.documentElement.getAttribute("data-theme");
    const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    return { chosen, other: isDark ? "light" : "dark" };
  });
  await setTheme(page, other);
  violations.push(...(await axe().withRules(["color-contrast", "link-in-text-block"]).analyze()).violations);
  await setTheme(page, chosen);
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}

/** At once, so that no colour is caught halfway. */
const setTheme = (page: Page, theme: string | null) =>
  page.evaluate((theme) => {
    if (theme) document.documentElement.setAttribute("data-theme", theme);
    else document.documentElement.removeAttribute("data-theme");
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  }, theme);
