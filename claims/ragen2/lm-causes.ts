import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { during } from "../../src/sweeps/claims/statistics";
import { ENTROPY, MI, SUCCESS, SUMS, SUMS_DIFFER } from "../setups";

const [BASE, NO_BONUS] = ["As it is", "No entropy bonus"];
const OTHERS: Claim["arms"] = {
  "No format penalty": { formatPenalty: 0 },
  "No division by the spread": { advantage: "dr-grpo" },
  "No hard sums": { outOfReach: 0 },
  PPO: { algorithm: "ppo" },
  "No generic examples": { "math.briefing": "worked", "math.hard": "wrong-key" },
};
const arms = { [BASE]: {}, [NO_BONUS]: { entropyCoef: 0 }, ...OTHERS };
const { level: late } = during(20, 30);
const byArm = (metric: string): Record<string, ReturnType<typeof late>> =>
  Object.fromEntries(Object.keys(arms).map((arm) => [arm, late(arm, metric)]));

export default {
  id: "lm-causes",
  paper: "RAGEN-2",
  source: "Fig. 3",
  title: "It is the regulariser that makes a language model's reasoning generic",
  reported:
    "Where rewards hardly vary, the task's gradient is weak and the regulariser's is not, so the regulariser leads the update. We take each possible cause out of our collapse in turn, and read steps 20 to 30. No arm has a filter.",
  setup: SUMS,
  seeds: firstSeeds(2),
  arms,
  test: [
    above("MI is higher without the entropy bonus", late(NO_BONUS, MI), late(BASE, MI)),
    ...Object.keys(OTHERS).map((arm) =>
      shown(`${arm}: MI, against the run as it is`, late(arm, MI), late(BASE, MI)),
    ),
  ],
  figure: [
    { title: "MI", rows: byArm(MI), cover: [0, 2] },
    { title: "Success", rows: byArm(SUCCESS), cover: [0, 1] },
    { title: "Entropy", rows: byArm(ENTROPY), cover: [0] },
  ],
  differs: `${SUMS_DIFFER} The arm without generic examples has two worked ones under another instruction, and its hard sums are easy ones with a wrong answer key.`,
} satisfies Claim;
