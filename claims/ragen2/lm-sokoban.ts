import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { over, shown, under } from "../../src/sweeps/claims/comparisons";
import { during, gap, start } from "../../src/sweeps/claims/statistics";
import { ENTROPY, MI, SUCCESS } from "../setups";

const [SOLVABLE, HARD] = ["All solvable", "70% unsolvable"];
const GROUNDED = "probe/grounded";
const { level, kept } = during(30, 30);

export default {
  id: "lm-sokoban",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title: "A language model learns Sokoban by RL, and collapses there when most groups carry no signal",
  reported:
    "On Sokoban, success rises under RL, and without a filter the reasoning stops tracking the board. The gain of 0.1 is our own aim. Neither arm has a filter. The test reads step 30. We trained on to step 60 once its result was known, so that part is only shown.",
  setup: {
    preset: "lm-sokoban",
    set: { "metrics.validationSize": 128 },
    steps: 60,
    ends: { [HARD]: 30 },
    every: 15,
    measure: ["probe", "validate"],
    staged:
      "The model starts from a teacher whose moves are random in half of its replies. In one arm, 70% of the training boards cannot be solved.",
  },
  seeds: firstSeeds(3),
  arms: { [SOLVABLE]: {}, [HARD]: { outOfReach: 0.7, stepCost: 0.1 } },
  test: [
    over(
      "With solvable boards, RL adds at least 0.1 of success",
      gap(level(SOLVABLE, SUCCESS), start(SOLVABLE, SUCCESS)),
      0.1,
    ),
    under("With 70% unsolvable, at most half of the MI is kept", kept(HARD, MI), 0.5),
    shown("With 70% unsolvable, success against its start", level(HARD, SUCCESS), start(HARD, SUCCESS)),
    shown("With solvable boards, MI against its start", level(SOLVABLE, MI), start(SOLVABLE, MI)),
    shown(
      "With solvable boards, success at step 60 against its start",
      during(60, 60).level(SOLVABLE, SUCCESS),
      start(SOLVABLE, SUCCESS),
    ),
  ],
  figure: [
    { metric: SUCCESS, cover: [0, 1] },
    { metric: GROUNDED, cover: [0, 1] },
    { metric: ENTROPY, cover: [0] },
    { metric: MI, cover: [0, 2] },
  ],
  differs:
    "The model is SmolLM2-135M-Instruct, warm-started on a teacher and told each board in words. We train GRPO on 8 × 4 episodes for 30 or 60 steps; the paper, PPO on 8 × 16 for hundreds. The arm with unsolvable boards also has the paper's step cost of 0.1. Success is on 128 held-out boards, and MI on 16 replies to 8 of them.",
} satisfies Claim;
