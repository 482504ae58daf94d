import { advanceEarlyStops } from "../../rl/earlyStop";
import type { Metrics, Notice } from "../../messages/report";
import type { StepContext } from "./context";

type Kind = Exclude<Notice["kind"], "controller">;

const MESSAGES: Record<Kind, string> = {
  "reward-variance-collapse":
    "For 10 steps, rewards within a group have varied less than a tenth as much as at the start. Little task signal is left.",
  "empty-filtered-steps":
    "The filter has kept no group for 5 steps. When no group's rewards vary, it has nothing to learn from and cannot rescue the run.",
  "low-validation-success":
    "Success has been under 1% at 5 validations in a row. If no episode ever succeeds, no group varies, and no filter can help.",
  "non-finite-reward":
    "A reward was not a finite number. Its group was left out, so the weights are unharmed.",
  "coherence-without-diversity":
    "Coherence is rewarded but diversity is not. One confident answer, right or wrong, earns the most, and then no gradient is left.",
};

/** The notices that this step brings, each once in a run, and whether one of RAGEN's early stops ends it. */
export function takeNotice(
  { config, memory }: StepContext,
  metrics: Metrics,
): { notices: Notice[]; stopped: boolean } {
  const { state, fired } = advanceEarlyStops(memory.earlyStops, {
    keptGroups: metrics["rollout/filter_kept_count"] ?? undefined,
    rewardStd: metrics["rollout/in_group_reward_std"] ?? undefined,
    validationSuccess: metrics["val/success"] ?? undefined,
  });
  const kinds: Kind[] = [...fired];
  if (metrics["reward/non_finite"]) kinds.push("non-finite-reward");
  if (config["carl.weight"] > 0 && config["carl.diversityWeight"] === 0)
    kinds.push("coherence-without-diversity");
  const fresh = kinds.filter((kind) => !memory.noticed.includes(kind));
  memory.earlyStops = state;
  memory.noticed.push(...fresh);
  return {
    notices: fresh.map((kind) => ({ kind, message: MESSAGES[kind] })),
    stopped: config.earlyStop && fired.length > 0,
  };
}
