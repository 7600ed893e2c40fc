// The JavaScript API, in Node, against the native command line.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { buildCommand, installPackage, root, run } from "./programs";

interface Scenario {
  log(): string;
  summary(): Record<string, number>;
  why(subject: string, at?: number): Record<string, unknown>;
  findings(): { kind: string }[];
  exportAs(format: string): string;
  fork(at: string, act: object): Scenario;
  ghost(): Scenario | undefined;
  text(): string;
  free(): void;
}

interface NamedText {
  name: string;
  text: string;
}

interface Api {
  importFiles(files: NamedText[]): { scenario: string | null; problems: { line: number | null }[] };
  exportSettings(scenario: string, originals: NamedText[], form: string): { files: NamedText[] };
  Comparison: new (
    text: string,
    options?: { a?: string; b?: string; seeds?: number },
  ) => { summary(): { verdict: string }; markdown(base: string): string; csv(): string };
  expand(text: string, seed?: number): string;
  Scenario: new (text: string) => Scenario;
}

function* files(folder: string, ending: string) {
  const path = join(root, "tests/hadoop", folder);
  for (const name of readdirSync(path).filter((name) => name.endsWith(ending))) {
    yield { name, bytes: readFileSync(join(path, name)) };
  }
}

function* scenarios(): Generator<{ name: string; scenario: string }> {
  for (const { name, bytes } of files("debates", ".toml")) yield { name, scenario: bytes.toString() };
  for (const { bytes } of files("recordings", ".jsonl.gz")) {
    for (const line of gunzipSync(bytes).toString().trim().split("\n")) yield JSON.parse(line);
  }
}

let scratch: string;
let headroom: string;
let api: Api;

test.beforeAll(async () => {
  test.setTimeout(20 * 60_000);
  scratch = mkdtempSync(join(tmpdir(), "headroom-"));
  headroom = buildCommand();
  api = await import(pathToFileURL(join(installPackage(scratch), "node.js")).href);
});

test.afterAll(() => rmSync(scratch, { recursive: true }));

function natively(scenario: string, ...options: string[]) {
  const path = join(scratch, "scenario.toml");
  writeFileSync(path, scenario);
  return run(headroom, "run", path, ...options);
}

test("wasm and native logs are equal, byte for byte", () => {
  test.setTimeout(10 * 60_000);
  const all = [...scenarios()];
  expect(all.length).toBeGreaterThan(200);
  const differing = all.filter(({ scenario }) => {
    const loaded = new api.Scenario(scenario);
    const log = loaded.log();
    loaded.free();
    return log !== natively(scenario, "--log", "-");
  });
  expect(differing.map(({ name }) => name)).toEqual([]);
});

test("the summary is the command line's", () => {
  const scenario = readFileSync(join(root, "web/examples/scattered-marks.toml"), "utf8");
  const summary = new api.Scenario(scenario).summary();
  expect(summary.kills).toBe(11);
  expect(JSON.parse(natively(scenario, "--json"))).toMatchObject(summary);
});

test("an answer and its fixes are the command line's", () => {
  const path = join(root, "web/examples/scattered-marks.toml");
  const answer = new api.Scenario(readFileSync(path, "utf8")).why("train#3", 126_800);
  expect(answer.reason).toBe("reservation");
  expect(JSON.parse(run(headroom, "why", path, "train#3", "--at=2:06.8", "--json"))).toMatchObject(answer);
});

test("a mistake is thrown with its line", () => {
  expect(() => new api.Scenario('[[nodes]]\nmemroy = "8GB"')).toThrow(/^line 2: .*Did you mean `memory`\?$/);
});

test("a run that would never end is thrown", () => {
  const endless = new api.Scenario(readFileSync(join(root, "crates/cli/tests/endless.toml"), "utf8"));
  expect(() => endless.summary()).toThrow(/would never end/);
  expect(() => endless.why("picky", 60_000)).toThrow(/would never end/);
});

test("an import and an export are the command line's", () => {
  const name = "crates/import/tests/files/capacity-scheduler.xml";
  const text = readFileSync(join(root, name), "utf8");
  const scenario = api.importFiles([{ name, text }]).scenario ?? "";
  expect(scenario).toBe(run(headroom, "import", name));
  const changed = scenario.replace("maximum-capacity = 50", "maximum-capacity = 60");
  const [patch] = api.exportSettings(changed, [{ name, text }], "patch").files;
  expect(patch?.text).toBe(run(headroom, "export", name, "--as=patch", "--set=queues.root.dev.maximum-capacity=60"));
  expect(api.importFiles([{ name, text: "<configuration>" }])).toMatchObject({
    scenario: null,
    problems: [{ line: 1 }],
  });
});

test("findings, exports and forks are the command line's", () => {
  const path = "tests/hadoop/debates/4108-stale-mark.toml";
  const text = readFileSync(join(root, path), "utf8");
  const scenario = new api.Scenario(text);
  expect(scenario.findings().map(({ kind }) => kind)).toEqual(["stale-marks"]);
  expect(scenario.findings()).toEqual(JSON.parse(natively(text, "--json")).findings);
  for (const format of ["csv", "perfetto"]) expect(scenario.exportAs(format)).toBe(natively(text, `--${format}`, "-"));

  const forked = scenario.fork("30s", { set: ["policy.revoke=true"] });
  expect(forked.text()).toBe(run(headroom, "fork", path, "--at=30s", "--change=policy.revoke=true"));
  expect([forked.findings(), forked.ghost()?.log(), scenario.ghost()]).toEqual([[], scenario.log(), undefined]);
  expect(scenario.fork("30s", { submit: { name: "late", count: 2 } }).log()).toContain('"app":"late"');
  expect(() => scenario.fork("30s", { "kill-app": "nobody" })).toThrow(/no app/);
});

test("a review and a drawn workload are the command line's, to the last digit", () => {
  const path = join(scratch, "review.toml");
  const scenario = `duration = "5m"
workloads = [{ preset = "mixed", queue = ["a", "b"], daily-swing = 0.5, load = 3 }]
queues = { "root.a" = { capacity = 50, user-limit-factor = 2 }, "root.b".capacity = 50 }
variants = [{ name = "Preempt", set.preemption.enabled = true }]`;
  writeFileSync(path, scenario);
  expect(api.expand(scenario, 9)).toBe(run(headroom, "expand", path, "--seed=9"));
  const review = new api.Comparison(scenario, { seeds: 6 });
  const compared = (...options: string[]) => run(headroom, "compare", path, "--seeds=6", ...options);
  expect(review.csv()).toBe(compared("--report=csv"));
  expect(review.markdown("page")).toBe(compared("--report=markdown", "--base=page"));
  expect(JSON.parse(compared("--json"))).toMatchObject(review.summary());
});

test("each verdict on a debate's page is what its review gives", () => {
  test.setTimeout(10 * 60_000);
  for (const debate of ["4108", "3510", "4287", "6706"]) {
    const scenario = readFileSync(join(root, `web/examples/reviews/${debate}.toml`), "utf8");
    const documented = readFileSync(join(root, `docs/debates/yarn-${debate}.md`), "utf8");
    const rows = [...documented.matchAll(/^\| ([^|]+) \| ([^|]+) \| ((?:B |There is |No difference)[^|]+) \|$/gm)];
    expect(rows.length).toBeGreaterThan(0);
    for (const [, a, b, verdict] of rows)
      expect(new api.Comparison(scenario, { a, b }).summary().verdict).toBe(verdict);
  }
});
