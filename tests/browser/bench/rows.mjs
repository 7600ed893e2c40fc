// What is measured. Each function gives rows of the table: what, the figure, and the goal.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { busyCluster, longTree } from "./inputs.mjs";

/**
 * @typedef {import("./tab.mjs").Tab} Tab
 * @typedef {object} Bench
 * @property {Awaited<ReturnType<typeof import("./host.mjs").host>>} site
 * @property {() => Promise<Tab>} open A new tab, in place of the last.
 * @property {() => Promise<Tab>} visit The same, once it has settled.
 * @property {string} [native]
 * @property {string} scenarios
 * @property {string} [trace]
 */

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
/** @param {number} value */
const whole = (value) => Math.round(value).toLocaleString("en");
/** @param {number} time */
const ms = (time) => (time < 2000 ? `${whole(time)} ms` : `${(time / 1000).toFixed(1)} s`);
/** @param {number[]} times */
const spread = (times) => `${ms(median(times))}, at most ${ms(Math.max(...times))}`;
/** @param {number} longest */
const task = (longest) => (longest ? `longest task ${ms(longest)}` : "no task over 50 ms");

/**
 * @template T
 * @param {number} count
 * @param {(turn: number) => T | Promise<T>} measure
 */
async function repeat(count, measure) {
  const results = [];
  for (let turn = 0; turn < count; turn++) results.push(await measure(turn));
  return results;
}

/** @param {Bench} bench */
export async function first({ site, open }) {
  Object.assign(site.line, { bitsPerSecond: 10e6, delayMs: 20 });
  let bytes = 0;
  const times = await repeat(5, async () => {
    const tab = await open();
    const time = await tab.inside(([bench]) => bench.firstPicture);
    const start = site.requests.findLastIndex(({ name }) => name === "index.html");
    const early = site.requests.slice(start).filter(({ name }) => !name.startsWith("parts/"));
    const last = early.findLastIndex(({ name }) => name.endsWith(".js"));
    bytes = early.slice(0, last + 1).reduce((sum, request) => sum + request.bytes, 0);
    return time;
  });
  Object.assign(site.line, { bitsPerSecond: Infinity, delayMs: 0 });
  return [["First picture, cold, at 10 Mbit/s", `${ms(median(times))}, ${whole(bytes / 1000)} kB`, "1 s, 700 kB"]];
}

/**
 * Types sizes for the first nodes, and gives the time from each to the new picture.
 * @param {Tab} tab
 * @param {number} count
 * @param {number} step in GB, enough to show in the cluster's total
 */
async function resize(tab, count, step) {
  const box = tab.page.getByRole("textbox", { name: "Memory in node group 1", exact: true });
  const before = Number(await box.inputValue());
  await box.focus();
  await tab.longestTask();
  return repeat(count, async (turn) => {
    await tab.page.waitForTimeout(400);
    await box.selectText();
    return tab.time("input", ".queue-scale .total", () =>
      tab.page.keyboard.insertText(`${before + step * (turn + 1)}`),
    );
  });
}

/** @param {Bench} bench */
export async function edit({ visit }) {
  const rows = [];
  for (const [what, text, goal] of /** @type {const} */ ([
    ["100 nodes", busyCluster(100), "50 ms"],
    ["584 queues", longTree(), ""],
  ])) {
    const tab = await visit();
    await tab.run("edited.toml", text);
    await tab.seek(0.5);
    await tab.settle();
    const times = await resize(tab, 11, 2);
    rows.push([`An edit to the new picture, on ${what}`, `${spread(times)}; ${task(await tab.longestTask())}`, goal]);
  }
  return rows;
}

/** @param {Bench} bench */
export async function why({ visit }) {
  const rows = [];
  for (const nodes of [100, 3000]) {
    const tab = await visit();
    await tab.run("asked.toml", busyCluster(nodes));
    await tab.seek(0.5);
    await tab.settle();
    const times = await repeat(7, async () => {
      const time = await tab.time("keydown", ".why:not(.aside)", () => tab.page.keyboard.press("w"));
      await tab.page.keyboard.press("Escape");
      await tab.page.locator(".why:not(.aside)").waitFor({ state: "detached" });
      return time;
    });
    rows.push([`Why a request waits, on ${whole(nodes)} nodes`, spread(times), ""]);
  }
  return rows;
}

/** @param {Bench} bench */
export async function play({ visit }) {
  const rows = [];
  for (const nodes of [10, 100, 1000, 10_000]) {
    const tab = await visit();
    await tab.run("played.toml", busyCluster(nodes));
    await tab.seek(0.5);
    await tab.settle();
    await tab.longestTask();
    const figure = `${whole(await tab.play(4))} frames a second; ${task(await tab.longestTask())}`;
    rows.push([`Playing on ${whole(nodes)} nodes`, figure, "60; none over 50 ms"]);
  }
  return rows;
}

/**
 * @param {string} program
 * @param {string[]} args
 */
function timeOf(program, ...args) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${program} failed: ${error ?? stderr}`);
  return performance.now() - start;
}

/** @param {Bench} bench */
export async function engine({ visit, native, scenarios }) {
  if (!native) return [];
  const rows = [];
  for (const name of readdirSync(scenarios).filter((name) => name.endsWith(".toml"))) {
    const path = join(scenarios, name);
    const outside = timeOf(native, "run", path);
    // A shorter run is mostly its process's start or its page's drawing. A longer one would take the whole benchmark's time.
    if (outside < 50 || outside > 2000) continue;
    const natively = median([outside, ...(await repeat(2, () => timeOf(native, "run", path)))]);
    const tab = await visit();
    const run = async () => {
      await tab.run("between.toml", 'duration = "1s"');
      return tab.run(name, readFileSync(path, "utf8"));
    };
    // The first fetches the fast engine, and the second has the browser optimise it.
    await repeat(2, run);
    await tab.settle();
    const busyTime = await tab.watchEngine();
    const runs = await repeat(3, async () => ({ drawn: await run(), busy: await busyTime() }));
    const [busy, drawn] = [median(runs.map((it) => it.busy)), median(runs.map((it) => it.drawn))];
    const figure = `${(busy / natively).toFixed(1)}×: ${ms(busy)} against ${ms(natively)}; read and drawn in ${ms(drawn)}`;
    rows.push([`\`${basename(name, ".toml")}\` against native`, figure, "2×"]);
  }
  return rows;
}

/** @param {Bench} bench */
export async function day({ visit, native, trace }) {
  if (!trace) return [];
  const tab = await visit();
  const { page } = tab;
  await tab.longestTask();
  await page.locator("input[type=file]").first().setInputFiles(trace);
  await page.getByRole("dialog", { name: "Import" }).getByRole("spinbutton").fill("3000");
  await page.keyboard.press("Enter");
  await page.getByText("The cluster has 3,000 nodes").waitFor();
  const computed = tab.inside(async ([bench]) => {
    const start = performance.now();
    return (await bench.until(() => bench.text(".run-status") === "" && bench.text(".tile"))) - start;
  });
  await page.getByRole("button", { name: "See the cluster" }).click();
  const rows = [["The day: from its import to its end", `${ms(await computed)}; ${task(await tab.longestTask())}`, ""]];
  await tab.settle();
  if (native) {
    const natively = timeOf(native, "run", "--nodes=3000", trace);
    rows.push(["The day against native", `${((await computed) / natively).toFixed(1)}×, of ${ms(natively)}`, "2×"]);
  }
  // Steps of the golden ratio spread evenly, and never land near the last.
  const seeks = await repeat(60, (turn) => tab.seek(0.01 + 0.98 * (((turn + 1) * 0.618034) % 1)));
  rows.push(["The day: a seek", spread(seeks), "100 ms"]);
  rows.push(["The day: the engine's memory", `${whole((await tab.engineMemory()) / 1e6)} MB`, "bounded"]);
  await tab.seek(0.001);
  const edits = await resize(tab, 3, 32);
  rows.push(["The day: an edit to the new picture", `${spread(edits)}; ${task(await tab.longestTask())}`, ""]);
  return rows;
}
