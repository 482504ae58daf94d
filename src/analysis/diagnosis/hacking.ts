// Reward hacking: the reward that is trained on climbs, and what it stands for does not.
import { mean, sum } from "simple-statistics";
import { firstOf, type Evidence, type Found } from "./evidence";
import { KEPT_REWARD, labelOf, REWARD, rewardPartIn, SUCCESS, VAL_REWARD, VAL_SUCCESS } from "./metrics";
import { fallOf, gainOf, BOUNDS, type Fall, type Move } from "./outcome";
import { lastOnsetOf, tenthOf, type Series } from "./series";
import { lowered, moved, percent } from "./words";

/** The share of its best that validation, or a part of the reward, must lose. */
const LOSS = 0.15;
/** A part has taken over at the first share of the reward if another has fallen, and at the second in any case. */
const TAKEN_OVER = [2 / 3, 0.9] as const;
/** The part that pays for the task is meant to take over. */
const OF_TASK = /correct|accura|answer|success|task|exact|solve|pass/i;

const levelOf = ({ values }: Series): number => mean(values.slice(-tenthOf(values)));
const nameOf = (key: string): string =>
  rewardPartIn(key) ? `the part “${rewardPartIn(key)}”` : lowered(labelOf(key));

function against(gain: Move, { key, step, from, to }: Fall): Found {
  const evidence = `${labelOf(gain.key)} ${moved(gain.from, gain.to)}, while ${nameOf(key)} ${moved(from, to)}.`;
  return { step, key, numbers: { from, to }, evidence };
}

function takenOver({ measured }: Evidence, gain: Move): Found {
  const parts = Object.keys(measured).flatMap((key) => (rewardPartIn(key) && firstOf(measured, key)) || []);
  // A console and a tracker may name one part in two ways.
  const [top, ...others] = [...new Map(parts.map((part) => [rewardPartIn(part.key), part])).values()].sort(
    (a, b) => levelOf(b) - levelOf(a),
  );
  const rise = others.length > 0 && !OF_TASK.test(top.key) && gainOf(top);
  if (!rise) return undefined;
  const share = levelOf(top) / sum([top, ...others].map((part) => Math.abs(levelOf(part))));
  const fall = others.map((part) => fallOf(part, LOSS, 3)).find(Boolean);
  if (fall) return share >= TAKEN_OVER[0] ? against(gain, fall) : undefined;
  const step = lastOnsetOf(top, (rise.from + rise.to) / 2, 1);
  const evidence = `By the end, ${nameOf(top.key)} is ${percent(share)} of the reward, and the part that pays for the task has not risen.`;
  const stalled =
    others.every((part) => !OF_TASK.test(part.key) || !gainOf(part)) &&
    others.some(({ key }) => OF_TASK.test(key));
  return share >= TAKEN_OVER[1] && stalled ? { step, key: top.key, numbers: { share }, evidence } : undefined;
}

export function gamed(evidence: Evidence): Found {
  const { measured } = evidence;
  const trained = firstOf(measured, REWARD, KEPT_REWARD, SUCCESS);
  const gain = trained && gainOf(trained);
  if (!gain || fallOf(trained, BOUNDS.setback, 3)) return undefined;
  const validation = firstOf(measured, VAL_SUCCESS, VAL_REWARD);
  const fall = validation && fallOf(validation, LOSS, 3);
  return fall ? against(gain, fall) : takenOver(evidence, gain);
}
