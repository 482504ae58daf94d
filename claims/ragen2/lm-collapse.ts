import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above, over, shown, under } from "../../src/sweeps/claims/comparisons";
import { during, gap, start } from "../../src/sweeps/claims/statistics";
import { fig5 } from "../paperCurves";
import { AT_RANDOM, ENTROPY, MI, RETRIEVAL, SUCCESS, SUMS, SUMS_DIFFER, TOP_P } from "../setups";

const RESCUED = "Top-p from step 10";
const { level: late, kept } = during(20, 30);
const [atSwitch, falling, atEnd] = [during(10, 10), during(5, 20), during(40, 40)];

export default {
  id: "lm-collapse",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title:
    "A pretrained language model collapses into fluent templates without the filter, and calculates with it",
  reported:
    "Without a filter, the model's reasoning stops tracking its input while its entropy holds, and success does not rise. With top-p, retrieval accuracy stays up and success doubles. The bounds of this test are our own aims. Unless a part says otherwise, it reads steps 20 to 30.",
  paperFigure: fig5(["No filter", "Top-p"]),
  setup: { ...SUMS, steps: 40, ends: { "No filter": 30, "Top-p": 30, "At random": 30 } },
  seeds: firstSeeds(10),
  arms: { "No filter": {}, "Top-p": TOP_P, "At random": AT_RANDOM, [RESCUED]: {} },
  changes: { [RESCUED]: [{ step: 10, path: "filter.enabled", value: true }] },
  test: [
    over(
      "The base model's MI is at least half of its ceiling of 2.08",
      start("No filter", MI),
      Math.log(8) / 2,
    ),
    under("Unfiltered, at most a quarter of the MI is kept", kept("No filter", MI), 0.25),
    under(
      "Unfiltered, success is below its start",
      gap(late("No filter", SUCCESS), start("No filter", SUCCESS)),
      0,
    ),
    over(
      "Unfiltered, entropy over steps 5 to 20 is above 0.6 of its start",
      falling.kept("No filter", ENTROPY),
      0.6,
    ),
    under(
      "Unfiltered, entropy over steps 5 to 20 is below 1.4 of its start",
      falling.kept("No filter", ENTROPY),
      1.4,
    ),
    over("Unfiltered, at least half of the sentences are distinct", late("No filter", "probe/distinct"), 0.5),
    over(
      "Unfiltered, the text is no word salad: its fluency is within one nat a token of its start",
      gap(late("No filter", "probe/fluency"), start("No filter", "probe/fluency")),
      -1,
    ),
    over("With top-p, all of the MI is kept", kept("Top-p", MI), 1),
    over(
      "With top-p, success is at least 0.5 higher than unfiltered",
      gap(late("Top-p", SUCCESS), late("No filter", SUCCESS)),
      0.5,
    ),
    over("With top-p, most of the reasoning is right working", late("Top-p", "probe/grounded"), 0.5),
    under("With as many groups at random, at most half of the MI is kept", kept("At random", MI), 0.5),
    under(
      "With as many groups at random, success gains less than 0.02",
      gap(late("At random", SUCCESS), start("At random", SUCCESS)),
      0.02,
    ),
    over("With top-p from step 10, MI is back at its start by step 40", atEnd.kept(RESCUED, MI), 1),
    above(
      "With top-p from step 10, success is higher at step 40 than at step 10",
      atEnd.level(RESCUED, SUCCESS),
      atSwitch.level(RESCUED, SUCCESS),
    ),
    shown(
      "Unfiltered, the training batch's entropy over steps 5 to 20, against its start",
      falling.level("No filter", "train/entropy"),
      start("No filter", "train/entropy"),
    ),
    shown("Entropy with top-p, against unfiltered", late("Top-p", ENTROPY), late("No filter", ENTROPY)),
    shown(
      "Unfiltered, the share of whole lines, against its start",
      late("No filter", "train/format_valid"),
      start("No filter", "train/format_valid"),
    ),
  ],
  figure: [
    { metric: SUCCESS, cover: [1] },
    { metric: RETRIEVAL, cover: [1] },
    { metric: ENTROPY, cover: [0] },
    { metric: MI, cover: [2] },
  ],
  differs: SUMS_DIFFER,
} satisfies Claim;
