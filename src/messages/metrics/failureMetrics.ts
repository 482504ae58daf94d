/** The metrics of self-locking and of the coherence trap: label, help and unit by key. */
// prettier-ignore
export const FAILURE_METRICS = {
  "val/success_blanked": ["Success, replies withheld", "Success when every query goes unanswered. A policy that uses its replies loses much here."],
  "val/success_exact_belief": ["Success, exact belief", "Success when the policy asks, but an exact updater keeps the belief and answers. It shows what the queries are worth."],
  "probe/as": ["Action selection", "The share of queries that could tell the agent something new."],
  "probe/bt": ["Belief tracking", "How much closer to the truth the belief moves after one reply, on a scale where the truth is 1."],
  "probe/absorbed": ["Replies absorbed", "The share of informative replies after which the belief is closer to the truth."],
  "probe/belief_drift": ["Belief drift", "How far the belief moves after a query that told the agent nothing. It should be 0."],
  "probe/belief_consistency": ["Belief consistency", "How alike the final beliefs are with the replies and without them. At 1, the replies change nothing."],
  "carl/composite": ["Coherence", "CARL's reward, whether or not it is paid: 0.9 for a policy that is always sure, right or wrong."],
  "carl/phi": ["Confidence (Φ)", "One less a token's entropy over that of the whole vocabulary, averaged over replies. At 1, every token is certain."],
  "carl/multiscale": ["Multiscale coherence", "How level Φ stays within a reply, over short stretches and long ones."],
  "carl/cloud": ["Cloud quality", "The probability of each token that was drawn, times its Φ."],
  "carl/discontinuity": ["Discontinuity", "The score of the jumps in Φ: high for making up one's mind, low for losing one's nerve, and 0.5 without any."],
  "carl/kuramoto_r": ["Kuramoto R", "How constant Φ is within a reply. It is 1 for a policy that is always sure, but also for one that never is."],
  "carl/in_group_composite_std": ["Spread of coherence in a group", "The standard deviation of coherence over a group's episodes, averaged over groups."],
  "carl/in_group_task_std": ["Spread of task reward in a group", "The standard deviation of the task's own reward over a group's episodes, before any bonus. At 0 the task teaches nothing."],
  "carl/diversity": ["Diversity", "The mean credit that an episode earns for differing from its group, by the chosen measure, whether or not it is paid."],
  "rollout/zero_gradient_ratio": ["Steps without task gradient", "The share of the steps so far in which every advantage was zero."],
} as const;
