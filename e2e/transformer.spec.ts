import { expect, test } from "@playwright/test";
import { presetExperiment } from "../src/ui/state/experiments";
import { seriousFaults } from "./support/axe";
import { button, open, playPast, ready } from "./support/lab";

const choose = async (page, picker, option) => {
  await page.getByRole("combobox", { name: picker }).click();
  await page.getByRole("option", { name: option }).click();
};
const tokens = (page, turn) =>
  page.getByRole("list", { name: `Tokens of turn ${turn}` }).getByRole("listitem");
const shares = async (page) =>
  (await page.locator(".context_tokenShare").allTextContents())
    .filter((text) => text.endsWith("%"))
    .map(parseFloat);

test("the transformer is fetched when it is chosen, trains, and outlasts a change of task", async ({
  page,
}) => {
  const fetched = [];
  page.on(
    "request",
    (request) => request.url().includes("transformer") && fetched.push(request.url().split("/").at(-1)),
  );
  await open(page);
  expect(fetched).toEqual([]);
  await choose(page, "Policy", /^Transformer/);
  await expect.poll(() => fetched).toContain("sokoban-v1-transformer.bin");
  await ready(page);
  await playPast(page, 2);
  await choose(page, "Environment", /^Bandit/);
  await expect.poll(() => fetched).toContain("bandit-v1-transformer.bin");
});

test("the page shows a turn's context, its mask, and where each phrase looked", async ({ page }) => {
  await open(page, presetExperiment("memory", { overrides: { groups: 4, "metrics.validationSize": 8 } }));
  await button(page, "Context").click();
  await expect(page.getByRole("heading", { name: "The exact context: 35 tokens" })).toBeVisible();
  const masks = (turn) => tokens(page, turn).locator(".context_tokenMask");
  const [read, written] = [Array(7).fill("mask 0"), Array(4).fill("mask 1")];
  await expect(masks(1)).toHaveText([...read, ...written, "mask 0"]);
  await expect(masks(3)).toHaveText([...read, ...written]);
  await expect(tokens(page, 1).first()).toContainText("entrance");

  // The second phrase of the third turn has 32 tokens before it, and the answer 34.
  expect(await shares(page)).toHaveLength(32);
  await page.getByRole("radiogroup", { name: "Phrase" }).getByRole("radio").last().click();
  const all = await shares(page);
  expect(all).toHaveLength(34);
  expect(Math.abs(all.reduce((a, b) => a + b) - 100)).toBeLessThan(6);
  await choose(page, "Head", "2");
  expect(await shares(page)).not.toEqual(all);
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  await page.getByRole("radio", { name: "Last 2 turns" }).click();
  await expect(page.getByRole("heading", { name: "The exact context: 23 tokens" })).toBeVisible();
  await expect(masks(2)).toHaveText(Array(12).fill("mask 0"));
  await page.getByRole("radio", { name: "Compact" }).click();
  await expect(page.getByRole("heading", { name: "The exact context: 11 tokens" })).toBeVisible();
  expect(await shares(page)).toEqual([]);
});

test("another size is warm-started with progress shown, once", async ({ page }) => {
  const size = { policy: "transformer", "transformer.width": 32, "transformer.warmStartSteps": 150 };
  const progress = page.getByText("These settings need a base policy of their own").first();
  const opened = open(page, presetExperiment("bandit-lock-in", { overrides: size }));
  await expect(progress).toBeVisible();
  await opened;
  await page.addInitScript(() =>
    new MutationObserver(
      () => (window.warmed ||= document.body?.textContent.includes("of their own")),
    ).observe(document, { childList: true, subtree: true }),
  );
  await page.reload();
  await ready(page);
  expect(await page.evaluate(() => window.warmed)).toBe(false);
});
