// Tests the estimate from text against the true MI of the same batches, which only the lab knows.
import { mean } from "simple-statistics";
import { findingsIn } from "../src/analysis/rollouts";
import { readRollouts } from "../src/analysis/rollouts/testing";
import { baseStore } from "../src/node/files";
import { verlLines } from "../src/cli/rolloutDump";
import { specOf } from "../src/cli/spec";
import { spearman } from "../src/rl/stats";
import { startBackend } from "../src/train/run/backend";
import { openRun } from "../src/train/run/run";
import { freshSeeds } from "./runs";
import { figure, table } from "./tables";

const STEPS = 300;
const SCHEDULE = ["metrics.probeEvery=20", "metrics.informationEvery=20", "metrics.validateEvery=0"];
const BATCH_MI = "collapse_first_turn_sample/mi_seq_estimate";

interface Setup {
  readonly preset: string;
  readonly filter?: boolean;
  readonly batch: readonly [prompts: number, replies: number];
}

const SOKOBAN = [
  { preset: "template-collapse" },
  { preset: "template-collapse", filter: true },
  { preset: "hidden-collapse" },
  { preset: "paper-coefficients" },
];
const MATH = [{ preset: "math-collapse" }, { preset: "math-collapse", filter: true }];
const SETUPS: readonly Setup[] = [
  ...[...SOKOBAN, ...MATH].map((setup): Setup => ({ ...setup, batch: [16, 8] })),
  ...SOKOBAN.map((setup): Setup => ({ ...setup, batch: [32, 4] })),
  { preset: "echo-trap", batch: [8, 16] },
];

interface Measured {
  readonly setup: Setup;
  readonly findings: ReturnType<typeof findingsIn>;
  readonly points: readonly { readonly match: number; readonly mi: number }[];
}

const batchOf = ({ batch }: Setup): string => batch.join(" × ");

/** Trains one run, and reads back the files that `train --rollouts` would write. */
async function measure(setup: Setup, seed: number): Promise<Measured> {
  const { preset, filter = false, batch } = setup;
  const set = [...SCHEDULE, `filter.enabled=${filter}`, `groups=${batch[0]}`, `groupSize=${batch[1]}`];
  const run = await openRun(specOf({ preset, set, seed: String(seed) }), baseStore);
  const files: Record<string, string> = {};
  const mi: number[] = [];
  while (run.step < STEPS) {
    const { step, metrics } = await run.advance(undefined, undefined, (episodes) => {
      files[`${run.step}.jsonl`] = verlLines(run.step, episodes);
    });
    mi[step] = metrics[BATCH_MI]!;
  }
  run.dispose();
  const { steps } = await readRollouts(files);
  console.error(`${preset}, ${set.slice(SCHEDULE.length).join(", ")}, seed ${seed} done`);
  const points = steps.flatMap(({ step, values: { "text/match": match } }) =>
    match === undefined ? [] : { match, mi: mi[step] },
  );
  return { setup, findings: findingsIn(steps), points };
}

function setupRow(setup: Setup, runs: readonly Measured[]): string[] {
  const change = (key: "match" | "mi"): string =>
    [0, -1].map((at) => figure(mean(runs.map(({ points }) => points.at(at)![key])))).join(" → ");
  const found = (kind: string): string =>
    `${runs.filter(({ findings }) => findings.some((finding) => finding.kind === kind)).length} of ${runs.length}`;
  const name = `\`${setup.preset}\`${setup.filter ? ", filter on" : ""}`;
  return [
    name,
    batchOf(setup),
    change("mi"),
    change("match"),
    found("input-independent"),
    found("identical-replies"),
  ];
}

function correlationRow(name: string, runs: readonly Measured[]): string[] {
  const points = runs.flatMap((run) => run.points);
  const rho = spearman(
    points.map(({ match }) => match),
    points.map(({ mi }) => mi),
  );
  return [name, String(runs.length), String(points.length), figure(rho!)];
}

export async function rollouts(): Promise<string> {
  await startBackend("wasm");
  const runs: Measured[] = [];
  for (const setup of SETUPS) for (const seed of freshSeeds(3)) runs.push(await measure(setup, seed));
  const correlations = ["16 × 8", "32 × 4"].map((batch) =>
    correlationRow(
      batch,
      runs.filter(({ setup }) => batchOf(setup) === batch),
    ),
  );
  return [
    table(
      ["Prompts × replies", "Runs", "Batches", "Spearman correlation"],
      [...correlations, correlationRow("All sizes together", runs)],
    ),
    table(
      ["Preset", "Prompts × replies", "True MI", "Match", "`input-independent`", "`identical-replies`"],
      SETUPS.map((setup) =>
        setupRow(
          setup,
          runs.filter((run) => run.setup === setup),
        ),
      ),
    ),
  ].join("\n\n");
}
