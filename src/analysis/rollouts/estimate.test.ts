import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { mean } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { stream } from "../../rl/random";
import { describeRollouts, findingsIn } from ".";
import { gramsOf } from "./grams";
import { closeness, estimate } from "./similarity";
import { poolsOf } from "./pools";
import { RolloutStore } from "./store";
import { asLines, generic, readRollouts, specific, stepOf } from "./testing";
import { reasoningOf } from "./text";

const read = async (rows) => readRollouts({ "rollouts.jsonl": asLines(rows) });
const run = (writers, ...shape) => read(writers.flatMap((write, step) => stepOf(step, write, ...shape)));
const times = (count, write) => new Array(count).fill(write);
const kinds = ({ steps }) => findingsIn(steps).map(({ kind, step }) => [kind, step]);

function estimateOf(groups) {
  const grams = gramsOf(groups);
  return estimate(grams, closeness(grams));
}

describe("the estimate", () => {
  it("gives the cosines worked on paper", () => {
    // Of 4 replies, 3 hold "a". Each also has a word, a pair and a whole text: "b" and those of "a b" twice.
    const [a, twice, once] = [3, 2, 1].map((holders) => Math.log(5 / holders) ** 2);
    const across = a / Math.sqrt((a + 3 * twice) * (a + 3 * once));
    const values = estimateOf([
      ["a b", "A, b."],
      ["a c", "d e"],
    ]);
    expect(values["text/within"]).toBeCloseTo(0.5, 12);
    expect(values["text/across"]).toBeCloseTo(across / 2, 12);
    // Two wins, a loss for "a c", and a tie for "d e", which is like nothing.
    expect(values["text/match"]).toBe(2.5 / 4);
  });

  it("is at chance for reasoning that ignores the prompt, and its interval covers that", () => {
    const random = stream(1, "coverage");
    const values = Array.from({ length: 200 }, () =>
      estimateOf(Array.from({ length: 8 }, () => Array.from({ length: 4 }, () => generic(0, random)))),
    );
    expect(mean(values.map((value) => value["text/match"]))).toBeCloseTo(0.5, 1.5);
    const covered = values.filter((value) => value["text/match_low"] < 0.5 && value["text/match_high"] > 0.5);
    expect(covered.length).toBeGreaterThan(180);
    expect(mean(values.map((value) => value["text/match_high"] - value["text/match_low"]))).toBeLessThan(
      0.45,
    );
  });

  it("finds the words of scripts without spaces", () => {
    const values = estimateOf([
      ["先把三和五相加", "我们把三和五加起来"],
      ["求圆的面积需要半径", "圆的面积由半径决定"],
    ]);
    expect(values["text/match"]).toBe(1);
  });

  it.each([
    ["<think>why</think><answer>4</answer>", "why"],
    ["why\n</think>\n4", "why"],
    ["<reasoning>why</reasoning>4", "why"],
    ["<think>why</think>up\nuser\nboard\n<think>later</think>", "why"],
    [" why\nAnswer: Up\nuser\nboard\nassistant\nThink: later\nAnswer: Left", "why"],
    ["why <answer>4</answer>", "why"],
    ["why, so \\boxed{4}.", "why, so"],
    ["why\n#### 4", "why"],
    ["<think></think> 4", ""],
    [`<think>\n\n</think>${"long working ".repeat(9)}`, "long working ".repeat(9).trim()],
  ])("takes the reasoning of %j", (reply, reasoning) => {
    expect(reasoningOf(reply)).toBe(reasoning);
  });
});

describe("findings", () => {
  const STYLE = "Okay, let me think about this step by step, and check my work with care before I answer. ";

  it("names varied reasoning that stops depending on the prompt, though the answers still do", async () => {
    const report = await run([...times(6, specific), ...times(6, generic)]);
    expect(kinds(report)).toEqual([["input-independent", 6]]);
    expect(findingsIn(report.steps)[0].numbers).toEqual({
      from: expect.closeTo(1, 1),
      to: expect.closeTo(0.5, 0.8),
    });
  });

  it("sees a collapse in the last step, and none in a run that recovered", async () => {
    expect(kinds(await run([...times(20, specific), () => "Hmm"]))).toEqual([
      ["input-independent", 20],
      ["identical-replies", 20],
    ]);
    expect(kinds(await run([specific, ...times(20, () => "Hmm"), specific]))).toEqual([]);
  });

  it("takes a house style for a template, and not for a collapse", async () => {
    const report = await run([specific, ...times(5, (...given) => STYLE.repeat(8) + specific(...given))]);
    expect(findingsIn(report.steps)).toEqual([]);
    expect(report.steps[5].values["text/match"]).toBeGreaterThan(0.95);
    expect(report.steps[5].templates).toEqual([
      { text: expect.stringMatching(/^Okay, let me think about this step by step/), prompts: 1, replies: 1 },
    ]);
  });

  it("tells copies within a prompt from one template for all", async () => {
    const report = await run([specific, specific, (prompt) => `It is plain that ${prompt} is it`]);
    expect(kinds(report)).toEqual([["identical-replies", 2]]);
  });

  it("counts reasoning that has vanished as one template", async () => {
    const report = await run([specific, () => ""]);
    expect(report.steps[1]).toMatchObject({
      values: { "text/match": 0.5, "text/across": expect.closeTo(1) },
      templates: [{ text: "", prompts: 1 }],
    });
    expect(describeRollouts(report).at(-1)).toMatch(/100% of prompts.*no reasoning at all/);
  });

  it.each(["<think>\n\n</think>\n\n…", "<answer>1</answer> because …"])(
    "judges the words of replies such as %j",
    async (form) => {
      const rows = [0, 1, 2].flatMap((step) =>
        stepOf(step, (prompt, random) => specific(prompt, random).slice(-70)),
      );
      const report = await read(
        rows.map((row) => ({ ...row, reply: form.replace("…", reasoningOf(row.reply)) })),
      );
      expect([kinds(report), report.notes]).toEqual([[], [expect.stringContaining("no reasoning before")]]);
    },
  );

  it("lets the later rows stand where steps are written again, but not where rows are merely unordered", async () => {
    const steps = (from, to, write) => times(to - from, write).flatMap((_, at) => stepOf(from + at, write));
    const resumed = await read([...steps(0, 10, specific), ...steps(5, 10, generic)]);
    expect([kinds(resumed), resumed.replies]).toEqual([[["input-independent", 5]], 320]);
    const rows = steps(0, 4, specific);
    expect((await read(rows.map((_, at) => rows[(37 * at) % rows.length]))).replies).toBe(128);
  });

  it("sees a template in one small batch, but not in a frame that holds each prompt's own numbers", async () => {
    const pick = (random, stem) => `${stem} ${Math.floor(3 * random())} is how I would put ${stem}`;
    const frame = (_, random) =>
      `${pick(random, "first")}. ${pick(random, "then")}. ${pick(random, "last")}.`;
    const filled = (prompt, random) => `${frame(prompt, random)} ${7 * prompt} + ${prompt} = ${8 * prompt}`;
    expect(kinds(await run([specific, frame]))).toEqual([["input-independent", 1]]);
    expect(kinds(await run([specific, filled])).flat()).not.toContain("input-independent");
  });

  it.each([
    ["lab-rollouts", ["input-independent"]],
    ["lm-no-filter", ["input-independent"]],
    ["lm-top-p", []],
  ])("finds in the recorded example %s %j", async (name, found) => {
    const bytes = readFileSync(new URL(`../../../examples/logs/${name}.jsonl.gz`, import.meta.url));
    const report = await readRollouts({ "lab.jsonl": gunzipSync(bytes) });
    expect(findingsIn(report.steps).map(({ kind }) => kind)).toEqual(found);
    expect(describeRollouts(report).join("\n")).not.toMatch(/\bMI\b|mutual/i);
  });
});

describe("a step", () => {
  it("has its ties, what the filter would keep, and each template's share of prompts", async () => {
    const { steps } = await run([
      (prompt, random) => `${specific(prompt, random)} ${prompt < 2 ? "as I always say" : ""}`,
    ]);
    expect(steps[0].values).toMatchObject({
      "reward/mean": 0.375,
      "groups/tied_share": 0.5,
      "groups/would_keep": 4,
    });
    expect(steps[0].templates[0]).toEqual({ text: "as I always say", prompts: 0.25, replies: 0.25 });
  });

  it("is pooled with others where it holds one group, and says so", async () => {
    const report = await run([...times(16, specific), ...times(17, () => "Hmm")], 1, 8);
    const pools = report.steps.filter(({ values }) => "text/match" in values);
    expect(pools.map(({ pooledFrom, step }) => [pooledFrom, step])).toEqual([
      [0, 7],
      [8, 15],
      [16, 23],
      [24, 32],
    ]);
    expect(report.steps.map(({ values }) => values["groups/tied_share"]).slice(0, 3)).toEqual([1, 0, 1]);
    expect(kinds(report)[0]).toEqual(["input-independent", 16]);
    expect(report.notes.join()).toMatch(/pooled/);
  });

  it("gives what can be had from one reply a prompt", async () => {
    const report = await run([specific, () => "I will think hard"], 16, 1);
    expect(Object.keys(report.steps[1].values).sort()).toEqual(["reward/mean", "text/across", "text/length"]);
    expect(findingsIn(report.steps)).toMatchObject([
      { kind: "input-independent", key: "text/across", step: 1 },
    ]);
    expect(report.notes.join()).toMatch(/one reply a prompt/);
    expect(report.excerpts[1].matrix).toBeUndefined();
  });

  it("is sampled where it is large, but for its rewards", async () => {
    const report = await run([specific], 70, 18);
    expect(report.steps[0].values).toMatchObject({ "groups/count": 70, "groups/tied_share": 0.5 });
    expect(report.notes.join()).toMatch(/sampled: at most 64 prompts a step and 16 replies a prompt/);
  });

  it("keeps the same sample in any order of rows, when memory runs short", () => {
    const rows = [0, 1, 2].flatMap((step) => stepOf(step, specific, 40));
    const [forwards, backwards] = [rows, rows.toReversed()].map((ordered) => {
      const store = new RolloutStore(70_000);
      const steps = store.open();
      for (const row of ordered) store.add(steps, { ...row, signal: row.reward });
      return [0, 1, 2]
        .map((step) => steps.get(step))
        .map(({ groups }) => [...groups].map(([id, group]) => [id, group.reasonings.length]).sort());
    });
    expect(forwards.map(({ length }) => length)).toEqual([8, 8, 8]);
    expect(backwards).toEqual(forwards);
  });

  it("keeps the text of evenly spaced steps and every reward, where there are too many steps for all", () => {
    const store = new RolloutStore(200_000);
    const steps = store.open();
    for (let step = 0; step < 500; step++)
      for (const row of stepOf(step, () => "Hmm", 2, 2)) store.add(steps, { ...row, signal: row.reward });
    const pooled = poolsOf([...steps.values()]).map(({ from, to }) => [from, to]);
    expect([store.stride, pooled[0], pooled.at(-1)[1]]).toEqual([8, [0, 3], 496]);
    expect([...steps.values()].every(({ rewarded }) => rewarded === 4)).toBe(true);
  });

  it("keeps what stands before each reasoning, for a model to score it by", () => {
    const store = new RolloutStore();
    const steps = store.open();
    for (const reply of ["<think>\nSo. </think>4", " So. Answer: 4", "<think></think>4"])
      store.add(steps, { step: 0, prompt: "2 + 2?", reply, reward: 1, signal: 1 });
    expect([...steps.get(0).groups.values()][0].openings).toEqual(["<think>\n", " ", ""]);
  });
});

describe("the evidence", () => {
  it("marks shared wording and a prompt's own, and has a diagonal only while replies differ", async () => {
    const own = (prompt, random) =>
      `Let me think hard. a${prompt} b${prompt} c${prompt} d${prompt} ${random()}`;
    const { excerpts } = await run([own, () => "Hmm"], 4);
    const [{ prompt, replies }] = excerpts[0].groups;
    const n = /\d+/.exec(prompt)[0];
    expect(replies[0].spans.slice(0, 3)).toEqual([
      { text: "Let me think", wording: "shared" },
      { text: " " },
      { text: `hard. a${n} b${n} c${n} d${n}`, wording: "own" },
    ]);
    expect(excerpts.map(({ matrix }) => matrix[1])).toEqual([
      [0, 1, 0, 0],
      [0.25, 0.25, 0.25, 0.25],
    ]);
  });
});
