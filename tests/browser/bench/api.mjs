// Times the npm package in Node, and prints a Markdown table. `cargo xtask bench` gives the arguments.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";

const RUNS = 5;
const WARM_UP_MS = 500;
const ASKED_AT = "20m";

const [packed = "", columnsAsJson = "[]"] = process.argv.slice(2);
const { Comparison, Run, Scenario, importFiles } = await import(pathToFileURL(join(packed, "node.js")).href);

/** @typedef {{ shape: string, file: string, app: string, configuration: string }} Column */

/** @param {Column} column */
function callsOn({ file, app, configuration }) {
  const text = readFileSync(file, "utf8");
  const files = [{ name: basename(configuration), text: readFileSync(configuration, "utf8") }];
  const scenario = new Scenario(text);
  /** @param {(run: any) => void} use */
  function onNewRun(use) {
    const run = new Run(scenario);
    run.seek(ASKED_AT);
    use(run);
    run.free();
  }
  return {
    "`new Scenario`": () => new Scenario(text).free(),
    "`summary`": () => scenario.summary(),
    "`log`": () => scenario.log(),
    "`findings`": () => scenario.findings(),
    "`exportAs` Perfetto": () => scenario.exportAs("perfetto"),
    "`why`, with its fixes": () => scenario.why(app, ASKED_AT),
    "`new Run`, `seek` and `snapshot`": () => onNewRun((run) => run.snapshot()),
    "`new Run`, `seek` and 100 of `step`": () => onNewRun((run) => Array.from({ length: 100 }, () => run.step())),
    "`new Run`, `seek` and 100 of `back`": () => onNewRun((run) => Array.from({ length: 100 }, () => run.back())),
    "`new Comparison` over 10 seeds": () => new Comparison(text, { seeds: 10 }).free(),
    "`importFiles` of XML with 10 leaves, or 10,000": () => importFiles(files),
  };
}

/** @param {() => unknown} call */
function medianTime(call) {
  // So that Node has optimised it.
  for (const until = performance.now() + WARM_UP_MS; performance.now() < until; ) call();
  const times = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    call();
    return performance.now() - started;
  });
  const median = times.sort((a, b) => a - b)[RUNS >> 1] ?? 0;
  return median < 1000 ? `${median.toFixed(median < 10 ? 1 : 0)} ms` : `${(median / 1000).toFixed(1)} s`;
}

/** @type {Column[]} */
const columns = JSON.parse(columnsAsJson);
const [first = [], ...others] = columns.map((column) => Object.entries(callsOn(column)));
console.log(`| In Node ${Number.parseInt(process.versions.node, 10)} | ${columns.map((it) => it.shape).join(" | ")} |`);
console.log(`|---|${"--:|".repeat(columns.length)}`);
for (const [row, [name]] of first.entries()) {
  const times = [first, ...others].flatMap((calls) => calls.slice(row, row + 1)).map(([, call]) => medianTime(call));
  console.log(`| ${name} | ${times.join(" | ")} |`);
}
