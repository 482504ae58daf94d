import { expect, it } from "vitest";
import { findTinyModel, TINY_RUN } from "../hub/testing";
import { caseOf } from "../model/lm/comparison";
import { presetConfig } from "../config/presets";
import { openRun } from "./run/run";
import { advanceTo, testStore } from "./testing";

const found = await findTinyModel();
const shape = { trainedBlocks: 2, rank: 2, scale: 2 };
const trained = caseOf(found.architecture, shape, [], { spread: 0.2, temperature: 1 });
const settings = { ...TINY_RUN, "lm.adapter": "trained", klCoef: 0.1, klType: "k3", learningRate: 0.03 };
const open = () =>
  openRun(
    { config: presetConfig("lm-unstaged", settings), seed: 1, changes: [] },
    { ...testStore, language: { findModel: async () => found, readAdapter: async () => trained } },
  );

it("takes the adapter that a run starts from as its KL reference, also after a resume", async () => {
  const run = await open();
  const divergences = (await advanceTo(run, 2)).map(({ metrics }) => metrics["actor/kl_loss"]);
  // Step 1 is the first to update, and its replies are still the starting adapter's own.
  expect(divergences[1]).toBe(0);
  expect(divergences[2]).toBeGreaterThan(1e-3);

  const resumed = await open();
  resumed.restore(await run.checkpoint());
  const { metrics } = await resumed.advance();
  expect(metrics["actor/kl_loss"]).toBeGreaterThan(1e-3);
  expect(metrics).toEqual((await run.advance()).metrics);
});
