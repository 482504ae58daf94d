import { readFile } from "node:fs/promises";
import type { Overrides } from "../config";
import { presetConfig, type PresetName } from "../config/presets";
import type { StepReport } from "../messages/report";
import type { Change } from "../config/run";
import type { Registry } from "../config/registry";
import { startBackend } from "./run/backend";
import type { BaseStore } from "./run/base";
import { openRun, type Run } from "./run/run";

/** The checkout's base policies, for tests. */
export const testStore: BaseStore = {
  read: (file) => readFile(new URL(`../../public/base/${file}`, import.meta.url)),
};

export const UNMEASURED = {
  "metrics.probeEvery": 0,
  "metrics.validateEvery": 0,
  "metrics.informationEvery": 0,
};

export async function testRun(
  preset: PresetName,
  overrides: Overrides = {},
  changes: Change[] = [],
  seed = 1,
  registry?: Registry,
): Promise<Run> {
  await startBackend("wasm");
  return openRun({ config: presetConfig(preset, overrides, registry), seed, changes }, testStore);
}

export async function advanceTo(run: Run, step: number): Promise<StepReport[]> {
  const reports: StepReport[] = [];
  while (run.step < step) reports.push(await run.advance());
  return reports;
}
