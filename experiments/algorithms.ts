import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm } from "./runs";
import { minus, table, valuesAt, withRange } from "./tables";
import { BUILT_IN_REGISTRY } from "../src/config/registry";

const STEPS = 300;
const SETTINGS = ["entropyCoef=0.001", "outOfReach=0"];

/** Whether each algorithm learns Sokoban when nothing is staged against it. */
export async function algorithms(): Promise<string> {
  const arms = Object.entries(BUILT_IN_REGISTRY.algorithms).map(([name, { title }]): [string, Arm] => [
    title,
    sparse({ preset: "template-collapse", set: [`algorithm=${name}`, ...SETTINGS], steps: STEPS }, STEPS),
  ]);
  const results = await trainArms(Object.fromEntries(arms), freshSeeds(5));
  const rows = Object.entries(results).map(([title, runs]) => {
    const [before, after] = [valuesAt(runs, "val/success", 0), valuesAt(runs, "val/success")];
    return [title, withRange(after), withRange(minus(after, before))];
  });
  return table(["Algorithm", `Success at step ${STEPS}`, "Gain over the base policy"], rows);
}
