import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm } from "./runs";
import { table, valuesAt, withInterval, withRange } from "./tables";

const STEPS = 400;
const [SUCCESS, SWAPPED] = ["val/success", "val/success_swapped"];

const arm = (preset: string, ...set: string[]): Arm =>
  sparse({ preset, set: ["metrics.swapReasoning=true", ...set], steps: STEPS }, STEPS);

/** Success with the policy's own reasoning and with another problem's, beside what the probe says of it. */
export async function swap(): Promise<string> {
  const runs = await trainArms(
    {
      "`hidden-collapse`": arm("hidden-collapse"),
      "`hidden-collapse`, filter": arm("hidden-collapse", "filter.enabled=true"),
      "`template-collapse`": arm("template-collapse"),
    },
    freshSeeds(5),
  );
  const rows = [
    ["The base policy", runs["`hidden-collapse`"], 0] as const,
    ...Object.entries(runs).map(([name, each]) => [name, each, STEPS] as const),
  ].map(([name, each, step]) => [
    name,
    ...["probe/mi", "probe/generic", SUCCESS, SWAPPED].map((key) => withRange(valuesAt(each, key, step))),
    withInterval(valuesAt(each, SUCCESS, step), valuesAt(each, SWAPPED, step)),
  ]);
  return table(
    ["Policy", "MI", "Generic phrases", "Success", "Swapped", "Success lost [95% interval]"],
    rows,
  );
}
