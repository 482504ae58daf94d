import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm } from "./runs";
import { keptAt, table, valuesAt, withInterval, withRange } from "./tables";

const demo = (...set: string[]): Arm => sparse({ preset: "template-collapse", set, steps: 600 }, 600);

/** The demo beside its control, which takes the staging away and has no filter. */
export async function control(): Promise<string> {
  const arms = {
    "The demo, no filter": demo(),
    "The demo, filter": demo("filter.enabled=true"),
    "The paper's entropy bonus, no filter": demo("entropyCoef=0.001"),
  };
  const runs = await trainArms(arms, freshSeeds(5));
  const filtered = runs["The demo, filter"];
  const rows = Object.entries(runs).map(([name, each]) => [
    name,
    withRange(keptAt(each, "probe/mi")),
    withRange(valuesAt(each, "val/success")),
    each === filtered ? "" : withInterval(valuesAt(each, "val/success"), valuesAt(filtered, "val/success")),
  ]);
  return table(["Arm", "MI kept", "Success", "Success against the filter [95% interval]"], rows);
}
