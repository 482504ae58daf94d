import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { speak } from "../phrases/grammar";
import { verdicts } from "../play/reply";
import { diagnosis } from ".";
import { BROKEN, FINE, partAt, UNSURE } from "./device";

const env = diagnosis.create();
const random = stream(1, "diagnosis");
// Water board A wires the pump to point 5 and the valve to 6; air board B, the fan to 12 and the heater to 7.
const device = env.editor.read("boards a and b, broken: the Pump and fan");
const after = (state, ...actions) => actions.reduce((now, action) => env.act(now, action).state, state);
const reply = (notes, point) => speak(env.grammar, [...notes, point - 1], random);
const NO_NOTES = [UNSURE, UNSURE, UNSURE, UNSURE];

it("wires each part to one point, and holds out whole devices", () => {
  const drawn = (split) => range(400).map(() => env.start(split, random));
  const kinds = (split) => new Set(drawn(split).map(({ models }) => models.join()));
  expect([kinds("train").size, kinds("heldOut").size]).toEqual([12, 4]);
  expect(new Set([...kinds("train"), ...kinds("heldOut")]).size).toBe(16);
  for (const state of drawn("train"))
    expect(
      range(12)
        .map((point) => partAt(state, point))
        .filter((part) => part >= 0)
        .sort(),
    ).toEqual([0, 1, 2, 3]);
});

it("shows the last reading only, and none when replies are withheld", () => {
  expect(env.describe(after(device, "Probe 5"))).toContain("the pump is broken");
  const moved = (state) => env.observe(after(state, "probe[5]", "probe[1]"));
  expect(moved(device)).toEqual(moved({ ...device, truth: [FINE, FINE, FINE, FINE] }));
  expect(env.describe(after(env.inquiry.blank(device), "probe[5]"))).toContain("no reading");
});

it.each([
  ["report[Fan and pump]", 1],
  ["report[pump]", 0],
  ["report[pump, fan, valve?]", 0],
  ["report[pump, fan, motor]", 0],
])("pays %s with %d", (action, reward) => {
  expect(env.act(device, action)).toMatchObject({ reward, status: reward ? "solved" : "failed" });
});

it("praises new readings, and notes that take them in", () => {
  const { critique } = env.inquiry;
  expect(critique(device, reply(NO_NOTES, 5))).toEqual([1, 1, 1, 1, 1]);
  expect(critique(device, reply([FINE, FINE, FINE, FINE], 1))).toEqual([-1, -1, -1, -1, -1]);
  const read = after(device, "probe[5]");
  expect(critique(read, reply(NO_NOTES.with(0, BROKEN), 5))).toEqual([1, 1, 1, 1, -1]);
  expect(critique(read, reply(NO_NOTES, 6))).toEqual([-1, -1, -1, -1, 1]);
  expect(critique(after(read, "1", "2", "3"), reply(NO_NOTES, 6))).toEqual([1, 1, 1, 1, 0]);
});

it("checks each note", () => {
  const notes = reply([UNSURE, UNSURE, BROKEN, BROKEN], 1);
  expect(verdicts(env, after(device, "probe[5]"), notes)).toEqual(["false", "true", "true", "false", "none"]);
});

it("lets an exact updater answer from the readings, whatever the agent notes", () => {
  const probed = after(env.inquiry.withExactBelief(device), "5", "1", "12", "2");
  expect(env.actions(probed, reply(NO_NOTES, 1))).toEqual(["report[pump, fan]"]);
});

it.each([
  ["pump", 'Write "Boards'],
  ["Boards: A, E Broken: none", "models of two boards"],
  ["Boards: A, B Broken: motor", 'no part "motor"'],
])("says what is wrong with %s", (text, cause) => {
  expect(() => env.editor.read(text)).toThrow(cause);
});
