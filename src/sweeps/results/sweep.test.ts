import { describe, expect, it, vi } from "vitest";
import { planOf } from "../plan/study";
import { parseSweep } from "../plan/plan";
import { bandOf } from "../../analysis/figure";
import { FIGURES } from "./figures";
import { brokenRuns, standingOf } from "./notes";
import { Pace, timeLeft, timeWarning } from "./progress";
import { digestOf, recordOf } from "./record";
import { schedule } from "./schedule";
import { runsTable, stepsTable, summaryTable } from "./tables";

const report = (step, metrics = {}) => ({ step, metrics, notices: [], stopped: false });
const plan = (axes, seeds) =>
  planOf(parseSweep({ preset: "template-collapse", set: {}, changes: [], axes, seed: 1, seeds, steps: 2 }));

describe("the pool", () => {
  async function start(count, options = {}) {
    const [workers, results] = [[], []];
    const spawn = (say, die) => workers[workers.push({ say, die, post: vi.fn(), terminate: vi.fn() }) - 1];
    const seeds = plan([], count);
    const over = schedule(seeds, seeds.runs, {
      spawn,
      workers: 2,
      save: async ({ index }, record) => void (results[index] = record),
      ...options,
    });
    await vi.waitFor(() => expect(workers[0].post).toHaveBeenCalled());
    return { workers, results, over };
  }

  it("keeps the steps of a worker that dies, and gives the next job to a new one", async () => {
    const { workers, results, over } = await start(3);
    expect(workers[1].post, "before the first job has its base policy").not.toHaveBeenCalled();
    workers[0].say({ reports: [report(0)], done: false });
    workers[0].die(new Error("Out of memory."));
    await vi.waitFor(() =>
      expect(workers[2].post).toHaveBeenCalledWith(expect.objectContaining({ seed: 3 })),
    );
    workers[0].die("It exited.");
    for (const worker of workers.slice(1)) worker.say({ reports: [report(0), report(1)], done: true });
    await over;
    expect(results.map(({ lastStep, error }) => [lastStep + 1, error])).toEqual([
      [1, "Its worker crashed: Out of memory."],
      [2, undefined],
      [2, undefined],
    ]);
  });

  it("ends every worker on abort, and when a result cannot be kept", async () => {
    const stopper = new AbortController();
    const aborted = await start(5, { signal: stopper.signal });
    stopper.abort();
    await aborted.over;
    const full = await start(5, { save: () => Promise.reject(new Error("The disk is full.")) });
    full.workers[0].say({ reports: [], done: true });
    await expect(full.over).rejects.toThrow("The disk is full.");
    for (const { workers, results } of [aborted, full])
      expect([results, workers.map(({ terminate }) => terminate.mock.calls.length)]).toEqual([[], [1, 1]]);
  });
});

it("guesses the time left from the steps still to be trained", () => {
  let now = 0;
  const pace = new Pace([100, 100, 100, 100], () => now);
  pace.add(20);
  expect(pace.progress.secondsLeft).toBeUndefined();
  now = 10_000;
  pace.skip(80);
  expect(pace.progress).toEqual({ done: 0, share: 0.25, secondsLeft: 150 });
  expect([40, 150, 7500].map((secondsLeft) => timeLeft({ secondsLeft }))).toEqual([
    "about 40 s left",
    "about 3 min left",
    "about 2 h 5 min left",
  ]);
});

it("says beforehand how long a language model will take, and nothing for a small policy", () => {
  const sweep = { preset: "lm-collapse", set: {}, changes: [], axes: [], seed: 1, seeds: 10, steps: 300 };
  expect(timeWarning(planOf(parseSweep(sweep)))).toMatch(/3,000 steps in all. That takes about 4 h 11 min/);
  expect(timeWarning(plan([], 10))).toBeUndefined();
});

it.each([
  [[], "Not trained here", []],
  [["running"], "Not trained here", []],
  [[undefined, "finished"], "Paused", []],
  [["finished", "stopped"], "Finished", []],
  [["finished", "diverged"], "Ended", ["1 diverged"]],
  [["failed", "failed"], "Ended", ["2 failed"]],
])("says of two runs that are %j: %s", (statuses, standing, broken) => {
  const digests = statuses.map((status) => status && { status });
  expect([standingOf(plan([], 2), digests), brokenRuns(digests)]).toEqual([standing, broken]);
});

describe("results", () => {
  const four = plan([], 4);
  const records = [1, 2, 3, 100].map((value) =>
    recordOf({
      reports: [report(0, { mi: 0 }), report(1, { mi: NaN }), report(2, { mi: value })],
      error: value === 100 ? { kind: "failed", message: "=1+1" } : undefined,
    }),
  );
  const results = {
    plan: four,
    digests: records.map((record) => digestOf(record, ["mi"])),
    store: { load: async ({ index }) => records[index] },
  };

  async function lines(table) {
    let text = "";
    for await (const part of table(results)) text += part;
    return text.trimEnd().split("\n");
  }

  it("give a t interval without the failed run, whose error stays text", async () => {
    const [arm, metric, seeds, mean, low, high] = (await lines(summaryTable))[1].split(",");
    expect([arm, metric, seeds, mean]).toEqual(["template-collapse", "mi", "3", "2"]);
    // 2 ± t(0.975, 2) / √3
    expect([Number(low), Number(high)]).toEqual([expect.closeTo(-0.4841, 4), expect.closeTo(4.4841, 4)]);
    expect((await lines(runsTable))[4]).toBe(`template-collapse,4,failed,2,"'=1+1",100`);
    expect((await lines(stepsTable)).slice(0, 4)).toEqual([
      "arm,seed,step,mi",
      "template-collapse,1,0,0",
      "template-collapse,1,1,",
      "template-collapse,1,2,1",
    ]);
  });

  it("put a dot where the axis says, and own up to the failed run", () => {
    const svg = FIGURES.finals.draw({ ...results, metrics: ["mi"], arms: [0] });
    // Values −1 to 5 span x = 46–286.
    expect([...svg.matchAll(/<circle cx="([\d.]+)"/g)].map(([, x]) => Number(x))).toEqual([126, 166, 206]);
    expect(svg).toContain("Of 4 runs: 1 failed.");
  });

  it("make a band of the runs that reached each step", () => {
    const tracks = [
      { steps: [0, 10, 20], values: [1, null, 5] },
      { steps: [0, 10], values: [3, null] },
    ];
    expect(bandOf(tracks)).toEqual({
      steps: [0, 10, 20],
      mean: [2, NaN, 5],
      low: [1, NaN, 5],
      high: [3, NaN, 5],
    });
  });

  it("spread many arms over figures, with the last axis whole in each", () => {
    const axes = [
      { path: "klCoef", values: [0, 0.1, 0.2] },
      { path: "groups", values: [4, 8, 16] },
    ];
    expect(FIGURES.curves.pages(plan(axes, 1))).toEqual([
      [0, 1, 2, 3, 4, 5],
      [6, 7, 8],
    ]);
  });
});
