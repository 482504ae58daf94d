import { expect, test } from "@playwright/test";
import { presetExperiment } from "../src/ui/state/experiments";
import { seriousFaults } from "./support/axe";
import { button, open, shownStep } from "./support/lab";

const dialog = (page) => page.getByRole("dialog");
const radio = (page, name) => page.getByRole("radio", { name });

/** The open dialog is free of serious faults, and needs no sideways scrolling, here and on a dark phone. */
async function expectSound(page) {
  for (const [colorScheme, width, height] of [
    ["dark", 390, 844],
    ["light", 1280, 720],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
    expect(await page.locator(".dialog-body").evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(
      0,
    );
  }
}

test("slow motion walks one update, and a token opens its own term", async ({ page }) => {
  const fonts = [];
  page.on("request", (request) => request.url().includes("KaTeX") && fonts.push(request.url()));
  await open(page, presetExperiment("template-collapse", { overrides: { "filter.enabled": true } }));
  expect(fonts).toEqual([]);
  await button(page, "Slow motion").click();
  const worked = page.getByRole("region", { name: "The sum, worked out" });
  for (const stage of ["Roll out.", "Score.", "Measure.", "Filter."]) {
    await expect(page.locator(".slowMotion_slowSay")).toContainText(stage);
    await expect(worked.locator(".katex").first()).toBeVisible();
    if (stage === "Filter.") await expect(worked).toContainText(/Threshold.*Running sum.*lower group number/);
    await button(page, "Next stage").click();
  }
  const [, advantage] = /A = (\d\.\d)/.exec(
    await radio(page, /A = \d/)
      .first()
      .textContent(),
  );
  const phrase = page.locator(".slowMotion_slowTurns .phrase").nth(2);
  await phrase.press("Enter");
  await expect(worked).toContainText(`“${(await phrase.textContent()).replace(/^\W/, "")}”, worked out`);
  await button(page, "Next stage").click();
  await expect(worked).toContainText(`A = ${advantage}`);
  await expect(worked).toContainText("pushes this token up");
  await expectSound(page);
  await radio(page, /dropped$/)
    .first()
    .click();
  await expect(worked).toContainText("no term in the loss");
  expect(fonts.length).toBeGreaterThan(0);
  expect(await shownStep(page)).toBe(0);
  await button(page, "Next update").click();
  await expect(dialog(page)).toContainText("Update 2 in slow motion");
});

test("the matching game scores the user beside chance and the policy", async ({ page }) => {
  await open(page);
  await button(page, "Guess").click();
  await page.locator(".games_matchCandidate").first().focus();
  let right = 0;
  for (let round = 1; round <= 8; round++) {
    await expect(dialog(page).locator("[data-verdict=true]")).toHaveCount(0);
    await page.keyboard.press("Enter");
    await expect(button(page, round < 8 ? "Next round" : "Play again")).toBeFocused();
    right += Number(
      (await page.locator(".games_matchCandidate").first().getAttribute("data-right")) === "true",
    );
    if (round < 8) await page.keyboard.press("Enter");
  }
  await expect(page.locator(".games_matchScores")).toHaveText(
    new RegExp(`^You${right} of 8The policy[5-8] of 8Chance2 of 8$`),
  );
  await expectSound(page);
  await page.setViewportSize({ width: 1024, height: 500 });
  await expect(page.locator(".games_matchScores")).toBeInViewport({ ratio: 1 });
});

test("an arrow key in the context view leaves a trained run alone", async ({ page }) => {
  await open(page);
  await page.keyboard.press("n");
  await button(page, "Context").click();
  await expect.poll(() => shownStep(page)).toBe(1);
  await radio(page, "Compact").press("ArrowRight", { delay: 100 });
  await expect(button(page, "Start again with this")).toBeVisible();
  expect(await shownStep(page)).toBe(1);
  await button(page, "Start again with this").click();
  await expect(page.getByRole("region", { name: "Attention" })).toBeVisible();
  expect(await shownStep(page)).toBe(0);
});

test("the user plays by key, by click and by typing, under the policy's rules", async ({ page }) => {
  await open(page);
  await button(page, "Try it").click();
  const log = page.getByRole("log", { name: "Your turns" });
  await button(page, "Up").click();
  await page.keyboard.press("ArrowDown");
  await expect(log).toContainText("Up || Down");
  await radio(page, "Type as an LLM").click();
  for (const reply of ["Left, please", "<think>Hm.</think><answer><img src=x> || up</answer>"]) {
    await page.getByLabel("Your reply").fill(reply);
    await button(page, "Send").click();
  }
  await expect(log).toContainText("No action was found.");
  await expect(log).toContainText("“<img src=x>” is not an action here.");
  await expect(dialog(page)).toContainText("Not solved. Your score is −0.20.");
  await button(page, "See the policy try").click();
  await expect(dialog(page).locator(".storyboard_storyboard")).toBeVisible();
  await expectSound(page);

  await page.getByRole("combobox", { name: "Environment to play" }).click();
  await page.getByRole("option", { name: /math/i }).click();
  await radio(page, "Click").click();
  const sum = await dialog(page).locator("svg.picture").getAttribute("aria-label");
  const [a, b, c] = sum.match(/\d+/g).map(Number);
  await page.getByLabel("Your answer").fill(` ${a * b + c} `);
  await page.keyboard.press("Enter");
  await expect(dialog(page)).toContainText("Solved. Your score is 1.00.");
});

for (const [preset, content, count] of [
  ["preference", ".inquest li", 6],
  ["echo-trap", ".failure_repetition li", 8],
]) {
  test(`the view of ${preset} shows a real episode`, async ({ page }) => {
    await open(page, presetExperiment(preset));
    await page.getByRole("button", { name: /^(Its belief|One group)$/ }).click();
    await expect(page.locator(content)).toHaveCount(count);
    await expectSound(page);
  });
}

test("the glossary finds RAGEN's terms, and the LLM page says what is staged", async ({ page }) => {
  await open(page);
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Glossary" }).click();
  await page.getByLabel("Find a term").fill("REASON-interaction");
  await expect(dialog(page).getByRole("term")).toHaveText(["StarPO"]);
  await expectSound(page);
  await button(page, "Close").click();
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: /LLM/ }).click();
  const { entropyCoef } = presetExperiment("template-collapse").config;
  await expect(page.getByRole("row", { name: /Entropy bonus/ })).toContainText(`${entropyCoef}0.001`);
  await expectSound(page);
});
