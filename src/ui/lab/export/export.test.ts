import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { History } from "../../../formats/history";
import { forkArm } from "../../state/arms";
import { presetExperiment } from "../../state/experiments";
import { metricsCsv } from "./csv";
import { fileName } from "./download";
import { figureSvg } from "./figure";
import { ticks } from "../../../analysis/figure/ticks";

const NAME = '=HYPERLINK("x"), <script>&\u0001';
const base = presetExperiment("template-collapse", { seed: 7, seeds: 2, title: "</title><a>" });
const forked = forkArm(base, { id: 1, fork: { parent: 0, step: 1 } }, { "filter.enabled": true });
const experiment = { ...forked, arms: forked.arms.with(1, { ...forked.arms[1], name: NAME }) };

function recorded(steps, metricsAt) {
  const history = new History(2);
  for (let step = 0; step <= steps; step++) {
    history.append(
      [0, 1].map((seed) => ({ step, metrics: metricsAt(step, seed), notices: [], stopped: false })),
    );
  }
  return history;
}

function figureOf(history) {
  const none = { steps: [], mean: [], low: [], high: [], bySeed: [] };
  return figureSvg({ experiment, keys: ["probe/mi"], series: (_, key) => history.columns.get(key) ?? none });
}

const curves = (svg) => [...svg.matchAll(/<path d="([^"]+)"([^>]+)stroke-linejoin/g)];

describe("CSV", () => {
  it("has a row for each arm, seed and step, with names as text and numbers as numbers", () => {
    const history = recorded(2, (step, seed) => ({
      "reward/mean": -step - seed / 3,
      ...(step === 0 && { "probe/mi": seed || null }),
    }));
    const recordings = new Map([0, 1].map((id) => [id, { history, checkpoints: [] }]));
    const { data, errors } = Papa.parse(metricsCsv({ experiment, recordings }).join(""), {
      header: true,
      skipEmptyLines: true,
    });
    expect([errors, data.length]).toEqual([[], 12]);
    expect(data[0]).toEqual({
      arm: "No filter",
      seed: "7",
      step: "0",
      changes: "",
      "probe/mi": "",
      "reward/mean": "0",
    });
    expect(data[11]).toMatchObject({
      arm: `'${NAME}`,
      seed: "8",
      changes: "filter.enabled=true",
      "reward/mean": String(-2 - 1 / 3),
    });
  });
});

describe("a figure", () => {
  const history = recorded(4, (step, seed) => ({
    "reward/mean": 0,
    "probe/mi": step === 2 ? null : step + seed,
    "probe/mi_ceiling": 5,
  }));
  const svg = figureOf(history);

  it("puts points where the axes say, and leaves a gap where there is no value", () => {
    // Steps 0–4 span x = 46–286, and values 0–5 span y = 194–36.
    expect(curves(svg).map(([, path]) => path)).toEqual([
      "M46 178.2 106 146.6M226 83.4 286 51.8",
      "M106 146.6M226 83.4 286 51.8",
    ]);
  });

  it("has bands, a ceiling, the change and the seeds, and tells arms apart without colour", () => {
    expect(svg.match(/fill-opacity/g)).toHaveLength(4);
    for (const words of ["Mutual information (nats)", ">ceiling<", "(a) from step 2: Filter on", "seeds 7–8"])
      expect(svg).toContain(words);
    expect(curves(svg).map(([, , style]) => style.includes("dasharray"))).toEqual([false, true]);
  });

  it.each([
    ["template-collapse", true],
    ["lm-sokoban", false],
  ])("of %s draws the ceiling of entropy: %s", (preset, drawn) => {
    const { columns } = recorded(2, () => ({
      "reward/mean": 0,
      "probe/entropy": 1,
      "probe/entropy_ceiling": 9,
    }));
    const shown = { experiment: presetExperiment(preset), keys: ["probe/entropy"] };
    expect(figureSvg({ ...shown, series: (_, key) => columns.get(key) }).includes(">ceiling<")).toBe(drawn);
  });

  it("keeps typed names as text", () => {
    expect(svg).not.toMatch(/<script|<a>|\p{Cc}/u);
    expect(svg).toContain("&#60;script&#62;&#38;");
  });

  it("stays small at 20,000 steps, and keeps a spike of one step", () => {
    const long = figureOf(
      recorded(20_000, (step) => ({ "reward/mean": 0, "probe/mi": step === 12_345 ? 5 : 1 })),
    );
    expect(long.length).toBeLessThan(150_000);
    expect(curves(long)[0][1]).toContain("194.14 36 ");
  });

  it("can be drawn before the first step", () => {
    expect(figureOf(new History(2))).not.toMatch(/NaN|Infinity|undefined/);
  });

  it("has round ticks that cover the data", () => {
    expect([ticks(0, 3.47), ticks(-0.12, 0.3), ticks(0, 0), ticks(0, 2, 1)]).toEqual([
      [0, 1, 2, 3, 4],
      [-0.2, -0.1, 0, 0.1, 0.2, 0.3],
      [0, 0.2],
      [0, 1, 2],
    ]);
  });
});

it("makes a safe file name of any title", () => {
  expect(["../../Ça va: <1>?", "***"].map((title) => fileName(title, "csv"))).toEqual([
    "ça-va-1.csv",
    "run.csv",
  ]);
});
