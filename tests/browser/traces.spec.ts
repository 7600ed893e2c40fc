import { inflateSync } from "node:zlib";
import { expect, expectAccessible, test } from "./fixtures";
import { box, button, cluster, copyLink, drop, editor, importing, notice, part, save, toml, visit } from "./page";

const scenarioOf = (link: string) => inflateSync(Buffer.from(link.split("#v1.")[1] ?? "", "base64url")).toString();

const jobs = "Job;Owner;Pool;Minutes;Tasks\nsecret-load;secret-ann;etl;1,5;40\nsecret-report;secret-bo;etl;2;4\n";

test("a table's columns can be corrected, and its names stay out of links until they are wanted", async ({ page }) => {
  await visit(page);
  await drop(page, { "jobs.csv": jobs });
  await expect(importing(page)).toContainText(/Nothing was opened.*1,5 · 2.*how long tasks run/);
  await page.getByLabel("Meaning of Minutes").selectOption("Task duration");
  await expect(page.getByLabel("Unit of Minutes")).toHaveValue("duration:s");
  await page.getByLabel("Unit of Minutes").selectOption("minutes");
  await expect(importing(page)).toContainText(/Imported jobs.csv.*Minutes as duration:min/);
  await expectAccessible(page);
  await button(page, "See the cluster").click();
  expect(await toml(page)).toMatch(/secret-load.*duration = "1m 30s"/s);

  await expect.poll(() => scenarioOf(page.url())).toContain('user = "u1"');
  expect(scenarioOf(page.url()) + scenarioOf(await copyLink(page))).not.toContain("secret");
  await page.reload();
  await expect(part(page, "Apps")).toContainText("secret-load");

  await button(page, "Share").click();
  await page.getByLabel("Keep the imported names").check();
  await expect.poll(() => scenarioOf(page.url())).toContain("secret-ann");
});

test("the report of a review has stand-ins too", async ({ page }) => {
  await visit(page);
  const app = '[[apps]]\nname = "secret"\ntasks = [{ count = 20, duration = "1m" }]\n';
  const variant = '[[variants]]\nname = "Fewer nodes"\nset.nodes.0.count = 1\n';
  await drop(page, { "review.toml": `imported-names = "replace"\n[[nodes]]\ncount = 4\n${app}${variant}` });
  await button(page, "Copy as Markdown").click();
  await expect(button(page, "Copied")).toBeVisible();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toContain("app1");
  expect(report + scenarioOf(report.match(/#v1\.[\w-]+/)?.[0] ?? "")).not.toContain("secret");
});

test("a day of jobs runs on 3,000 nodes, and can be stopped, edited and reloaded", async ({ page }) => {
  const job = (at: number) => `job${at}\t${4 * at + 4}\t4\t${((at * 7919) % 400) * 2 ** 28}\t${at % 3}\t0\n`;
  await visit(page);
  await drop(page, { "day.tsv": Array.from({ length: 20_000 }, (_, at) => job(at)).join("") });
  await expect(importing(page)).toContainText(/20,000 jobs/);
  await importing(page).getByRole("spinbutton").fill("3000");
  await page.keyboard.press("Enter");
  await expect(importing(page)).toContainText("The cluster has 3,000 nodes");
  await button(page, "See the cluster").click();
  await expect(cluster(page).getByRole("option", { name: /r75/ })).toBeAttached();
  await expect(page.getByRole("progressbar", { name: "Computing the run" })).toBeVisible();
  await button(page, "Cancel").click();
  await expect(page.locator(".run-status")).toContainText("Computing stopped");

  await page.getByLabel("Search 20,000 jobs").fill("job19999");
  await part(page, "Trace")
    .getByRole("button", { name: /job19999/ })
    .click();
  await button(page, "Edit it under Apps").click();
  await expect(part(page, "Apps")).toContainText("job19999");
  await expect(part(page, "Trace")).toContainText("19,999 jobs");
  await button(page, "TOML").click();
  await expect(editor(page)).toHaveValue(/… [\d,]+ more rows/);
  await editor(page).press("ControlOrMeta+Home");
  await page.keyboard.type("#");
  await expect.poll(() => scenarioOf(page.url())).toMatch(/## day.tsv.*app20000/s);
  await page.reload();
  await expect(part(page, "Trace")).toContainText("19,999 jobs");
});

test("a long scenario, which a worker loads, follows every key, mistake and undo", async ({ page }) => {
  await visit(page);
  await drop(page, { "long.toml": `[[nodes]]\ncount = 2\nmemory = "8GB"\n#${"x".repeat(40_000)}\n` });
  const [total, memory] = [page.locator(".queue-scale .total"), box(page, "Memory in node group 1")];
  await expect(total).toHaveText("16 GB");
  await memory.selectText();
  await page.keyboard.type("128");
  await expect(total).toHaveText("256 GB");
  await expect(memory).toHaveValue("128");
  await page.keyboard.type("?");
  await expect(memory).toHaveAttribute("aria-invalid", "true");
  await expect(total).toHaveText("256 GB");
  await button(page, "Undo").click();
  await expect(total).toHaveText("16 GB");
  await expect(memory).toHaveAttribute("aria-invalid", "false");
});

test("a scenario too big for a link is offered as a file", async ({ page }) => {
  await visit(page);
  const padding = `#${"x".repeat(4 << 20)}\n`;
  await drop(page, { "big.toml": `# Big\nimported-names = "replace"\n[[apps]]\nname = "secret"\n${padding}` });
  await expect(part(page, "Apps")).toContainText("secret");
  await button(page, "Copy link").click();
  await expect(notice(page)).toContainText("too big for a link");
  expect((await save(page, "Save a file to send")).bytes.toString()).toContain('name = "app1"');
});
