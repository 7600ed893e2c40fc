// The command line and the npm package, as a user gets them.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const runIn = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

export const run = (program: string, ...args: string[]) => runIn(root, program, ...args);

/** Gives the path of the `headroom` command. */
export function buildCommand(): string {
  const messages = run("cargo", "build", "--locked", "--message-format=json", "--bin=headroom").trim().split("\n");
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

/** Installs the package from its tarball into an empty folder, and gives the path of its files. */
export function installPackage(folder: string): string {
  run("cargo", "xtask", "package", "npm");
  const packed = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "npm");
  const tarball = readdirSync(packed).find((name) => name.endsWith(".tgz"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  runIn(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", join(packed, `${tarball}`));
  return join(folder, "node_modules/headroom-yarn");
}
