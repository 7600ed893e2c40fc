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

export async function expectAccessible(page: Page) {
  // The other mode opens a second page each time, for the sake of cross-origin frames. This page has none.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}
