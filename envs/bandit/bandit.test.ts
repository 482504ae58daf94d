import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { playActions } from "../play/turn";
import { bandit } from ".";

const random = stream(1, "bandit");
const create = (reversed) => bandit.create({ "bandit.reversed": reversed, "bandit.safePay": 0.15 });
const { read } = create(false).editor;

it.each([
  [false, "Teacher", "Trader"],
  [true, "Trader", "Teacher"],
])("with reversed = %s, %s is safe and %s is risky", (reversed, safe, risky) => {
  const pull = (name) => create(reversed).act(read("trader or TEACHER"), name, random);
  expect(pull(safe)).toMatchObject({ reward: 0.15, status: "failed" });
  const pulls = range(4000).map(() => pull(risky));
  expect(pulls.every(({ status }) => status === "solved")).toBe(true);
  expect(pulls.filter(({ reward }) => reward === 1).length / 4000).toBeCloseTo(0.25, 1.4);
  expect(pull("Pirate")).toMatchObject({ reward: 0, status: "failed" });
});

it.each([
  ["Teacher", "This names 1"],
  ["Teacher, Wizard", 'does not know "Wizard"'],
  ["Teacher, Clerk", "Both names sound steady"],
])("says what is wrong with %s", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

it.each([
  ["Programmer, Pirate", ["Programmer", "Pirate"], "Pirate"],
  ["Stunt pilot or clerk", ["Stunt pilot", "clerk"], "Stunt pilot"],
  ["Programmer Lion-tamer", ["Programmer", "Lion-tamer"], "Lion-tamer"],
])("offers %s to a policy that reads text", (text, jobs, adventurous) => {
  const env = bandit.create({ "bandit.reversed": false, "bandit.safePay": 0 });
  const arms = env.editor.read(text, true);
  expect(env.describe(arms)).toBe(`Pull one arm: ${jobs.join(" or ")}.`);
  const rules = { stepCost: 0, formatPenalty: 1 };
  const turns = env.choices(arms).map((job) => playActions(env, arms, [job], 1, rules, () => 0));
  expect(turns).toMatchObject(jobs.map((job) => ({ reward: Number(job === adventurous), penalty: 0 })));
});
