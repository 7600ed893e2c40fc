// What is installed: the npm package, `headroom open` and the schema.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { Ajv } from "ajv";
import sirv from "sirv";
import { parse } from "smol-toml";
import { file, thing } from "./page";
import { buildCommand, installPackage, root, run, runIn } from "./programs";

const OPENING = join(root, "web/examples/scattered-marks.toml");

let scratch: string;
let headroom: string;

test.beforeAll(() => {
  test.setTimeout(20 * 60_000);
  scratch = mkdtempSync(join(tmpdir(), "headroom-"));
  headroom = buildCommand();
  installPackage(scratch);
});

test.afterAll(() => rmSync(scratch, { recursive: true }));

async function listening(server = createServer()) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

test("a typed program steps, seeks, explains and compares, alike in Node and in a browser", async ({ page }) => {
  writeFileSync(join(scratch, "consumer.ts"), file("consumer.mts.txt"));
  const compiler = join(root, "tests/browser/node_modules/typescript/bin/tsc");
  runIn(scratch, "node", compiler, "--strict", "--module", "nodenext", "--target", "esnext", "consumer.ts");
  const text = readFileSync(OPENING, "utf8");
  const inNode = (await import(pathToFileURL(join(scratch, "consumer.js")).href)).tour(text);
  const log = run(headroom, "run", OPENING, "--log", "-").trim().split("\n");
  const firstKill = log.map((line) => JSON.parse(line)).find(({ event }) => event === "kill");
  expect(inNode).toEqual({
    first: expect.stringContaining("is submitted"),
    killedAt: firstKill.t,
    reserved: ["n2"],
    uncounted: 0,
    reason: "reservation",
    keptInOrder: true,
    goesOn: false,
    verdict: expect.stringMatching(/^B /),
  });

  const imports = { "headroom-yarn": "./node_modules/headroom-yarn/browser.js" };
  const script = 'import { tour } from "./consumer.js"; window.tour = tour;';
  const html = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module">${script}</script>`;
  writeFileSync(join(scratch, "index.html"), html);
  const { server, port } = await listening(createServer(sirv(scratch, { dev: true })));
  await page.goto(`http://127.0.0.1:${port}/`);
  await page.waitForFunction("window.tour");
  expect(await page.evaluate(`tour(${JSON.stringify(text)})`)).toEqual(inNode);
  server.close();
});

test("`headroom open` shows a file on its own page, and says so if the port is taken", async ({ page }) => {
  writeFileSync(join(scratch, "three.toml"), "[[nodes]]\ncount = 3");
  const { server, port } = await listening();
  const options = ["open", "three.toml", "--no-browser", `--port=${port}`];
  expect(() => runIn(scratch, headroom, ...options)).toThrow(/Cannot serve on port/);
  await once(server.close(), "close");

  const serving = spawn(headroom, options, { cwd: scratch });
  try {
    const address = `${await once(serving.stdout, "data")}`.trim();
    await page.goto(address);
    await expect(thing(page, /^(Node )?n3\b/)).toBeVisible();
    await expect(thing(page, /^(Node )?n4\b/)).toHaveCount(0);
    expect((await page.request.get(`http://127.0.0.1:${port}/open/0`)).status()).toBe(404);
  } finally {
    serving.kill();
  }
});

test("the schema admits every example and lesson, and catches a misspelt key", () => {
  const isValid = new Ajv({ strict: false }).compile(JSON.parse(run(headroom, "schema")));
  const faultsOf = (text: string) =>
    isValid(parse(text)) ? [] : (isValid.errors ?? []).map((error) => `${error.instancePath} ${error.message}`);
  const names = readdirSync(join(root, "web"), { recursive: true, encoding: "utf8" });
  const scenarios = names.filter((name) => /^(examples|lessons)\b.*\.toml$/.test(name));
  expect(scenarios.length).toBeGreaterThan(50);
  const faults = scenarios.flatMap((name) =>
    faultsOf(readFileSync(join(root, "web", name), "utf8")).map((fault) => `${name}: ${fault}`),
  );
  expect(faults).toEqual([]);
  expect(faultsOf('[[nodes]]\nmemroy = "8GB"')).toEqual(["/nodes/0 must NOT have additional properties"]);
  expect(faultsOf("[[apps]]\nam.vcores = -1")).toEqual(["/apps/0/am/vcores must be >= 0"]);
});
