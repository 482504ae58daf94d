import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { verdicts } from "../play/reply";
import { frozenLake } from ".";
import { MOVES } from "./lake";

const env = frozenLake.create({ "frozenLake.slip": 0 });
const random = stream(1, "lake");

function isWithinReach(lake) {
  let frontier = [lake];
  for (let moves = 0; moves < env.horizon.actions; moves++) {
    const outcomes = frontier.flatMap((state) => MOVES.map((move) => env.act(state, move, random)));
    if (outcomes.some(({ status }) => status === "solved")) return true;
    const safe = outcomes.filter(({ status }) => status === "ongoing");
    frontier = [...new Map(safe.map(({ state }) => [state.player, state])).values()];
  }
  return false;
}

it("of 1,000 lakes, each is within reach exactly when it is labelled so", () => {
  expect(range(1000).every(() => isWithinReach(env.start("train", random)))).toBe(true);
  expect(range(1000).some(() => isWithinReach(env.startOutOfReach(random)))).toBe(false);
});

it("checks the bearing of the goal, any of the holes nearby, and the announced moves", () => {
  const lake = env.editor.read("___G\nOP__\n_O__\n____");
  const judge = (reply) => verdicts(env, lake, reply).slice(1, 5);
  expect(judge([0, 30, 24, 30, 33, 2, 3])).toEqual(["true", "true", "true", "true"]);
  expect(judge([0, 24, 27, 30, 36, 2, 3])).toEqual(["false", "true", "true", "false"]);
  expect(judge([0, 30, 36, 24, 36, 2, 4])).toEqual(["true", "false", "false", "true"]);
});
