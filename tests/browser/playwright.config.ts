import { defineConfig } from "@playwright/test";
import { executablePath } from "./chromium.mjs";

export default defineConfig({
  globalSetup: "./serve.ts",
  forbidOnly: true,
  // A test that passes only on its second try is listed as flaky.
  retries: 1,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: process.env.HEADROOM_URL,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // It would hide requests from the tests that watch or break them. offline.spec.ts lets it run.
    serviceWorkers: "block",
    launchOptions: { executablePath },
  },
});
