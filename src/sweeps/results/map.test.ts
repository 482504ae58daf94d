import { expect, it } from "vitest";
import { parseSweep, planSweep } from "../plan/plan";
import { diagnose } from "../../analysis/diagnosis";
import { MAP } from "./map";
import { ENDINGS } from "./ending";
import { figuresOf } from "./outputs";
import { digestOf, recordOf } from "./record";

const plan = (axes, seeds = 1) =>
  planSweep(
    parseSweep({ preset: "template-collapse", set: {}, changes: [], axes, seed: 1, seeds, steps: 200 }),
  );

/** A run whose MI and success follow these functions of the step. */
function reports(mi, success = () => 0.3, steps = 200) {
  return Array.from({ length: steps + 1 }, (_, step) => ({
    step,
    metrics: step % 10 ? {} : { "probe/mi": mi(step), "probe/entropy": 2, "val/success": success(step) },
  }));
}

const HEALTHY = reports(
  () => 2,
  (step) => 0.3 + step / 400,
);
const COLLAPSED = reports((step) => 2 - step / 110);

it("gives a run the title of the lab's verdict", () => {
  const runs = [
    HEALTHY,
    COLLAPSED,
    reports((step) => 0.2 + Math.abs(step - 100) / 60),
    reports(
      () => 2,
      (step) => 0.6 - step / 400,
    ),
    reports(
      () => 2,
      () => 0,
    ),
    reports(() => 2, undefined, 10),
  ];
  const names = runs.map((run) => ENDINGS[digestOf(recordOf({ reports: run }), []).ending].name);
  expect(names).toEqual(runs.map((run) => diagnose(run).title));
  expect(new Set(names).size).toBe(runs.length);
});

it("puts each run in the cell of its values, with numbers rising to the right and upwards", () => {
  const grid = plan([
    { path: "entropyCoef", values: [0.1, 0] },
    { path: "learningRate", values: [0.001, 0.002] },
  ]);
  const diverged = { reports: HEALTHY.slice(0, 50), error: { kind: "diverged", message: "" } };
  const digests = [{ reports: COLLAPSED }, diverged, { reports: HEALTHY }].map((run) =>
    digestOf(recordOf(run), []),
  );
  const svg = MAP.draw({ plan: grid, digests, metrics: [], arms: [0, 1, 2, 3] });
  const tiles = [...svg.matchAll(/<rect x="([\d.]+)" y="([\d.]+)"[^>]*data-arm="(\d)"[^>]*><title>([^<]*)/g)];
  const asRead = tiles.sort((a, b) => a[2] - b[2] || a[1] - b[1]).map((tile) => `${tile[3]} ${tile[4]}`);
  expect(asRead).toEqual([
    "3 entropyCoef=0, learningRate=0.002, seed 1: To come",
    "1 entropyCoef=0.1, learningRate=0.002, seed 1: Diverged, success 0.40",
    "2 entropyCoef=0, learningRate=0.001, seed 1: Healthy, success 0.80",
    "0 entropyCoef=0.1, learningRate=0.001, seed 1: Template collapse, success 0.30",
  ]);
});

it("maps any sweep over two settings, with a panel for each value of a third", () => {
  const filter = { path: "filter.enabled", values: [false, true] };
  const three = ["klCoef", "entropyCoef"].map((path) => ({ path, values: [0, 0.1, 0.2] }));
  const mapOf = (axes) => figuresOf(plan(axes)).map;
  expect(mapOf([filter, { path: "klCoef", values: [1] }])).toBeUndefined();
  const [{ pages, draw }, grid] = [mapOf([filter, ...three]), plan([filter, ...three])];
  expect(draw({ plan: grid, digests: [], metrics: [], arms: pages(grid)[0] }).match(/Filter: \w+/g)).toEqual([
    "Filter: off",
    "Filter: on",
  ]);
});
