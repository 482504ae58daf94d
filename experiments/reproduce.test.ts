// The recorded results, figures and docs must follow from the present claims and code: `npm run reproduce`.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { CLAIMS } from "../claims";
import { claimArm, curveOf, metricsOf, pointsOf, seedsOf } from "../src/sweeps/claims/runs";
import { recordOf } from "../src/sweeps/results/record";
import { trainJob } from "../src/train/run/job";
import { claimHash, docsFigure, readRecord, TABLES } from "./record";

const at = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), "utf8");
const recorded = readRecord();
const ids = CLAIMS.map(({ id }) => id);

/** The only points that may lack a value, by metric. */
const GAPS = {
  // A point is the mean of ten batches, but the first is one batch, which may hold no prompt that can pay.
  "train/success_in_reach": [0],
  // A rank correlation is undefined while all replies are as long as each other.
  "rollout/rv_spearman_length": [0, 1],
};

it("every claim's file is listed once, and has results and a figure", () => {
  const files = readdirSync(at("claims"), { recursive: true }).flatMap(
    (path) => /[\\/](.*)\.ts$/.exec(path)?.[1] ?? [],
  );
  expect(files.sort()).toEqual(ids.toSorted());
  expect(readdirSync(at("public/results/claims")).sort()).toEqual(ids.map((id) => `${id}.json`).sort());
  expect(readdirSync(at("docs/figures"))).toEqual(expect.arrayContaining(ids.map((id) => `${id}.svg`)));
});

it.each(CLAIMS)("$id was recorded as it is now stated", (claim) => {
  const results = recorded[claim.id];
  expect(claim.test.some((comparison) => comparison.expect)).toBe(true);
  expect(results.seeds).toEqual(seedsOf(claim));
  expect(results.runs).toBe(claimHash(claim));
  for (const arm of Object.keys(claim.arms)) {
    expect(Object.keys(results.curves[arm])).toEqual(metricsOf(claim, arm));
    for (const [metric, curves] of Object.entries(results.curves[arm])) {
      const whole = pointsOf(claim).map((step, point) => {
        if (step > claim.setup.ends?.[arm]) return null;
        return GAPS[metric]?.includes(point)
          ? expect.toBeOneOf([null, expect.any(Number)])
          : expect.any(Number);
      });
      expect(curves, `${arm}: ${metric}`).toEqual(results.seeds.map(() => whole));
    }
  }
  expect(read(`docs/figures/${claim.id}.svg`)).toBe(docsFigure(claim, results));
});

it("the verdicts in the docs follow from the recorded curves", () => {
  const words = (markdown) => markdown.replace(/[\s\\-]+/g, " ");
  for (const [page, , tableOf] of TABLES)
    expect(words(read(`docs/${page}`))).toContain(words(tableOf(recorded)));
});

it.each([
  ["headline-demo", "Top-p", 4],
  ["arew-modes", "AS and BT", 2],
  ["coherence-trap", "Coherence", 3],
])("training still gives the first points of %s", async (id, arm, points) => {
  const claim = CLAIMS.find((each) => each.id === id);
  const job = { ...claimArm(claim, arm), seed: seedsOf(claim)[1], steps: pointsOf(claim)[points - 1] };
  const store = { read: async (file) => readFileSync(at(`public/base/${file}`)) };
  const run = recordOf(await trainJob(job, { store }));
  for (const [metric, seeds] of Object.entries(recorded[id].curves[arm]))
    expect(curveOf(claim, arm, metric, run).slice(0, points)).toEqual(seeds[1].slice(0, points));
});
