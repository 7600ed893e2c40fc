import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";
import {
  box,
  button,
  caption,
  chooseExample,
  copyLink,
  details,
  drop,
  group,
  importing,
  openMenu,
  openScenario,
  time,
  toml,
  visit,
  visitBlank,
} from "./page";
import { root } from "./programs";

test("a cluster built from the forms steps to a mark and a kill, and its link shows that moment", async ({
  page,
  strangersPage,
}) => {
  await visitBlank(page);
  await button(page, "One more in node group 1").click();
  await button(page, "Add a queue").click();
  await box(page, "Name").fill("urgent");
  await box(page, "User factor of default").fill("2");
  await button(page, /^app1 10/).click();
  await box(page, "Tasks").fill("60");
  await box(page, "Duration").fill("10m");
  await button(page, "Add an app").click();
  await page.getByRole("combobox", { name: "Queue" }).selectOption("urgent");
  await box(page, "Submitted at").fill("20");
  await button(page, "Eager").click();

  const cluster = page.getByRole("listbox", { name: "Cluster" });
  await expect(async () => {
    const before = await caption(page).innerText();
    await button(page, "Round").click();
    await expect(caption(page)).not.toHaveText(before, { useInnerText: true });
    expect(await cluster.getByRole("option", { name: /marked/ }).count()).toBeGreaterThan(0);
  }).toPass({ intervals: [0] });
  await button(page, "Kill").click();
  await cluster.getByRole("option", { name: /just killed/ }).click();
  await expect(details(page).getByRole("heading", { level: 2 })).toContainText("app1 #");

  const link = await copyLink(page);
  await expect(page).toHaveURL(link);
  await strangersPage.goto(link);
  for (const place of [caption, details]) {
    // Fixes stream in on both pages.
    await expect(async () => {
      expect(await place(strangersPage).textContent()).toBe(await place(page).textContent());
    }).toPass();
  }
  await expect(strangersPage.getByRole("option", { name: /just killed/, selected: true })).toBeVisible();
  await expect(button(strangersPage, "Play")).toBeVisible();
  expect(await toml(strangersPage)).toBe(await toml(page));
});

test("a reload comes back to the same moment", async ({ page }) => {
  await visit(page);
  await box(page, "Maximum of ml").fill("80");
  const before = await time(page).getAttribute("aria-valuenow");
  await button(page, "Round").click();
  await expect(time(page)).not.toHaveAttribute("aria-valuenow", `${before}`);
  await expect(page).toHaveURL(await copyLink(page));
  const words = await caption(page).textContent();
  await page.reload();
  await expect(caption(page)).toHaveText(`${words}`);
});

test("markup in names stays text, through a link too", async ({ page, strangersPage: reader }) => {
  const markup = "<img src=x><marquee>";
  const text = [
    `# ${markup}`,
    `nodes = [{ rack = "${markup}" }]`,
    `apps = [{ name = "${markup}", queue = "${markup}", user = "${markup}" }]`,
    `workloads = [{ name = "${markup}s", queue = "${markup}", jobs = 2 }]`,
    `variants = [{ name = "${markup}", set.nodes.0.count = 2 }]`,
    `events = [{ at = "1m", kill-app = "${markup}" }]`,
  ].join("\n");
  const expectText = async (place: Locator) => {
    await expect(place).toContainText(markup);
    await expect(reader.locator("img, marquee")).toHaveCount(0);
  };
  await openScenario(page, text);
  await reader.goto(await copyLink(page));
  await expect(reader).toHaveTitle(`${markup} · Headroom`);
  await expect(box(reader, `Maximum of ${markup}`)).toBeVisible();
  await expect(button(reader, `Kill ${markup} 1:00`)).toBeVisible();
  await reader.keyboard.press("ArrowRight");
  await expectText(caption(reader));
  await details(reader).getByRole("button", { name: markup, exact: true }).first().click();
  await expectText(details(reader).getByRole("heading", { level: 2 }));
  await button(reader, "Compare").click();
  await expectText(reader.getByRole("main"));
  await drop(reader, { [markup]: "<not-hadoop/>" });
  await expect(importing(reader)).toContainText(`${markup}This XML is none of the kinds`);
  await expectText(importing(reader));
});

test("every example in the menu plays", async ({ page }) => {
  test.setTimeout(15 * 60_000);
  const texts = ["web/examples", "tests/hadoop"].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".toml"))
      .map((name) => readFileSync(join(root, folder, name), "utf8")),
  );
  await page.goto("./");
  const menu = await openMenu(page);
  await expect(group(page, "Groups of examples")).toBeVisible();
  const examples: [string, string][] = [];
  for (const tab of await group(page, "Groups of examples").getByRole("button").all()) {
    await tab.click();
    const name = (await tab.textContent())?.replace(/\d+$/, "") ?? "";
    const titles = await menu.getByRole("list", { name }).locator("strong").allTextContents();
    examples.push(...titles.map((title): [string, string] => [name, title]));
  }
  expect(examples.length).toBeGreaterThan(50);
  await page.keyboard.press("Escape");
  for (const [name, title] of examples.reverse()) {
    await chooseExample(page, name, title);
    await expect(page).toHaveTitle(`${title} · Headroom`);
    // A recorded debate gets its title in the page's source, and simply plays.
    const text = texts.find((text) => text.startsWith(`# ${title}\n`)) ?? "";
    if (text.includes("\n# Opens at ")) {
      await expect(page.locator(".why").first()).toBeVisible();
      continue;
    }
    if (/^(\[\[variants\]\]|\[sweep\])/m.test(text)) {
      await expect(button(page, "Compare")).toHaveAttribute("aria-pressed", "true");
      await button(page, "Workbench").click();
      continue;
    }
    await expect(button(page, "Pause")).toBeVisible();
    await page.keyboard.press("End");
    await expect(button(page, "Play")).toBeVisible();
    await expect(time(page)).toHaveAttribute("aria-valuenow", /^[1-9]/);
  }
});
