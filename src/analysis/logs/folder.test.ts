import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { asLines, specific, stepOf } from "../rollouts/testing";
import { describeSkipped } from "./file";
import { readLog } from "./folder";
import { asConsole, asPanel, logOf, reportOf, sourceOf, stepsOf } from "./testing";

/** Steps `from` to `to` of a job whose numbers go by its `seed`. */
const job = (seed, from, to, keys = ["critic/score/mean", "actor/entropy"], every = 1) =>
  Array.from({ length: (to - from) / every + 1 }, (_, index) => from + index * every).map((step) => ({
    step,
    data: Object.fromEntries(
      keys.map((key) => [key, Math.round(1000 * Math.sin(seed * step + key.length)) / 1000]),
    ),
  }));
const printed = (...args) => asConsole(job(...args));
const grouped = async (files) => {
  const log = await logOf(files);
  return Object.fromEntries(log.runs.map((run, index) => [run.name, reportOf(log, index).files.length]));
};

describe("files are joined", () => {
  it("when one resumes another, whatever their names, and the later steps stand", async () => {
    const log = await logOf({
      "job/train.log": printed(1, 1, 60),
      "job/resumed.log.gz": gzipSync(printed(2, 51, 90)),
    });
    expect(log.runs.map((run) => run.name)).toEqual(["job"]);
    expect(stepsOf(log)).toEqual(stepsOf(await logOf({ whole: printed(1, 1, 50) + printed(2, 51, 90) })));
  });

  it("when they hold other keys, by the run that they name or the folder that they lie in", async () => {
    const panel = (key) =>
      asPanel([
        ["a", job(1, 0, 9, [key])],
        ["b", job(2, 0, 9, [key])],
      ]);
    expect(await grouped({ "1.csv": panel("train/reward"), "2.csv": panel("train/kl") })).toEqual({
      a: 2,
      b: 2,
    });
    const [first, second] = [["critic/score/mean"], ["actor/entropy"]];
    const files = {
      "all/x/1.log": printed(1, 1, 9, first),
      "all/y/0.log": printed(2, 1, 9, second),
      "all/y/1.log": printed(2, 1, 9, first),
    };
    expect(await grouped(files)).toEqual({ "x/1": 1, y: 2 });
  });

  it("when they give the same numbers, past a false start", async () => {
    const files = { "a.log": printed(1, 1, 40), "b.log": printed(2, 1, 5), "c.log": printed(1, 1, 80) };
    expect(await grouped(files)).toEqual({ a: 2, b: 1 });
  });

  it("in the folder that TRL really wrote, with its rollouts", async () => {
    const names = readdirSync("tests/trl/run", { recursive: true, encoding: "utf8" }).filter((name) =>
      name.includes("."),
    );
    const shares = [];
    const sources = names.map((name) =>
      sourceOf(`run/${name.replaceAll("\\", "/")}`, readFileSync(`tests/trl/run/${name}`)),
    );
    const log = await readLog(sources, { onProgress: (share) => shares.push(share) });
    expect([log.runs.length, log.skipped, reportOf(log).files.length]).toEqual([1, [], names.length]);
    expect(Object.keys(stepsOf(log)[11])).toEqual(expect.arrayContaining(["actor/entropy", "text/match"]));
    expect(reportOf(log).sources["reward/mean"]).toEqual(["reward", "train/reward"]);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.at(-1)).toBeGreaterThan(0.9);
  });
});

it.each([
  ["other numbers", printed(1, 1, 50), printed(2, 1, 60)],
  ["a late fork of one seed", printed(1, 1, 900), printed(1, 1, 700) + printed(2, 701, 900)],
  ["a slower schedule", printed(1, 1, 50), printed(2, 20, 400, undefined, 20)],
  ["only validation", printed(1, 0, 9, ["val/success"]), printed(2, 0, 9, ["val/success"])],
])("files with %s are runs of their own", async (_, a, b) => {
  expect(await grouped({ "a.log": a, "b.log": b })).toEqual({ a: 1, b: 1 });
});

it("keeps apart the runs of two trainers that were given one name", async () => {
  const files = {
    "1.csv": asPanel([["a", job(1, 0, 9, ["train/Toy/success"])]]),
    "2.csv": asPanel([["a", job(2, 0, 9, ["train/reward"])]]),
  };
  expect(await grouped(files)).toEqual({ a: 1, "a (2)": 1 });
});

it("gives a file of other keys to neither of two runs that are as near", async () => {
  const files = {
    "more.log": printed(3, 1, 9, ["actor/grad_norm"]),
    "run1.log": printed(1, 1, 9),
    "run2.log": printed(2, 1, 9),
  };
  expect(await grouped(files)).toEqual({ more: 1, run1: 1, run2: 1 });
});

it("gives rollouts to the run in whose folder they lie", async () => {
  const replies = [1, 1, 2, 2]
    .map((n) => `{"input":"Add ${n}","output":"It is ${n}","score":1,"step":3}\n`)
    .join("");
  const log = await logOf({
    "a/out.log": printed(1, 1, 9),
    "b/out.log": printed(2, 1, 9),
    "b/dump/3.jsonl": replies,
  });
  expect(log.runs.map(({ text }) => text?.replies)).toEqual([undefined, 4]);
  expect(stepsOf(log, 1)[2]).toMatchObject({
    "reward/mean": job(2, 3, 3)[0].data["critic/score/mean"],
    "rollout/tied_group_ratio": 1,
  });
});

it("lists the columns of rollouts whose reward is not found, and takes further measures of them", async () => {
  const replies = asLines([1, 2].flatMap((step) => stepOf(step, specific))).replaceAll('"reward"', '"gain"');
  const measurePools = async (pools) => pools.map(({ to, groups }) => ({ "probe/mi": to * groups.length }));
  const log = await readLog([sourceOf("replies.jsonl", replies)], { measurePools });
  expect(log.columns).toEqual(["step", "prompt", "reply", "gain"]);
  expect(reportOf(log).columns).toEqual(log.columns);
  expect(stepsOf(log).map((step) => step["probe/mi"])).toEqual([8, 16]);
});

it.each([
  [["noise-only-groups"], (row) => (row < 8 ? -0.01 : 0)],
  [[], (row) => (row < 8 ? 1 : 0)],
])("finds %j in the rewards of rollouts", async (kinds, rewardOf) => {
  const rows = [1, 2].flatMap((step) =>
    stepOf(step, specific).map((row, at) => ({ ...row, reward: rewardOf(at) })),
  );
  const { findings } = reportOf(await logOf({ "a.jsonl": asLines(rows) }));
  expect(findings.map(({ kind }) => kind)).toEqual(kinds);
});

it("names what it skipped, by reason", async () => {
  const others = {
    "r/a.safetensors": "x",
    "r/b.pt": "x",
    "r/config.json": '{\n  "a": 1\n}',
    "r/empty.log": "",
  };
  const { runs, skipped } = await logOf({ ...others, "r/out.log": printed(1, 1, 9) });
  expect(runs).toHaveLength(1);
  expect(describeSkipped(skipped)).toEqual([
    'Skipped "r/a.safetensors" and "r/b.pt". By its name, each holds weights or saved state.',
    expect.stringMatching(/^Skipped "r\/config.json". It is one JSON document/),
    'Skipped "r/empty.log". It is empty.',
  ]);
  await expect(logOf(others)).rejects.toThrow(/^No file holds a training log.*empty.log/);
});
