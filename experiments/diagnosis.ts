import { diagnose, DIAGNOSIS_TITLES, type DiagnosisName, type Failure } from "../src/analysis/diagnosis";
import { arm, FAILURE_ARMS, IDENTICAL, meanOver } from "./failures";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { table } from "./tables";

const first = (run: Reports, key: string): number => run[0].metrics[key]!;
const last = (run: Reports, key: string): number => meanOver(run, key, 100);

/** Whether a run fell ill: the marks of its preset's failure, over its last 100 steps. It never asks the diagnosis. */
const FELL_ILL: Record<Failure, (run: Reports) => boolean> = {
  "template-collapse": (run) => last(run, "probe/mi") <= 0.8 * first(run, "probe/mi"),
  "echo-trap": (run) =>
    last(run, "probe/entropy") <= 0.5 * first(run, "probe/entropy") && last(run, IDENTICAL) >= 0.3,
  "self-locking": (run) =>
    last(run, "val/success") > first(run, "val/success") &&
    last(run, "val/success") - last(run, "val/success_blanked") <= 0.1 &&
    Math.abs(last(run, "probe/as") - first(run, "probe/as")) <= 0.1,
  "coherence-trap": (run) => last(run, IDENTICAL) >= 0.7 && last(run, "val/success") <= 0.15,
};

const FILTER = ["filter.enabled=true"];

/** A healthy arm's runs all count as healthy, whatever becomes of them. */
const CASES: readonly [name: string, label: Failure | "healthy", arm: Arm, seeds?: number][] = [
  ["`template-collapse`", "template-collapse", arm("template-collapse")],
  ["`hidden-collapse`", "template-collapse", arm("hidden-collapse")],
  ["`math-collapse`", "template-collapse", arm("math-collapse")],
  ["`echo-trap`", "echo-trap", FAILURE_ARMS.echo, 20],
  ["`self-locking`", "self-locking", FAILURE_ARMS.locked],
  ["`coherence-trap`", "coherence-trap", FAILURE_ARMS.trapped],
  ["Sokoban, filtered", "healthy", arm("template-collapse", FILTER)],
  ["Math, filtered", "healthy", arm("math-collapse", FILTER)],
  ["Bandit, anchored", "healthy", FAILURE_ARMS.anchored],
  ["Diagnosis, AReW", "healthy", FAILURE_ARMS.arew],
  ["Math, diversity", "healthy", FAILURE_ARMS.diverse],
  ["Math, no coherence reward", "healthy", FAILURE_ARMS.unpaid],
];

const NAMES = Object.keys(DIAGNOSIS_TITLES) as DiagnosisName[];

interface Judged {
  readonly name: string;
  readonly label: Failure | "healthy";
  readonly kind: "sick" | "healthy" | "never fell ill";
  readonly verdict: DiagnosisName;
}

/** The diagnosis at step 600 against what each run was built to show. */
export async function confusion(): Promise<string> {
  const judged: Judged[] = [];
  for (const [name, label, chosen, seeds = 5] of CASES) {
    for (const run of (await trainArms({ chosen }, freshSeeds(seeds))).chosen) {
      const kind = label === "healthy" ? label : FELL_ILL[label](run) ? "sick" : "never fell ill";
      judged.push({ name, label, kind, verdict: diagnose(run).diagnosis });
    }
  }
  const ofKind = (kind: Judged["kind"]): Judged[] => judged.filter((run) => run.kind === kind);
  const rows = (["sick", "healthy", "never fell ill"] as const).flatMap((kind) =>
    CASES.flatMap(([name]) => {
      const runs = ofKind(kind).filter((run) => run.name === name);
      const counts = NAMES.map((verdict) =>
        String(runs.filter((run) => run.verdict === verdict).length || ""),
      );
      return runs.length > 0 ? [[name, kind, ...counts]] : [];
    }),
  );
  const right = ofKind("sick").filter(({ label, verdict }) => label === verdict);
  const alarms = ofKind("healthy").filter(({ verdict }) => verdict !== "healthy" && verdict !== "unknown");
  return [
    table(["Runs", "Truth", ...Object.values(DIAGNOSIS_TITLES)], rows),
    `The diagnosis is right on ${right.length} of ${ofKind("sick").length} sick runs. It names a failure in ${alarms.length} of ${ofKind("healthy").length} healthy ones.`,
  ].join("\n\n");
}
