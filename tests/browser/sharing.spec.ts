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

test("markup in names stays text, through a link too", async ({ page, strangersPage }) => {
  const markup = "<img src=x><marquee>";
  const text = [
    `# ${markup}`,
    `nodes = [{ rack = "${markup}" }]`,
    `apps = [{ name = "${markup}", queue = "${markup}", user = "${markup}" }]`,
    `events = [{ at = "1m", kill-app = "${markup}" }]`,
  ].join("\n");
  await openScenario(page, text);
  await strangersPage.goto(await copyLink(page));
  await expect(strangersPage).toHaveTitle(`${markup} · Headroom`);
  await expect(box(strangersPage, `Maximum of ${markup}`)).toBeVisible();
  await expect(button(strangersPage, `Kill ${markup} 1:00`)).toBeVisible();
  await drop(strangersPage, { [markup]: "<not-hadoop/>" });
  await expect(importing(strangersPage)).toContainText(`${markup}This XML is none of the kinds`);
  await expect(strangersPage.locator("img, marquee")).toHaveCount(0);
});

test("every example in the menu plays", async ({ page }) => {
  test.setTimeout(15 * 60_000);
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
    // A question opens at rest on its answer, and a scenario with variants under Compare.
    if (name === "What operators ask" || title === "A reserved node blocks the rest") {
      await expect(page.locator(".why").first()).toBeVisible();
      continue;
    }
    if (name === "Reviews of the debates" || ["Tuning preemption", "An upgrade from 3.3 to 3.4"].includes(title)) {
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
