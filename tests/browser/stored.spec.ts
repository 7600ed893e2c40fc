// What users stored in format 1. The page did not make these strings, and they must never change.
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { arrive, button, details, file, openMenu, openScenario, part, time, toml, visit } from "./page";

const scenario = file("format-1.toml");

async function expectWhole(page: Page) {
  await expect(page).toHaveTitle("Kept since format 1 · Headroom");
  await expect(part(page, "Nodes")).toContainText("3, with 24 GB");
  await expect(page.locator(".inputs .validity")).toHaveText("Valid");
  await expect(details(page)).toContainText("preemption kills 2 containers");
  expect(await toml(page)).toBe(scenario);
}

test("a link opens at its moment and selection", async ({ page }) => {
  await page.goto(`./${file("format-1.link").trim()}`);
  await expect(time(page)).toHaveAttribute("aria-valuenow", "20000");
  await expect(details(page).getByRole("heading", { level: 2 })).toHaveText("late");
  await button(page, "Deselect").click();
  await expectWhole(page);
});

test("a scenario file opens", async ({ page }) => {
  await openScenario(page, scenario);
  await expectWhole(page);
});

test("a draft opens", async ({ page }) => {
  await visit(page);
  await page.evaluate(async (text) => {
    const opening = indexedDB.open("headroom", 1);
    await new Promise((done) => opening.addEventListener("success", done));
    const writing = opening.result.transaction("drafts", "readwrite");
    writing.objectStore("drafts").put({ id: "1-1", saved: 1, text, last_good: text, originals: [] });
    await new Promise((done) => writing.addEventListener("complete", done));
  }, scenario);
  await (await openMenu(page)).getByRole("button", { name: /^Kept since format 1/ }).click();
  await expectWhole(page);
});

test("progress in the lessons is taken up", async ({ page }) => {
  await page.addInitScript(() => {
    localStorage.setItem("headroom.lesson.Containers and heartbeats", "15 4 0");
    localStorage.setItem("headroom.lesson.Guarantees and borrowing", "3 4 0");
    localStorage.setItem("headroom.lesson.Stuck in ACCEPTED", "1 1 80");
  });
  await arrive(page);
  await button(page, "Lessons").click();
  await expect(page.locator(".card .state:not(:empty)")).toHaveText(["Done", "Begun", "80 points"]);
  await button(page, "Continue: Guarantees and borrowing").click();
  await expect(page.getByRole("group", { name: /^Step 3 of/ })).toBeVisible();
});
