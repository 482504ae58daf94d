import { mean } from "simple-statistics";
import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { keptAt, minus, valuesAt } from "./tables";
import { targetTable } from "./targets";

/** With all that the diagnosis reads, so that these runs serve its table too. */
export const arm = (preset: string, set: readonly string[] = []): Arm =>
  sparse({ preset, set: [...set, "metrics.informationEvery=100"], steps: 600 }, 20);

export const FAILURE_ARMS = {
  echo: arm("echo-trap"),
  anchored: arm("echo-trap", ["klType=k3", "klCoef=0.1"]),
  locked: arm("self-locking"),
  arew: arm("self-locking", ["arew.mode=as+bt"]),
  trapped: arm("coherence-trap"),
  unpaid: arm("coherence-trap", ["carl.weight=0"]),
  diverse: arm("coherence-trap", ["carl.diversityWeight=1"]),
};

export const IDENTICAL = "rollout/identical_group_ratio";

/** A metric's mean over the `span` steps that end at step `last`. */
export function meanOver(reports: Reports, key: string, span: number, last = reports.length - 1): number {
  const stretch = reports.slice(Math.max(0, last + 1 - span), last + 1);
  return mean(stretch.flatMap(({ metrics }) => metrics[key] ?? []));
}

/** Each failure without its remedy and with it, against the targets that the presets must meet. */
export async function failures(): Promise<string> {
  const r = await trainArms(FAILURE_ARMS, freshSeeds(5));
  const success = (runs: Reports[], step?: number): number[] => valuesAt(runs, "val/success", step);
  const blanking = (runs: Reports[]): number[] => minus(success(runs), valuesAt(runs, "val/success_blanked"));
  const selection = (runs: Reports[]): number[] =>
    minus(valuesAt(runs, "probe/as"), valuesAt(runs, "probe/as", 0));
  return targetTable([
    ["`echo-trap`", "entropy kept", keptAt(r.echo, "probe/entropy"), "≤", 0.5],
    ["", "identical groups", valuesAt(r.echo, IDENTICAL), "≥", 0.3],
    ["", "true claims kept", keptAt(r.echo, "probe/grounded")],
    ["k3 KL of 0.1", "identical groups", valuesAt(r.anchored, IDENTICAL), "≤", 0.1],
    ["`self-locking`", "change in success", minus(success(r.locked), success(r.locked, 0)), "≥", 0],
    ["", "cost of withholding replies", blanking(r.locked), "≤", 0.1],
    ["", "size of the change in `probe/as`", selection(r.locked).map(Math.abs), "≤", 0.1],
    ["", "success with an exact updater", valuesAt(r.locked, "val/success_exact_belief")],
    ["AReW, AS and BT", "success above no AReW", minus(success(r.arew), success(r.locked)), "≥", 0.2],
    ["", "cost of withholding replies", blanking(r.arew), "≥", 0.2],
    ["", "change in `probe/as`", selection(r.arew)],
    ["", "success with an exact updater", valuesAt(r.arew, "val/success_exact_belief")],
    ["`coherence-trap`", "identical groups", valuesAt(r.trapped, IDENTICAL), "≥", 0.7],
    ["", "success", success(r.trapped), "≤", 0.15],
    ["", "steps without task gradient", valuesAt(r.trapped, "rollout/zero_gradient_ratio")],
    ["no coherence reward", "identical groups", valuesAt(r.unpaid, IDENTICAL), "≤", 0.3],
    ["", "success", success(r.unpaid)],
    ["diversity at weight 1", "identical groups", valuesAt(r.diverse, IDENTICAL), "≤", 0.2],
    ["", "success", success(r.diverse), "≥", 0.5],
  ]);
}
