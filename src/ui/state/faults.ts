/** What the page says when training cannot go on. */
import { divergenceAdvice } from "../../config/divergence";
import type { Arm, Experiment } from "../../formats/experiment";
import { configAt } from "../../config/run";
import { inScreenWords } from "../../config/screenWords";
import { registryOf, type Registry } from "../../config/registry";
import type { Fault } from "./types";

/** A change this recent is taken for the cause. */
const SUSPECT_STEPS = 100;
/** Weights are often ruined some steps before they stop being finite. */
const MARGIN = 20;

/** What to say and to offer when an arm's step after `head` has diverged. */
export function divergence({ config }: Experiment, { id, name, changes }: Arm, head: number): Fault {
  const suspect = changes.findLast(({ step }) => step <= head + 1 && step > head - SUSPECT_STEPS);
  const goodStep = Math.max(0, suspect ? suspect.step - 1 : head - MARGIN);
  const advice = inScreenWords(divergenceAdvice(configAt({ config, changes }, head + 1)), registryOf(config));
  const text = `“${name}” diverged at step ${head + 1}: its weights or gradients blew up. ${advice}`;
  return { kind: "diverged", text, armId: id, goodStep };
}

/** Any other error. It is told by its name, since an error loses its class on the way from a worker. */
export function failure({ name, message }: Error, isTraining: boolean, registry: Registry): Fault {
  const text =
    name === "OwnCodeError"
      ? `${message} The run so far is kept. Fix the file and save it, or change the setting that uses it.`
      : `${isTraining ? "Training cannot go on. " : ""}${inScreenWords(message, registry)}`;
  return { kind: "failed", text };
}
