/** What the closing questions take for granted or ask the student to try, done on the lessons' own runs. */
import { expect, it } from "vitest";
import { diagnose } from "../../../analysis/diagnosis";
import { PRESETS } from "../../../config/presets";
import { advanceTo, testRun, UNMEASURED } from "../../../train/testing";
import { BANDIT } from "./bandit";
import { CAUSES } from "./causes";
import { COHERENCE_TRAP } from "./coherence";

/** The lesson's first run on the default seed, with `overrides` after step `at`. */
async function tried({ pages: [{ scene }] }, { at = 0, overrides }, steps, watched = {}) {
  const changes = Object.entries(overrides).map(([path, value]) => ({ step: at + 1, path, value }));
  return advanceTo(
    await testRun(scene.preset, { ...scene.overrides, ...UNMEASURED, ...watched }, changes),
    steps,
  );
}

const remedyOf = ({ pages: [{ scene }] }) => PRESETS[scene.preset].remedy.settings;

it("lesson 2: the filter prevents the collapse, with both causes in place", async () => {
  const watched = { "metrics.probeEvery": 10, "metrics.validateEvery": 10 };
  const reports = await tried(CAUSES, { at: 0, overrides: remedyOf(CAUSES) }, 60, watched);
  expect(diagnose(reports).diagnosis).toBe("healthy");
});

it("lesson 4: with 16 tries from the start, plain GRPO finds the risky arm", async () => {
  const [{ forks }, step] = [BANDIT.pages.at(-1), BANDIT.pages[0].scene.steps];
  const reports = await tried(BANDIT, forks[0], step, { "metrics.validateEvery": step });
  expect(reports.at(-1).metrics["val/success"]).toBeGreaterThan(0.95);
});

it("lesson 8: a diversity reward is of little use once the tries are the same", async () => {
  const late = { at: 150, overrides: remedyOf(COHERENCE_TRAP) };
  const reports = await tried(COHERENCE_TRAP, late, 200, { "metrics.validateEvery": 200 });
  expect(reports.at(-1).metrics["val/success"]).toBeLessThan(0.15);
});
