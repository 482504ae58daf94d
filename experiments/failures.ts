import { mean } from "simple-statistics";
import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { keptAt, measureTable, minus, valuesAt } from "./tables";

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

/** Each failure without its remedy and with it. */
export async function failures(): Promise<string> {
  const r = await trainArms(FAILURE_ARMS, freshSeeds(5));
  const success = (runs: Reports[], step?: number): number[] => valuesAt(runs, "val/success", step);
  const blanking = (runs: Reports[]): number[] => minus(success(runs), valuesAt(runs, "val/success_blanked"));
  const selection = (runs: Reports[]): number[] =>
    minus(valuesAt(runs, "probe/as"), valuesAt(runs, "probe/as", 0));
  return measureTable([
    ["`echo-trap`", "entropy kept", keptAt(r.echo, "probe/entropy")],
    ["", "identical groups", valuesAt(r.echo, IDENTICAL)],
    ["", "true claims kept", keptAt(r.echo, "probe/grounded")],
    ["k3 KL of 0.1", "identical groups", valuesAt(r.anchored, IDENTICAL)],
    ["`self-locking`", "change in success", minus(success(r.locked), success(r.locked, 0))],
    ["", "cost of withholding replies", blanking(r.locked)],
    ["", "size of the change in `probe/as`", selection(r.locked).map(Math.abs)],
    ["", "success with an exact updater", valuesAt(r.locked, "val/success_exact_belief")],
    ["AReW, AS and BT", "success above no AReW", minus(success(r.arew), success(r.locked))],
    ["", "cost of withholding replies", blanking(r.arew)],
    ["", "change in `probe/as`", selection(r.arew)],
    ["", "success with an exact updater", valuesAt(r.arew, "val/success_exact_belief")],
    ["`coherence-trap`", "identical groups", valuesAt(r.trapped, IDENTICAL)],
    ["", "success", success(r.trapped)],
    ["", "steps without task gradient", valuesAt(r.trapped, "rollout/zero_gradient_ratio")],
    ["no coherence reward", "identical groups", valuesAt(r.unpaid, IDENTICAL)],
    ["", "success", success(r.unpaid)],
    ["diversity at weight 1", "identical groups", valuesAt(r.diverse, IDENTICAL)],
    ["", "success", success(r.diverse)],
  ]);
}
