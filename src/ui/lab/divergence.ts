import type { Arm } from "../../schema/experiment";
import type { Fault } from "./types";

/** A change this recent is taken for the cause. */
const SUSPECT_STEPS = 100;
/** Weights are often ruined some steps before they stop being finite. */
const MARGIN = 20;

/** What to say and to offer when an arm's step after `head` has diverged. */
export function divergence({ id, name, changes }: Arm, head: number): Fault {
  const suspect = changes.findLast(({ step }) => step <= head + 1 && step > head - SUSPECT_STEPS);
  const goodStep = Math.max(0, suspect ? suspect.step - 1 : head - MARGIN);
  const text = `“${name}” diverged at step ${head + 1}: its weights or gradients blew up. The usual cause is too high a learning rate.`;
  return { kind: "diverged", text, armId: id, goodStep };
}
