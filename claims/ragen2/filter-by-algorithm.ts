import type { Claim } from "../../src/analysis/claims/claim";
import { peak } from "../../src/analysis/claims/statistics";
import { crossed } from "../crossed";
import { PAPER, PAPER_DIFFERS, SUCCESS, TOP_P } from "../setups";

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
  setup: PAPER,
  arms: {
    ...crossed(
      { PPO: { algorithm: "ppo" }, GRPO: {}, "Dr. GRPO": { algorithm: "dr-grpo" } },
      { "no filter": {}, "top-p": TOP_P },
    ),
    "DAPO, no filter": { algorithm: "dapo" },
  },
  test: [
    {
      says: "Filtering raises peak success under PPO",
      value: filtered[0],
      against: plain[0],
      expect: "above",
      margin: 0.02,
    },
    { says: "It does so under DAPO", value: filtered[1], against: plain[1], expect: "above", margin: 0.02 },
    { says: "It does so under GRPO", value: filtered[2], against: plain[2], expect: "above", margin: 0.02 },
    { says: "Its gain under Dr. GRPO", value: filtered[3], against: plain[3] },
  ],

  figure: ALGORITHMS.map((name, i) => ({
    title: `Peak success under ${name}`,
    rows: { "No filter": plain[i], "Top-p": filtered[i] },
    cover: [1],
  })),
  differs: `${PAPER_DIFFERS} Our DAPO is PPO without the groups that do not vary, so with top-p the two are the same run.`,
} satisfies Claim;
