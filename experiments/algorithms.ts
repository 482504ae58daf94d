import { ALGORITHMS } from "../src/schema/algorithms";
import { freshSeeds, trainArms, type Arm } from "./runs";
import { table, valuesAt, withRange } from "./tables";

const STEPS = 300;
const SETTINGS = ["entropyCoef=0.001", "outOfReach=0", "metrics.probeEvery=0", "metrics.informationEvery=0"];

/** Whether each algorithm learns Sokoban when nothing is staged against it. */
export async function algorithms(): Promise<string> {
  const arms = Object.entries(ALGORITHMS).map(([name, { title }]): [string, Arm] => [
    title,
    {
      preset: "template-collapse",
      set: [`algorithm=${name}`, ...SETTINGS, `metrics.validateEvery=${STEPS}`],
      steps: STEPS,
    },
  ]);
  const results = await trainArms(Object.fromEntries(arms), freshSeeds(5));
  const rows = Object.entries(results).map(([title, runs]) => {
    const [before, after] = [valuesAt(runs, "val/success", 0), valuesAt(runs, "val/success")];
    return [title, withRange(after), withRange(after.map((success, i) => success - before[i]))];
  });
  return table(["Algorithm", `Success at step ${STEPS}`, "Gain over the base policy"], rows);
}
