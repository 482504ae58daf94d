/** The maps of collapse that ship with the lab. `npm run results -- map` records them. */
import { presetConfig, type PresetName } from "../../config/presets";
import { parseSweep, planSweep, type Sweep } from "../plan/plan";
import type { Plan } from "../plan/runs";
import type { Look } from "../../analysis/figure";
import { axisTitle, drawMap, type MappedRun } from "./map";

export const RECORDED_MAPS_FILE = "results/maps.json";

/** A sweep and what became of each of its runs, by index. */
export interface RecordedMap {
  readonly sweep: Sweep;
  readonly runs: readonly MappedRun[];
}

export type RecordedMaps = Readonly<Record<string, RecordedMap>>;

const LANDMARKS: readonly { symbol: string; preset: PresetName; name: string; caveat: string }[] = [
  { symbol: "★", preset: "template-collapse", name: "the demo", caveat: "" },
  {
    symbol: "◆",
    preset: "paper-recipe",
    name: "the paper's recipe",
    caveat: "It also differs from these runs in its algorithm, batch and length.",
  },
];

export function planOfMap({ sweep }: RecordedMap): Plan<Sweep> {
  return planSweep(parseSweep(sweep));
}

export function drawRecordedMap(map: RecordedMap, look: Look = {}): string {
  const plan = planOfMap(map);
  const landmarks = LANDMARKS.map((landmark) => ({ ...landmark, at: presetConfig(landmark.preset) }));
  const legend = landmarks.map(({ symbol, name, at, caveat }) => {
    const values = plan.sweep.axes
      .slice(0, 2)
      .map((axis) => `${axisTitle(axis, plan.sweep).toLowerCase()} ${at[axis.path]}`);
    return `${symbol} marks ${name}: ${values.join(", ")}. ${caveat}`.trim();
  });
  const notes = [...legend, "These runs were recorded, and are not being trained now."];
  return drawMap({ plan, runs: map.runs, arms: [...plan.arms.keys()], landmarks, notes, ...look });
}
