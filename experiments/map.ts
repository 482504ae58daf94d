import { writeFile } from "node:fs/promises";
import { ENDINGS } from "../src/sweeps/results/ending";
import { digestOf, finalOf } from "../src/sweeps/results/record";
import { drawRecordedMap, RECORDED_MAPS_FILE, type RecordedMap } from "../src/sweeps/results/recordedMaps";
import { parseSweep, planSweep } from "../src/sweeps/plan/plan";
import { recordsOf } from "./studies";
import { table } from "./tables";

const BONUS = { path: "entropyCoef", values: [0.001, 0.005, 0.0125, 0.025, 0.05] };
const FILTER = { path: "filter.enabled", values: [false, true] };
/** Each map's second axis, which passes through the demo's value. */
const MAPS = {
  "learning-rate": { path: "learningRate", values: [0.0003, 0.0007, 0.0015, 0.003] },
  "out-of-reach": { path: "outOfReach", values: [0, 0.5, 0.7, 0.9] },
};
const DEMO = { preset: "template-collapse", set: {}, changes: [], seed: 101, seeds: 3, steps: 300 };

const at = (path: string): URL => new URL(`../${path}`, import.meta.url);

/** Records the maps of collapse for the page, draws them for the docs, and counts their outcomes. */
export async function map(): Promise<string> {
  const recorded: Record<string, RecordedMap> = {};
  const counts: [string, string[]][] = [];
  for (const [name, axis] of Object.entries(MAPS)) {
    const plan = planSweep(parseSweep({ ...DEMO, axes: [BONUS, axis, FILTER] }));
    const runs = (await recordsOf(plan)).map((record) => {
      const digest = digestOf(record, []);
      return { outcome: digest.ending, success: finalOf(digest, "val/success") };
    });
    recorded[name] = { sweep: plan.sweep, runs };
    await writeFile(at(`docs/figures/map-${name}.svg`), drawRecordedMap(recorded[name]));
    for (const on of FILTER.values) {
      const own = plan.runs.filter(({ arm }) => plan.arms[arm].config["filter.enabled"] === on);
      counts.push([
        `Bonus × ${name.replaceAll("-", " ")}, filter ${on ? "on" : "off"}`,
        own.map(({ index }) => runs[index].outcome),
      ]);
    }
  }
  await writeFile(at(`public/${RECORDED_MAPS_FILE}`), `${JSON.stringify(recorded)}\n`);
  const seen = Object.entries(ENDINGS).filter(([key]) =>
    counts.some(([, outcomes]) => outcomes.includes(key)),
  );
  return table(
    ["Runs that ended as", ...seen.map(([, { name }]) => name)],
    counts.map(([title, outcomes]) => [
      title,
      ...seen.map(([key]) => String(outcomes.filter((each) => each === key).length)),
    ]),
  );
}
