import { writeFile } from "node:fs/promises";
import { COMPARISON_FIGURES } from "../src/sweeps/results/comparisonFigures";
import {
  differencesOf,
  differenceText,
  methodNote,
  scoreText,
  type Scored,
  type Tuned,
} from "../src/sweeps/results/differences";
import { shortRuns } from "../src/sweeps/results/notes";
import { COMPARISON_SEEDS } from "../src/sweeps/plan/comparison";
import { SUITE } from "../src/sweeps/plan/suite";
import { BUILT_IN_REGISTRY } from "../src/config/registry";
import { against, PLACEBOS, tryPlacebo } from "./placebos";
import { recordsOf } from "./studies";
import { table } from "./tables";

const FIGURE = new URL("../docs/figures/compare.svg", import.meta.url);
const TRIAL = { tasks: SUITE, ...COMPARISON_SEEDS, train: recordsOf };

const marked = ({ learningRate }: Tuned, cell: string): string => (learningRate > 0 ? cell : `${cell} †`);

function tableOf(heading: string, [first, ...more]: readonly (readonly Scored[])[]): string {
  const rows = [first, ...more].flatMap((scored) =>
    scored[0].rows.map(({ arm }, place) => [
      arm,
      ...scored.map(({ rows: { [place]: row } }) =>
        marked(row, row.verdict === "tie" ? differenceText(row) : `**${differenceText(row)}**`),
      ),
    ]),
  );
  return table(
    [heading, ...first.map(({ task }) => task.title)],
    [
      ["_Before training_", ...first.map(({ baseline, decimals }) => scoreText(baseline.start, decimals))],
      [
        "_GRPO_",
        ...first.map(({ baseline, decimals }) => marked(baseline, scoreText(baseline.mean, decimals))),
      ],
      ...rows,
    ],
  );
}

/** What `collapse-lab compare` gives for every built-in algorithm, and for the placebos. It fails if one of those wins. */
export async function compare(): Promise<string> {
  const placebos: Scored[][] = [];
  for (const placebo of Object.values(PLACEBOS)) {
    const scored = await tryPlacebo(placebo, TRIAL);
    const won = scored.find(({ rows }) => rows[0].verdict === "higher");
    if (won)
      throw new Error(
        `The placebo “${placebo.name}” is higher on ${won.task.name}, so the suite is unsound.`,
      );
    placebos.push(scored);
  }

  const others = Object.keys(BUILT_IN_REGISTRY.algorithms).filter((name) => name !== "grpo");
  const results = await against(
    others.map((algorithm) => ({ set: { algorithm } })),
    TRIAL,
  );
  const { plan, digests } = results;
  await writeFile(
    FIGURE,
    COMPARISON_FIGURES.differences.draw({ ...results, arms: [...plan.sweep.arms.keys()] }),
  );
  const scored = differencesOf(results);
  const notes = [methodNote(scored), ...shortRuns(plan, digests, [...plan.arms.keys()])];
  return [
    tableOf("Method", [scored]),
    `A difference in bold is higher or lower, and † marks an arm that counts as untrained. ${notes.join(" ")}`,
    tableOf("Placebo, each in a comparison of its own", placebos),
  ].join("\n\n");
}
