// The recorded results, figures and docs must follow from the present claims and code: `npm run reproduce`.
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { CLAIMS } from "../claims";
import { claimFigure } from "../src/analysis/claims/figure";
import { curveOf, jobOf, metricsOf, pointsOf, seedsOf } from "../src/analysis/claims/runs";
import { trainJob } from "../src/train/run/job";
import { jobsOf, readRecord, TABLES } from "./record";
import { fingerprint } from "./runCache";

const at = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), "utf8");
const recorded = readRecord();
const ids = CLAIMS.map(({ id }) => id);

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
  expect(results.runs).toBe(fingerprint(jobsOf(claim)));
  for (const arm of Object.keys(claim.arms)) {
    expect(Object.keys(results.curves[arm])).toEqual(metricsOf(claim, arm));
    const curves = Object.values(results.curves[arm]).flat();
    for (const curve of curves) expect(curve).toHaveLength(pointsOf(claim).length);
    // A point may have no value, such as success in a batch with no prompt that can pay.
    for (const curve of curves) expect(curve).toContainEqual(expect.any(Number));
  }
  expect(read(`docs/figures/${claim.id}.svg`).trim()).toBe(claimFigure(claim, results));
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
  const job = { ...jobOf(claim, arm, seedsOf(claim)[1]), steps: pointsOf(claim)[points - 1] };
  const store = { read: async (file) => readFileSync(at(`public/base/${file}`)) };
  const { reports } = await trainJob(job, { store });
  for (const [metric, seeds] of Object.entries(recorded[id].curves[arm]))
    expect(curveOf(claim, arm, metric, reports).slice(0, points)).toEqual(seeds[1].slice(0, points));
});
