import { integer, toggle } from "../../../envs/settingBuilders";
import { MAX_EPISODES } from "./task";

const EVERY: [number, number] = [0, 1_000_000];

/** None of the schedules changes what is learned. At 0, a measurement is never taken. */
export const MEASURING = {
  "metrics.probeEvery": integer(10, EVERY, {
    label: "Probe every",
    help: "Steps between measurements of MI, entropy and true claims on fixed held-out prompts; 0 for never.",
  }),
  "metrics.probePrompts": integer(32, [2, 256], {
    label: "Probe prompts",
    help: "How many held-out prompts the probe asks. MI cannot pass the logarithm of this, and the work grows with its square.",
    live: false,
  }),
  "metrics.probeSamples": integer(4, [1, 64], {
    label: "Replies to a probe prompt",
    help: "How many times the probe asks each of its prompts.",
    live: false,
  }),
  "metrics.validateEvery": integer(10, EVERY, {
    label: "Validate every",
    help: "Steps between measurements of success on held-out problems; 0 for never.",
    paper: 10,
  }),
  "metrics.validationSize": integer(256, [1, MAX_EPISODES], {
    label: "Validation problems",
    help: "How many held-out problems each validation plays, at temperature 0.5.",
    paper: 512,
  }),
  "metrics.swapReasoning": toggle(false, {
    label: "Swap the reasoning",
    help: "Plays each validation a second time, with the policy handed the reasoning that it wrote for another problem. If success holds, its actions do not rest on what it says. Validation then takes several times as long.",
  }),
  "metrics.informationEvery": integer(100, EVERY, {
    label: "RAGEN's MI family every",
    help: "Steps between measurements of RAGEN-2's own MI metrics on the training batch, before the filter; 0 for never.",
    paper: 5,
  }),
  "metrics.gradientsEvery": integer(0, EVERY, {
    label: "Gradient analysis every",
    help: "Steps between measurements of task and regulariser gradients, signal and noise, by reward-variance bucket; 0 for never. Each costs several steps' time.",
    paper: 50,
  }),
  earlyStop: toggle(false, {
    label: "Stop at a notice",
    help: "Ends the run when one of RAGEN's early-stop rules fires. Otherwise they are only notices.",
  }),
};
