import { bilevelGae, gae } from "./advantages/gae";
import { drGrpo, grpo, rloo } from "./advantages/grpo";
import { maxRl } from "./advantages/maxRl";
import { passAtK } from "./advantages/passAtK";
import { reinforcePlusPlus, reinforcePlusPlusBaseline } from "./advantages/reinforce";
import type { MethodKind, Methods } from "./contract";
import { bestWorst, ranking } from "./filters/ranking";
import { cispo } from "./losses/cispo";
import { clipCov, klCov } from "./losses/covariance";
import { gspo, ppo } from "./losses/ppo";
import { coherence, diversity } from "./rewardTerms/carl";

/** Our methods. Settings, pickers, help and the reference are made from these lists; the first is the default. */
export const BUILT_IN: { readonly [Kind in MethodKind]: readonly Methods[Kind][] } = {
  advantage: [
    grpo,
    drGrpo,
    rloo,
    gae,
    bilevelGae,
    reinforcePlusPlus,
    reinforcePlusPlusBaseline,
    passAtK,
    maxRl,
  ],
  loss: [ppo, gspo, cispo, clipCov, klCov],
  filter: [...ranking, bestWorst],
  rewardTerm: [coherence, diversity],
  metric: [],
  controller: [],
};
