import { writeFile } from "node:fs/promises";
import { mean } from "simple-statistics";
import { COMPARISON_FIGURES } from "../src/analysis/sweep/comparisonFigures";
import { differencesOf, differenceText, methodNote, scoreText } from "../src/analysis/sweep/differences";
import { shortRuns } from "../src/analysis/sweep/notes";
import { drawnMetrics } from "../src/analysis/sweep/outputs";
import { digestOf } from "../src/analysis/sweep/record";
import { ALGORITHMS } from "../src/schema/config/algorithms";
import { COMPARISON_SEEDS, parseComparison, planComparison } from "../src/schema/sweeps/comparison";
import { SUITE } from "../src/schema/sweeps/suite";
import { runsOfArm } from "../src/schema/sweeps/runs";
import { recordsOf } from "./studies";
import { table } from "./tables";

const FIGURE = new URL("../docs/figures/compare.svg", import.meta.url);

/** What `collapse-lab compare` gives with every built-in algorithm as an arm. The first, GRPO, is the baseline. */
export async function compare(): Promise<string> {
  const arms = Object.keys(ALGORITHMS).map((algorithm) => ({ set: { algorithm } }));
  const plan = planComparison(parseComparison({ tasks: SUITE, set: {}, arms, ...COMPARISON_SEEDS }));
  const digests = (await recordsOf(plan)).map((record) => digestOf(record, drawnMetrics(plan, [])));
  const results = { plan, digests, metrics: [] };
  await writeFile(FIGURE, COMPARISON_FIGURES.differences.draw({ ...results, arms: [...arms.keys()] }));

  const scored = differencesOf(results);
  const [baseline, ...others] = plan.sweep.arms;
  const starts = scored.map(({ metric, arms: [place], decimals }) => {
    const values = runsOfArm(plan, place).map(({ index }) => digests[index].tracks[metric].values[0]!);
    return scoreText(mean(values), decimals);
  });
  const rows = others.map(({ name }, arm) => [
    name,
    ...scored.map(({ rows: { [arm]: row } }) =>
      row.verdict === "tie" ? differenceText(row) : `**${differenceText(row)}**`,
    ),
  ]);
  return [
    table(
      ["Method", ...scored.map(({ task }) => task.title)],
      [
        ["_Score before training_", ...starts],
        [
          `_Score of ${baseline.name}_`,
          ...scored.map((score) => scoreText(score.baseline.mean, score.decimals)),
        ],
        ...rows,
      ],
    ),
    [
      "A difference in bold is higher or lower.",
      methodNote(scored),
      ...shortRuns(plan, digests, [...plan.arms.keys()]),
    ].join(" "),
  ].join("\n\n");
}
