// The run that the page shows before a model is downloaded: the first seed of the claim, with all that it wrote.
import { writeFile } from "node:fs/promises";
import claim from "../../claims/ragen2/lm-collapse";
import { jobOf, seedsOf } from "../../src/analysis/claims/runs";
import { baseStore } from "../../src/node/files";
import type { StepReport } from "../../src/schema/messages/report";
import { recordedRunFile, type RecordedRun, type RecordedStep } from "../../src/schema/messages/transcript";
import { startBackend } from "../../src/train/run/backend";
import { openRun } from "../../src/train/run/run";
import { cacheReports } from "../runCache";

const [seed] = seedsOf(claim);

async function recordArm(name: "No filter" | "Top-p"): Promise<RecordedRun["arms"][number]> {
  const job = jobOf(claim, name, seed);
  const run = await openRun({ config: job.config, seed, changes: [] }, baseStore);
  const reports: StepReport[] = [];
  const steps: RecordedStep[] = [];
  while (run.step < job.steps) {
    let written!: Omit<RecordedStep, "step" | "metrics">;
    const report = await run.advance(undefined, (transcript) => (written = transcript));
    reports.push(report);
    steps.push({ step: report.step, metrics: report.metrics, ...written });
    console.error(`${name}: step ${report.step} of ${job.steps}`);
  }
  run.dispose();
  cacheReports(job, reports);
  return { name, settings: claim.arms[name], steps };
}

await startBackend("wasm");
const { preset } = claim.setup;
const recorded: RecordedRun = {
  preset,
  seed,
  arms: [await recordArm("No filter"), await recordArm("Top-p")],
};
const shortened = (_: string, value: unknown): unknown =>
  typeof value === "number" ? Number(value.toPrecision(5)) : value;
await writeFile(`public/${recordedRunFile(preset)}`, `${JSON.stringify(recorded, shortened)}\n`);
