// Times the built page in Chromium, and prints a Markdown table. docs/speed.md has the method.
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { executablePath } from "../chromium.mjs";
import { host } from "./host.mjs";
import { day, edit, engine, first, play, why } from "./rows.mjs";
import { Tab } from "./tab.mjs";

const GROUPS = { first, edit, why, play, engine, day };
const USAGE = `Usage: node tests/browser/bench/main.mjs [OPTIONS] [${Object.keys(GROUPS).join("|")}]...

  --native PROGRAM    a release build of headroom, to compare with
  --scenarios FOLDER  what to compare on, instead of target/bench/shapes
  --trace FILE        a day of jobs, to run on 3,000 nodes
  --page FOLDER       the built page, instead of dist`;

/** @param {string} path */
const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    native: { type: "string" },
    scenarios: { type: "string", default: inRepository("target/bench/shapes") },
    trace: { type: "string" },
    page: { type: "string", default: inRepository("dist") },
    help: { type: "boolean" },
  },
});
if (values.help || positionals.some((name) => !(name in GROUPS))) {
  console.error(USAGE);
  process.exit(values.help ? 0 : 2);
}

const site = await host(values.page);
const browser = await chromium.launch({ executablePath });
async function open() {
  await Promise.all(browser.contexts().map((context) => context.close()));
  return Tab.open(browser, site.url);
}
async function visit() {
  const tab = await open();
  await tab.settle();
  return tab;
}
try {
  console.log(`| In Chromium ${Number.parseInt(browser.version(), 10)} | Measured | Goal |\n|---|---|---|`);
  for (const [name, measure] of Object.entries(GROUPS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    for (const row of await measure({ ...values, site, open, visit })) console.log(`| ${row.join(" | ")} |`);
  }
} finally {
  await browser.close();
  site.close();
}
