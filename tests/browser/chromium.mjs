// Finds the browser for the tests. Run as a program, it fails if there is none.
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import which from "which";

const candidates = [
  process.env.CHROMIUM,
  which.sync("google-chrome", { nothrow: true }),
  which.sync("chromium", { nothrow: true }),
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  chromium.executablePath(),
];

export const executablePath = candidates.find((path) => path && existsSync(path)) ?? undefined;

if (!executablePath) throw new Error("No Chromium was found. Install it, or set CHROMIUM to the program's path.");
