import { join } from "node:path";
import { meanInterval } from "../analysis/figure";
import { FIGURES } from "../analysis/sweep/figures";
import { digestOf, finalOf, metricKeys, type Digest, type Digests } from "../analysis/sweep/record";
import { TABLES } from "../analysis/sweep/tables";
import { runsOfArm, type Plan } from "../schema/sweepPlan";
import type { SweepFolder } from "./sweepFolder";

const MOST_ARMS_PRINTED = 40;

/** Each arm's final values, as a mean and the half-width of its 95% interval. */
function overview(plan: Plan, digests: Digests, metrics: readonly string[]): string {
  const rows = plan.arms.map(({ name }, arm) => {
    const cells = metrics.map((key) => {
      const interval = meanInterval(runsOfArm(plan, arm).map(({ index }) => finalOf(digests[index], key)));
      if (!interval) return "–";
      const margin = interval.high - interval.mean;
      return `${interval.mean.toPrecision(3)}${Number.isFinite(margin) ? ` ± ${margin.toPrecision(2)}` : ""}`;
    });
    return [name, ...cells];
  });
  const lines = [["arm", ...metrics], ...rows];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(widths[column] + 3))
        .join("")
        .trimEnd(),
    )
    .join("\n");
}

/** Writes the tables and figures of a sweep whose runs are all in the folder. They depend on nothing else. */
export async function writeReport(
  folder: SweepFolder,
  plan: Plan,
  metrics: readonly string[],
): Promise<Digest[]> {
  const digests: Digest[] = [];
  for (const run of plan.runs) digests.push(digestOf(await folder.load(run), metrics));

  for (const [name, table] of Object.entries(TABLES))
    await folder.write(name, table({ plan, digests, read: (run) => folder.load(run) }));
  for (const [name, { pages, draw }] of Object.entries(FIGURES)) {
    const all = pages(plan);
    for (const [page, arms] of all.entries()) {
      const number = all.length > 1 ? `-${String(page + 1).padStart(String(all.length).length, "0")}` : "";
      await folder.write(join("figures", `${name}${number}.svg`), draw({ plan, digests, metrics, arms }));
    }
  }
  await folder.tidy();

  const measured = metricKeys(digests);
  for (const key of metrics)
    if (!measured.includes(key)) console.error(`No run measured ${key}, so its panels are empty.`);
  if (plan.arms.length <= MOST_ARMS_PRINTED) console.log(overview(plan, digests, metrics));
  console.error(`Wrote ${Object.keys(TABLES).join(", ")} and figures in ${folder.path}.`);
  return digests;
}
