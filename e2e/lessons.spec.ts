import { expect, test } from "@playwright/test";
import { DOUBLE_CLICK_MS } from "../src/ui/kit/doubleClicks";
import { seriousFaults } from "./support/axe";
import { arms, button, open, passes, setSpeed, SMALL } from "./support/lab";

const bar = (page) => page.locator(".lessons_bar");
const finding = (page) => page.getByTestId("finding");
const dialog = (page) => page.getByRole("dialog");
const onward = (page) => bar(page).locator("[data-variant=primary]");
const overflow = (page) =>
  page.locator("html").evaluate((html) => [html.scrollWidth - innerWidth, html.scrollHeight - innerHeight]);

/** The browser's saved runs, as text. A reload in the same instant as a keystroke would outrun the save. */
function savedRuns(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("collapse-lab"));
    const runs = await done(database.transaction("runs").objectStore("runs").getAll());
    database.close();
    return JSON.stringify(runs);
  });
}

/** Waits for the moment, which real training must bear out. */
async function shows(page, headline) {
  await expect(finding(page)).toBeVisible({ timeout: 150_000 });
  await expect(finding(page)).toContainText(headline);
  await expect(finding(page)).toHaveAttribute("data-expected", "true");
}

async function start(page, number) {
  await page.goto("./");
  await setSpeed(page, "Flat out");
  await button(page, "Lessons").click();
  await page.getByRole("menuitem", { name: new RegExp(`^${number}\\. `) }).click();
}

/** Each move is a button of the strip, and the headline that must follow it, if any. */
async function walk(page, ...moves) {
  for (const [name, headline] of moves) {
    await button(bar(page), name).click();
    if (headline) await shows(page, headline);
    expect(await overflow(page)).toEqual([0, 0]);
  }
}

async function finish(page) {
  await walk(page, ["Next"]);
  await page.getByLabel("Your answer").fill("Because.");
  await walk(page, ["Next"]);
  await expect(button(page, "Your report")).toBeVisible();
}

/** Closes the dialog once it holds `content`, and is free of serious faults. */
async function inspect(page, content) {
  await expect(dialog(page)).toContainText(content);
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
  await button(page, "Close").click();
}

test("1: three clicks reach collapse and rescue, and the work survives a reload and prints", async ({
  page,
}) => {
  await page.goto("./");
  await button(page, "Start the first lesson").click();
  await button(page, "Varied but empty").click();
  await shows(page, "Template collapse.");
  await expect(finding(page)).toContainText("As you said");
  await button(page, "Switch the filter on").click();
  await shows(page, "Rescued.");

  const [, filtered, control] = /to (\d\.\d\d); without it, MI is (\d\.\d\d)/.exec(
    await finding(page).textContent(),
  );
  const chart = page.locator("[data-spot='chart:probe/mi'][data-pointed]");
  for (const quoted of [filtered, control]) await expect(chart).toContainText(quoted);
  await button(bar(page), "filter").click();
  await expect(page.getByRole("dialog", { name: "Filter" })).toContainText("rewards vary most");
  await page.keyboard.press("Escape");
  expect(await seriousFaults(page, ".lessons_bar")).toEqual([]);

  await page.keyboard.press(".");
  await shows(page, "This is what MI measures.");
  await walk(page, ["Next", "staged"], ["Next"]);
  const typed = "<b>Varied</b> is not [specific](mi).\nSee MI.";
  await page.getByLabel("Your answer").fill(typed);
  await expect.poll(() => savedRuns(page)).toContain("See MI.");
  await page.reload();
  await expect(page.getByLabel("Your answer")).toHaveValue(typed);

  await walk(page, ["Next"]);
  await page.keyboard.press("r");
  await walk(page, ["Your report"]);
  await page.getByLabel("Your name").fill("A <i>Student</i>");
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
  await page.emulateMedia({ media: "print" });
  const sheet = page.locator(".report_print");
  await expect(page.locator("body > :visible")).toHaveCount(1);
  for (const text of ["A <i>Student</i>", "Varied but empty (borne out", `MI is ${control}`, typed])
    await expect(sheet).toContainText(text);
  expect(await sheet.locator("img").evaluate((figure) => figure.naturalWidth)).toBeGreaterThan(0);

  expect((await page.pdf()).toString("latin1")).toMatch(/\/URI \(http[^)]*#lab=/);

  await page.emulateMedia({ media: "screen" });
  const [grader] = await Promise.all([page.waitForEvent("popup"), dialog(page).getByRole("link").click()]);
  await expect(arms(grader)).toHaveText(["No filter", "Filter"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, colorScheme: "dark" });

  test("1: finishes by touch, with the CPU throttled four times", async ({ page }) => {
    test.slow();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    // A page that needs no training shows at once, and two quick taps in one place count as one.
    const tapOnward = () => page.waitForTimeout(DOUBLE_CLICK_MS).then(() => onward(page).tap());
    await page.goto("./");
    await button(page, "Start the first lesson").tap();
    await button(page, "More precise").tap();
    await shows(page, "You said: More precise");
    for (const headline of ["Rescued.", "what MI measures", "staged"]) {
      await tapOnward();
      await shows(page, headline);
      await expect(bar(page)).toBeInViewport({ ratio: 1 });
      await expect(page.locator("[data-pointed]").last()).toBeInViewport();
    }
    await tapOnward();
    await page.getByLabel("Your answer").fill("Check MI.");
    await tapOnward();
    expect((await overflow(page))[0]).toBe(0);
    expect(await seriousFaults(page, ".lessons_bar")).toEqual([]);
    await expect(onward(page)).toHaveText("Your report");
    await tapOnward();
    await expect(dialog(page)).toContainText("Check MI.");
  });
});

test("2: removing either cause prevents collapse", async ({ page }) => {
  await start(page, 2);
  await walk(page, ["Most", "Most prompts teach nothing."]);
  await button(bar(page), "Next").dblclick();
  await walk(page, ["Stays healthy", "The bonus alone"], ["Next"]);
  await walk(page, ["Stays healthy", "Tied groups alone"], ["Drop groups at random", "It matters which"]);
  await finish(page);
});

test("3: the hidden form shows real episodes", async ({ page }) => {
  await start(page, 3);
  await walk(page, ["Fall anyway", "Both usual checks pass"], ["Find a lucky template", "A lucky template."]);
  const [, generic] = /with (\d+) of its/.exec(await finding(page).textContent());
  await expect(dialog(page).locator(".storyboard_storyboard .phrase[data-verdict=generic]")).toHaveCount(
    Number(generic),
  );
  await inspect(page, "Solved");
  await walk(page, ["Find a repaired opening", "Later turns cover"]);
  await inspect(page, "Turn 2");
  await walk(page, ["Compare with the filter", "The decay had a price."]);
  await walk(page, ["Next"], ["Fall by over half", "still steers"]);
  await expect(page.getByRole("figure", { name: "Success" })).toContainText("reasoning swapped (thin)");
  await finish(page);
});

test("4: the bandit, by keyboard alone", async ({ page }) => {
  await start(page, 4);
  await button(page, "The safe arm").press("Enter");
  await shows(page, "the worse arm");
  await expect(button(page, "Show me why")).toBeFocused();
  await page.keyboard.press("Enter");
  await shows(page, "counts like a jackpot");
  await expect(dialog(page)).toContainText("reward 0.10");
  const [, group] = /group (\d+) of update 1/.exec(await finding(page).textContent());
  await page.keyboard.press("Escape");
  await expect(button(page, "Next")).toBeFocused();
  await button(bar(page), "Show it").press("Enter");
  await button(page, "See this group in slow motion").press("Enter");
  await expect(dialog(page)).toContainText("Update 1 in slow motion");
  await expect(dialog(page).getByRole("heading", { name: `Group ${group}`, exact: true })).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Next").focus();
  // The second Enter must not answer the prediction that the first brings up.
  for (const key of ["Enter", "Enter", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await shows(page, "Both cure it.");
  await expect(finding(page)).toContainText("As you said");
  // The page to write on lies between, and must not take the second full stop for text.
  for (const key of [".", "."]) await page.keyboard.press(key);
  await shows(page, "larger groups find the risky arm");
  await walk(page, ["Previous page"]);
  await expect(page.getByLabel("Your answer")).toHaveValue("");
});

test("5: the filter's limits, with a figure for each of three runs", async ({ page }) => {
  await start(page, 5);
  await walk(
    page,
    ["Less", "Noise blunts"],
    ["Next"],
    ["Worse", "starves"],
    ["Next"],
    ["Groups, as before", "not always signal"],
  );
  await inspect(page, "advantage");
  await walk(page, ["Next"]);
  await expect(bar(page)).toContainText("What the SNR account assumes.");
  await finish(page);
  await button(page, "Your report").click();
  await expect(dialog(page).getByRole("figure")).toHaveCount(3);
});

test("6: the echo trap", async ({ page }) => {
  await start(page, 6);
  await walk(
    page,
    ["One repeated line", "The echo trap."],
    ["Next", "not even true"],
    ["Add a KL anchor", "keeps it varied"],
  );
  await finish(page);
});

test("7: self-locking, with each arm on the map", async ({ page }) => {
  await start(page, 7);
  await walk(page, ["To guess blindly", "learned to guess"], ["Next"], ["Hardly", "Half a key"]);
  await walk(page, ["Credit the notes too", "Unlocked."], ["See the map"]);
  const locked = dialog(page)
    .getByRole("listitem")
    .filter({ has: page.getByRole("img", { name: "locked" }) });
  await expect(locked).toContainText(["Outcome only", "AS only"]);
  await expect(locked).toHaveCount(2);
  await inspect(page, "informative");
  await finish(page);
});

test("8: the coherence trap, with one group turning identical", async ({ page }) => {
  await start(page, 8);
  await walk(page, ["It falls", "Certain, and wrong."], ["See one group"]);
  const moments = page.getByRole("radiogroup", { name: "Moment" }).getByRole("radio");
  await expect(moments.first()).toContainText("8 distinct");
  await expect(moments.last()).toContainText(/[12] distinct$/);
  await inspect(page, /[45] of 5/);
  await walk(page, ["Take the reward away", "is the cause"], ["Next"], ["Yes", "keeps the door open"]);
  await finish(page);
});

test("9: nothing names the sick run, and a wrong remedy can be followed by the right one", async ({
  page,
}) => {
  await start(page, 9);
  await walk(page, ["Run B", "Something is wrong."]);
  expect(await page.locator(".app_app").ariaSnapshot()).not.toMatch(
    /template|diagnosis|switch|random control/i,
  );
  await expect(page.locator(".app_app")).not.toContainText(/template/i);
  await walk(page, ["Next"], ["Template collapse", "As you said"], ["Next"], ["Diversity"]);
  await expect(finding(page)).toContainText("Not cured.", { timeout: 150_000 });
  await walk(page, ["Previous page"], ["Filter", "Cured."]);
  await finish(page);
  await button(page, "Leave the lesson").click();
  await expect(page.getByRole("switch", { name: "Filter" })).toBeVisible();
  await button(page, "Back to the lesson").click();
  await expect(button(page, "Your report")).toBeVisible();
});

test("11: the recording alone, from two nameless curves to the sentence that wins", async ({ page }) => {
  await start(page, 11);
  await expect(dialog(page).getByRole("figure")).toContainText(/Run A: 0\.\d\d at step 0.*Run B/);
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
  await button(dialog(page), "Run A").click();
  await shows(page, "You said: Run A");
  await walk(page, ["Show me why", "An empty sentence wins by 0.1."]);
  await expect(
    dialog(page).getByRole("row").filter({ hasText: "+1.50" }).locator(".verdict-mark"),
  ).toHaveCount(0);
  await inspect(page, "−0.10−0.50");
  await walk(page, ["Filter it later", "Both recover"]);
});

test("a teacher's questions appear as typed, in the strip and in the report", async ({ page }) => {
  const question = "Is <b>MI</b> [high](mi)?";
  await open(page, { ...SMALL, questions: [question, "Why?"] });
  await expect(bar(page)).toContainText(question);
  await page.getByLabel("Your answer").fill("No.");
  await walk(page, ["Next"], ["Next"], ["Your report"]);
  await inspect(page, `${question}No.Your teacher asks: Why?Not answered`);

  await page.goto("about:blank");
  await open(page, { ...SMALL, questions: [question], lesson: "template-collapse", locked: ["task"] });
  await expect(page.getByRole("img", { name: "Page 1 of 8" })).toBeVisible();
  await expect(button(page, "Leave the lesson")).toHaveCount(0);
});

test("a lesson's link, opened again, offers the earlier answers", async ({ page }) => {
  const assigned = { ...SMALL, questions: ["Why?"], lesson: "template-collapse" };
  await open(page, assigned);
  await setSpeed(page, "Flat out");
  await walk(page, ["More precise"]);
  await expect(finding(page)).toBeVisible();
  await page.keyboard.press("Space");
  await passes(page, 52);
  await page.keyboard.press("Space");
  await expect(button(bar(page), "At step 50:")).toBeVisible();
  await walk(page, ["Leave the lesson"]);
  await expect.poll(() => savedRuns(page)).toContain("left.lesson");

  await page.goto("about:blank");
  await open(page, assigned);
  await walk(page, ["Earlier answers"]);
  await page.getByRole("menuitem", { name: /Lesson 1, page 2 of 8/ }).click();
  await expect(finding(page)).toContainText("You said: More precise");
});
