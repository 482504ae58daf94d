import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { Alarms } from "../analysis/logs/alarms";
import { logOf, reportOf, stepsOf } from "../analysis/logs/testing";
import { asLines, generic, specific, stepOf } from "../analysis/rollouts/testing";
import { follow } from "./diagnoseWatch";

vi.mock("node:timers/promises", () => ({
  setTimeout: () => new Promise((resolve) => setImmediate(resolve)),
}));

const root = mkdtempSync(join(tmpdir(), "watch-"));
afterAll(() => rmSync(root, { recursive: true }));

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);
const lines = (from, to, reward, more = () => "") =>
  range(from, to)
    .map((step) => `step:${step} - reward:${(reward + 0.01 * Math.sin(step)).toFixed(3)}${more(step)}\n`)
    .join("");

function watching(path) {
  const logs = follow([path], {});
  return async () => (await logs.next()).value;
}

it.each([
  ["short", ""],
  ["long", "Some other text.\n".repeat(5000)],
])(
  "follows a %s file from before it exists, through a half-written line and a restart",
  async (name, chatter) => {
    const path = join(root, `${name}.log`);
    const next = watching(path);
    expect((await next()).message).toContain("no such file");
    const [before, after] = [chatter + lines(1, 30, 0.6), lines(31, 40, 0.1)];
    writeFileSync(path, before + after.slice(0, 19));
    const first = await next();
    expect([stepsOf(first).length, first.notes]).toEqual([30, []]);
    appendFileSync(path, after.slice(19));
    expect(stepsOf(await next())).toEqual(stepsOf(await logOf({ whole: before + after })));
    writeFileSync(path, chatter + lines(1, 60, 0.3));
    expect(stepsOf(await next())).toEqual(stepsOf(await logOf({ whole: lines(1, 60, 0.3) })));
  },
);

it("reads only what is new of a file", async () => {
  const path = join(root, "old.log");
  const next = watching(path);
  writeFileSync(path, lines(1, 4000, 0.6));
  await next();
  // A change far above the end would show only if the file were read again.
  writeFileSync(path, lines(1, 1, 0.2), { flag: "r+" });
  appendFileSync(path, lines(4001, 4001, 0.6));
  const steps = stepsOf(await next());
  expect([steps.length, steps[0]["reward/mean"]]).toEqual([4001, 0.608]);
});

it("has slime's updates of a rollout before the next one begins", async () => {
  const path = join(root, "slime.log");
  const updates = "step 0: {'train/grad_norm': 1}\nstep 1: {'train/grad_norm': 3}\n";
  writeFileSync(path, `rollout 0: {'rollout/raw_reward': 0.5}\n${updates}perf 0: {'perf/step_time': 9}\n`);
  expect(stepsOf(await watching(path)())).toMatchObject([{ "reward/mean": 0.5, "actor/grad_norm": 2 }]);
});

it("takes in the new files of a folder, and waits for a step of rollouts to be whole", async () => {
  const folder = join(root, "run");
  mkdirSync(folder);
  const next = watching(folder);
  writeFileSync(join(folder, "a.log"), lines(1, 30, 0.6));
  writeFileSync(join(folder, "1.jsonl"), asLines(stepOf(1, specific)));
  await next();
  writeFileSync(join(folder, "b.log"), lines(31, 40, 0.6));
  const late = asLines(stepOf(2, generic));
  writeFileSync(join(folder, "2.jsonl"), late.slice(0, 2000));
  const half = await next();
  expect([half.runs.length, stepsOf(half).length, half.runs[0].text.replies]).toEqual([1, 40, 32]);
  appendFileSync(join(folder, "2.jsonl"), late.slice(2000));
  const whole = await logOf({ "1.jsonl": asLines(stepOf(1, specific)), "2.jsonl": late });
  expect((await next()).runs[0].text.steps).toEqual(whole.runs[0].text.steps);
});

it("announces a finding once though it comes and goes, and again only after a restart from before it", async () => {
  const alarms = new Alarms();
  const due = async (text) => {
    const log = await logOf({ "a.log": text });
    return alarms.due(log.runs[0], reportOf(log)).map(({ kind }) => kind);
  };
  const crashed = lines(1, 30, 0.6) + lines(31, 35, 0.1);
  expect(await due(lines(1, 30, 0.6))).toEqual([]);
  expect(await due(crashed)).toEqual(["reward-crash"]);
  expect(await due(crashed + lines(36, 60, 0.6))).toEqual([]);
  expect(await due(crashed + lines(36, 60, 0.6) + lines(61, 70, 0.1))).toEqual([]);
  expect(await due(lines(1, 20, 0.6))).toEqual([]);
  expect(await due(crashed)).toEqual(["reward-crash"]);
});

it.each([
  ["the same file", (before, after) => ({ "a.log": before + after })],
  ["a new file", (before, after) => ({ "a.log": before, "b.log": after })],
])("announces a second crash after a roll-back that is logged in %s", async (_, filesOf) => {
  const alarms = new Alarms();
  const crashed = lines(1, 30, 0.6) + lines(31, 35, 0.1);
  const due = async (after) => {
    const log = await logOf(filesOf(crashed, after));
    return alarms.due(log.runs[0], reportOf(log)).length;
  };
  const mended = lines(21, 50, 0.7);
  const announced = [await due(""), await due(mended), await due(mended + lines(51, 55, 0.1))];
  expect(announced).toEqual([1, 0, 1]);
});

it("waits for a second measurement of a change that lies near the noise, and of no other", async () => {
  async function delayOf(noise) {
    const [alarms, found] = [new Alarms(), []];
    const mi = (step) => (step > 40 ? 0.7 : 1.2) + noise * Math.sin(step);
    for (const last of range(40, 70)) {
      const more = (step) => ` - entropy:1${step % 5 === 0 ? ` - probe/mi:${mi(step)}` : ""}`;
      const log = await logOf({ log: lines(1, last, 0.5, more) });
      if (reportOf(log).findings.length > 0) found.push(last);
      if (alarms.due(log.runs[0], reportOf(log)).length > 0) return last - found[0];
    }
  }
  expect([await delayOf(0.01), await delayOf(0.15)]).toEqual([0, 5]);
});

it("announces tied groups only once they have lasted", async () => {
  const alarms = new Alarms();
  const [found, announced] = [[], []];
  for (const last of range(30, 42)) {
    const log = await logOf({
      log: lines(1, last, 0.5, (step) => ` - frac_reward_zero_std:${step > 30 ? 1 : 0.3}`),
    });
    if (reportOf(log).findings.length > 0) found.push(last);
    if (alarms.due(log.runs[0], reportOf(log)).length > 0) announced.push(last);
  }
  expect(announced).toEqual([found[5]]);
});
