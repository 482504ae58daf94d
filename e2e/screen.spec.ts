import { expect, test } from "@playwright/test";
import { ENVIRONMENTS } from "../envs/registry";
import {
  arms,
  button,
  open,
  passes,
  pause,
  playPast,
  ready,
  rewind,
  setSpeed,
  shownStep,
  SMALL,
} from "./support/lab";

/** What a chart reads out at the cursor, one number for each arm. */
async function readout(page, metric) {
  const texts = await page
    .getByRole("figure", { name: metric, exact: true })
    .getByRole("definition")
    .allTextContents();
  return texts.map(parseFloat);
}

async function pick(page, picker, name) {
  await page.getByRole("combobox", { name: picker, exact: true }).click();
  await page.getByRole("option", { name, exact: true }).click();
}

/** Plays past `near` and steps on to `step`, so that a switch is flipped at the same step on any machine. */
async function stopAt(page, step, near) {
  for (let at = await playPast(page, near); at < step; at = await shownStep(page)) {
    await page.keyboard.press("n");
    await passes(page, at + 1);
  }
}

const filter = (page) => page.getByRole("switch", { name: "Filter", exact: true });
const episodes = (scope) => scope.getByRole("article");

test("MI falls while entropy holds, comes back with the filter, and falls again without it", async ({
  page,
}) => {
  test.slow();
  await page.goto("./");
  await expect(episodes(page).first().getByRole("img", { name: "true:" }).first()).toBeVisible();
  const [[mi], [entropy]] = [await readout(page, "Mutual information"), await readout(page, "Entropy")];

  await stopAt(page, 30, 20);
  const [collapsed] = await readout(page, "Mutual information");
  expect(collapsed).toBeLessThan(0.65 * mi);
  expect((await readout(page, "Entropy"))[0]).toBeGreaterThan(entropy);

  await filter(page).click();
  await expect(arms(page)).toHaveText(["No filter", "Filter"]);
  await setSpeed(page, "Flat out");
  await stopAt(page, 150, 120);
  const [control, rescued] = await readout(page, "Mutual information");
  expect(rescued).toBeGreaterThan(0.75 * mi);
  expect(control).toBeLessThan(0.3 * mi);
  const success = await readout(page, "Success");
  expect(success[1]).toBeGreaterThan(success[0] + 15);
  await expect(page.getByText(/^\d of 32 kept$|^1\d of 32 kept$/)).toBeVisible();

  await arms(page).first().click();
  await expect(page.getByRole("img", { name: /^Map/ })).toHaveAccessibleName(
    /No filter: Template collapse\. Filter: Healthy/,
  );
  await button(page, "Diagnosis: Template collapse").click();
  await expect(page.getByRole("dialog")).toContainText("Mutual information");
  await page.keyboard.press("Escape");

  await arms(page).last().click();
  await filter(page).click();
  await expect(filter(page)).not.toBeChecked();
  await expect(arms(page)).toHaveCount(2);
  for (const step of [200, 250, 300, 350, 400]) await playPast(page, step);
  await expect(page.getByText("32 of 32 kept")).toBeVisible();
  expect((await readout(page, "Mutual information"))[1]).toBeLessThan(0.85 * rescued);
});

test("the pickers load the settings that suit them, and every environment plays", async ({ page }) => {
  await open(page);
  await pick(page, "Algorithm", "PPO");
  await expect(page.getByRole("combobox", { name: "Experiment" })).toContainText("under PPO");
  await expect(page.getByRole("region", { name: "Messages" })).toContainText(/Entropy bonus: [\d.]+ \(was/);
  await pick(page, "Algorithm", "GRPO");
  for (const { title, noun } of Object.values(ENVIRONMENTS).toReversed()) {
    await pick(page, "Environment", title);
    await expect(page.getByRole("heading", { name: `Which ${noun} was that?` })).toBeVisible();
    await expect(episodes(page).first()).toBeVisible();
    await button(page, "One step").click();
    await passes(page, 1);
  }
  await pick(page, "Experiment", "Echo trap");
  await expect(page.getByRole("figure", { name: "Identical groups" })).toBeVisible();
  await expect(page.getByRole("switch", { name: "KL anchor" })).not.toBeChecked();
});

test("sliders and typed settings change only the selected arm, and a bad value says why", async ({
  page,
}) => {
  await open(page);
  await playPast(page, 3);
  await button(page, "Fork here").click();
  await page.getByRole("slider", { name: "Out of reach" }).press("Home");

  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "All settings" }).click();
  await page.getByRole("searchbox").fill("ENTROPY_coeff");
  const bonus = page.getByRole("textbox", { name: "Entropy bonus" });
  await bonus.fill("7");
  await bonus.press("Enter");
  await expect(page.getByRole("alert")).toContainText("must be a number from 0 to 1");
  await bonus.fill("lots");
  await button(page, "Close").click();
  await expect(page.getByRole("alert")).toContainText("close again to keep");
  await bonus.fill(" 0.004 ");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("slider", { name: "Entropy bonus" })).toHaveAttribute("aria-valuenow", "0.004");

  await button(page, "Compare").click();
  const values = (name) => page.getByRole("row", { name }).getByRole("cell");
  await expect(values(/^Out of reach/)).toHaveText([String(SMALL.config.outOfReach), "0"]);
  await expect(values(/^Entropy bonus/)).toHaveText([String(SMALL.config.entropyCoef), "0.004"]);
});

test("a phrase opens its alternatives, and a painted board or a typed sum gets an answer", async ({
  page,
}) => {
  await open(page);
  await episodes(page)
    .first()
    .getByRole("button", { name: /^(true|false|generic):/ })
    .first()
    .click();
  await page.getByRole("button", { name: /^Show all/ }).click();
  const chances = await page.getByRole("dialog").getByRole("listitem").allTextContents();
  expect(
    chances.reduce((sum, text) => sum + Number(/([\d.]+)%$/.exec(text.replace(/\D+/, " "))[1]), 0),
  ).toBeCloseTo(100, -1);
  await page.keyboard.press("Escape");

  await button(page, "Edit the board").click();
  const dialog = page.getByRole("dialog");
  const text = dialog.getByRole("textbox");
  await text.fill("######\n#p___#\n#_x__#\n#__o_#\n#____#\n######");
  await dialog.getByRole("radio", { name: "player", exact: true }).click();
  await button(page, "Row 5, column 5: floor").click();
  await expect(text).toHaveValue("######\n#____#\n#_X__#\n#__O_#\n#___P#\n######");
  await expect(episodes(dialog).getByRole("button", { name: /^Enlarge.*#___P# ######/ })).toBeVisible();
  await button(page, "Row 3, column 3: box").click();
  await expect(dialog.getByRole("alert")).toContainText("exactly one box");
  await button(page, "Close").click();
  await button(page, "Edit the board").dblclick();
  await expect(text).toHaveValue("######\n#____#\n#_X__#\n#__O_#\n#___P#\n######");
  const turn = (name) => dialog.getByRole("radiogroup", { name: "Turn" }).getByRole("radio", { name });
  await turn("2").click();
  await dialog.getByRole("button", { name: /^Row 2, column 5/ }).click();
  await expect(turn("1")).toBeChecked();
  await button(page, "Close").click();

  await pick(page, "Environment", "Math");
  await button(page, "Edit the sum").click();
  await text.fill("7 * 8 + 3");
  await expect(episodes(dialog).getByRole("button", { name: /^Enlarge.*7 × 8 \+ 3/ })).toBeVisible();
});

test("the keyboard alone plays, steps, flips, rewinds, opens a cell and presents", async ({ page }) => {
  await open(page);
  const press = (key) => page.keyboard.press(key);
  await press("Tab");
  await press("Enter");
  await expect(button(page, "Play")).toBeFocused();
  await press("n");
  await passes(page, 1);
  await press("Space");
  await passes(page, 4);
  await press("k");
  await expect(button(page, "Play")).toBeVisible();
  await press("f");
  await expect(filter(page)).toBeChecked();
  await press("1");
  await expect(filter(page)).not.toBeChecked();
  const step = await shownStep(page);
  await press("ArrowLeft");
  await expect.poll(() => shownStep(page)).toBe(step - 1);

  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await page.getByRole("button", { name: /^No filter: reasoning for board 1 against/ }).press("ArrowDown");
  await press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Written for board 2");
  await press("Escape");

  await page.getByRole("combobox", { name: "Environment" }).press("f");
  await expect(filter(page)).toBeChecked();
  await expect(page.getByRole("combobox", { name: "Environment" })).toContainText("Sokoban");
  await press("f");

  await button(page, "Compare").press("Enter");
  await page.getByRole("textbox", { name: "Name of arm 1" }).pressSequentially("fkp");
  await press("Escape");
  await expect(button(page, "Compare")).toBeFocused();
  await expect(filter(page)).not.toBeChecked();

  await press("p");
  await expect(page.getByRole("img", { name: "QR code of the link" })).toBeVisible();
  await press("Space");
  await passes(page, step + 2);
  await pause(page);
  await press("Escape");
  await ready(page);
  await expect(button(page, "Present")).toBeVisible();
});

test("a double click counts once, Space plays after a click, and a change in the past keeps the focus", async ({
  page,
}) => {
  await open(page);
  await filter(page).dblclick();
  await page.keyboard.press("Space");
  await passes(page, 4);
  await pause(page);
  await expect(filter(page)).toBeChecked();

  await rewind(page, 2);
  const slider = page.getByRole("slider", { name: "Out of reach" });
  await slider.press("ArrowLeft");
  await expect(arms(page)).toHaveCount(3);
  await expect(slider).toBeFocused();

  await button(page, "Compare").click();
  await expect(page.getByRole("row", { name: /^Mutual information/ })).toContainText("at step 0");
  await page.getByRole("region", { name: "Messages" }).getByLabel("Dismiss").first().click();
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("controls that a link locks answer neither to a click nor to a key", async ({ page }) => {
  await open(page, { ...SMALL, locked: ["task", "remedy", "causes", "arms"] });
  await expect(filter(page)).toBeDisabled();
  await expect(button(page, "Fork here")).toBeDisabled();
  await expect(page.getByRole("combobox", { name: "Environment" })).toBeDisabled();
  for (const key of ["f", "b", "s"]) await page.keyboard.press(key);
  await expect(page.getByRole("textbox", { name: "Out of reach" })).toBeDisabled();
  await expect(page.getByRole("textbox", { name: "Step cost" })).toBeEnabled();
  await page.keyboard.press("Escape");
  await expect(arms(page)).toHaveCount(1);
});

test("a dialog that cannot be fetched says so, and the run goes on", async ({ page }) => {
  await open(page);
  await page.route(/MechanismDialog/, (route) => route.abort());
  await button(page, "Mechanism").click();
  await expect(page.getByRole("alert")).toContainText("could not be shown");
  await playPast(page, 2);
});
