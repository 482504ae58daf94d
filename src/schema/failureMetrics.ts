/** The metrics of self-locking and of the coherence trap: label, help and unit by key. */
// prettier-ignore
export const FAILURE_METRICS = {
  "val/success_blanked": ["Success, replies withheld", "Success when every query goes unanswered. A policy that uses its replies loses much here."],
  "probe/as": ["Action selection", "The share of queries that could tell the agent something new."],
  "probe/bt": ["Belief tracking", "How much closer to the truth the belief moves in one update."],
  "carl/composite": ["Coherence", "CARL's reward: 0.9 for a policy that is always sure, right or wrong."],
} as const;
