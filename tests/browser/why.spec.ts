import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./fixtures";
import { button, chooseExample, details, thing, toml, visit } from "./page";

const questions = new URL("../../web/examples/questions/", import.meta.url);
const answers = new URL("../../crates/analysis/tests/answers/", import.meta.url);
const ask = (page: Page, title: string) => chooseExample(page, "What operators ask", title);
const fixes = (page: Page) => details(page).getByRole("region", { name: "Fixes" });

test("each of the operators' questions opens on the answer that is on record", async ({ page }) => {
  test.slow();
  await visit(page);
  for (const name of readdirSync(questions)) {
    const title = readFileSync(new URL(name, questions), "utf8").split("\n")[0]?.slice(2) ?? "";
    const [, answer] = readFileSync(new URL(name.replace("toml", "txt"), answers), "utf8").split("\n");
    await ask(page, title);
    await expect(details(page).locator(".headline")).toHaveText(answer ?? "");
  }
});

test("the opening reservation is explained, and one key applies the proven fix", async ({ page }) => {
  await visit(page);
  await expect(details(page)).toContainText(
    "Its reservation on n2 is 3 GB short, and preemption has marked nothing there.",
  );
  await expect(details(page)).toContainText("select_based_on_reserved_containers = false");
  await expect(fixes(page).getByRole("group").first()).toContainText("Select victims where a reservation waits");
  await expect(fixes(page).getByRole("progressbar")).toBeHidden({ timeout: 60_000 });
  await expect(details(page)).toContainText("Ruled out");
  await expectAccessible(page);
  await page.keyboard.press("f");
  await expect(button(page, "Undo")).toBeEnabled();
  expect(await toml(page)).toMatch(/select_based_on_reserved_containers = true.*\[ghost/s);
});

test("a fix that is applied ends the wait", async ({ page }) => {
  await visit(page);
  await ask(page, "My app sits in ACCEPTED");
  await fixes(page).getByRole("button", { name: "Set to 0.15 and rerun" }).click();
  await expect(details(page).locator(".headline")).toContainText("asks for no more");
});

test("a victim has its round, its place in line, and ideal shares that fill step by step", async ({ page }) => {
  await visit(page);
  await thing(page, /index #23/).click();
  await expect(details(page)).toContainText("batch was 26 GB over its ideal share");
  await expect(details(page).getByRole("row", { name: /index #23/ })).toContainText("6 of 8 GB");
  await details(page).getByText("How the ideal shares fill").click();
  await expect(details(page).locator(".step")).toContainText("Each queue starts with what it uses");
  await button(page, "Fill further").click();
  await expect(details(page).locator(".step")).toContainText("ml takes");
  await expectAccessible(page);
});

test("a node shows its last heartbeat, check by check", async ({ page }) => {
  await visit(page);
  await thing(page, /^n9/).click();
  await expect(details(page)).toContainText("n9 gave 6 GB to train, killing 2 containers for it");
  await expect(details(page).getByRole("row", { name: /it fits after 2 kills/ })).toBeVisible();
});
