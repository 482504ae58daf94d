import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { peak } from "../../src/sweeps/claims/statistics";
import { crossed } from "../crossed";
import { RAGEN2, RAGEN2_DIFFERS, SUCCESS, TOP_P } from "../setups";

const ALGORITHMS = ["PPO", "DAPO", "GRPO", "Dr. GRPO"];
const plain = ALGORITHMS.map((name) => peak(`${name}, no filter`, SUCCESS));
const filtered = ["PPO", "PPO", "GRPO", "Dr. GRPO"].map((name) => peak(`${name}, top-p`, SUCCESS));

export default {
  id: "filter-by-algorithm",
  paper: "RAGEN-2",
  source: "Table 4",
  title: "Filtering raises peak success on Sokoban under PPO, DAPO and GRPO",
  reported:
    "Filtering helps under three of four algorithms on Sokoban. Under Dr. GRPO it makes next to no difference.",
  numbers: [
    ["Sokoban", "Unfiltered, %", "With the filter"],
    ["PPO", "12.9", "+16.0"],
    ["DAPO", "16.2", "+5.1"],
    ["GRPO", "12.1", "+9.0"],
    ["Dr. GRPO", "12.1", "−0.4"],
  ],
  setup: RAGEN2,
  arms: {
    ...crossed(
      { PPO: { algorithm: "ppo" }, GRPO: { algorithm: "grpo" }, "Dr. GRPO": { algorithm: "dr-grpo" } },
      { "no filter": {}, "top-p": TOP_P },
    ),
    "DAPO, no filter": { algorithm: "dapo" },
  },
  test: [
    above("Filtering raises peak success under PPO", filtered[0], plain[0]),
    above("It does so under DAPO", filtered[1], plain[1]),
    above("It does so under GRPO", filtered[2], plain[2]),
    shown("Its gain under Dr. GRPO", filtered[3], plain[3]),
  ],
  figure: ALGORITHMS.map((name, i) => ({
    title: `Peak success under ${name}`,
    rows: { "No filter": plain[i], "Top-p": filtered[i] },
    cover: [1],
  })),
  differs: `${RAGEN2_DIFFERS} Our DAPO is PPO without the groups that do not vary, so with top-p the two are the same run.`,
} satisfies Claim;
