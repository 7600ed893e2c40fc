import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import sirv from "sirv";
import { test as base, expect } from "./fixtures";
import { button, caption, chooseExample, details, drop, file, importing, visit } from "./page";

const dist = new URL("../../dist/", import.meta.url);
const built = (name: string) => readFileSync(new URL(name, dist), "utf8");
const digest = (text: string) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

interface Host {
  address: string;
  isDown: boolean;
  /** Served in place of the built files. */
  replaced: Record<string, string>;
}

const test = base.extend<{ host: Host }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host: Host = { address: "", isDown: false, replaced: {} };
    // As on GitHub Pages, the browser may keep a file for ten minutes without asking.
    const files = sirv(fileURLToPath(dist), { maxAge: 600, etag: true });
    const server = createServer((request, response) => {
      request.url = request.url?.replace("/deep/path", "");
      const replaced = host.replaced[`${request.url}`];
      if (host.isDown) request.socket.destroy();
      else if (replaced) response.writeHead(200, { "content-type": "text/javascript" }).end(replaced);
      else files(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    host.address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/deep/path/`;
    await use(host);
    server.close();
  },
  baseURL: ({ host }, use) => use(host.address),
});
test.use({ serviceWorkers: "allow" });

async function visitAndKeep(page: Page) {
  await visit(page);
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
}

test("after one visit, the page and the parts that it never asked for work without a network", async ({
  page,
  host,
}) => {
  await visitAndKeep(page);
  host.isDown = true;
  await page.goto("index.html?from=bookmark");
  await expect(caption(page)).toContainText("n9 heartbeats");
  await chooseExample(page, "Who is preempted", "Inside a queue, by user");
  await expect(details(page)).toContainText("preemption kills 7 containers");
  await drop(page, { "capacity-scheduler.xml": file("capacity-scheduler.xml") });
  await expect(importing(page)).toContainText("Imported capacity-scheduler.xml");
});

test("a new release shows at the next visit, and replaces the copy once it is whole", async ({ page, host }) => {
  const release = () => page.evaluate(() => document.documentElement.dataset.release ?? "first");
  const kept = () => page.evaluate(() => caches.keys());
  const install = () =>
    page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const worker = registration.installing ?? registration.waiting ?? registration.active;
      while (worker && worker.state !== "activated" && worker.state !== "redundant") {
        await new Promise((done) => worker.addEventListener("statechange", done, { once: true }));
      }
    });
  const reload = async (isDown: boolean) => {
    host.isDown = isDown;
    await page.reload();
    await expect(button(page, "Share")).toBeVisible();
    host.isDown = false;
  };
  await visitAndKeep(page);
  const boot = `document.documentElement.dataset.release = "second";\n${built("boot.js")}`;
  const script = built("offline.js")
    .replace(digest(built("boot.js")), digest(boot))
    .replace(/"name":"[^"]+"/, '"name":"second"');

  host.replaced = { "/offline.js": script };
  await install();
  await reload(true);
  expect(await release()).toBe("first");

  host.replaced = { "/offline.js": script, "/boot.js": boot };
  await reload(false);
  expect(await release()).toBe("second");
  await install();
  await expect.poll(kept).toEqual([`headroom ${host.address} second`]);
  await reload(true);
  expect(await release()).toBe("second");
});
