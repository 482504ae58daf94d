import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { sokoban } from ".";
import { movesToGo, readLevel } from "./levels";
import { act } from "./rules";

const short = sokoban.create({ "sokoban.briefing": "short" });
const board = readLevel("######\n#__#_#\n#_XP_#\n#____#\n#O___#\n######");

function marked(reasoning, actions, on = board) {
  const claims = short.briefing.claims(on, reasoning, actions);
  return claims.map(({ from, to, holds }) => `${holds ? "✓" : "✗"} ${reasoning.slice(from, to)}`);
}

it("tells a board in sentences unless the short briefing is chosen", () => {
  expect(sokoban.create().briefing.problem(board)).toBe(
    "The box is 1 left from you. The target is 2 down and 1 left from the box. Walls next to you: up.",
  );
  expect(short.briefing.problem(board)).toBe("Box: one left. Target: two down, one left. Walls: up.");
});

it.each([
  ["The box must go down and left.", [], ["✓ The box must go down and left"]],
  ["The box must go down and right.", [], ["✗ The box must go down and right"]],
  ["Box is to the left; the target is 2 down.", [], ["✓ Box is to the left", "✓ the target is 2 down"]],
  ["The target is one down, one left.", [], ["✗ The target is one down, one left"]],
  ["I push left, then walk down.", ["left", "Down"], ["✓ push left", "✓ walk down"]],
  ["I walk left, then push down.", ["Left", "Down"], ["✗ walk left", "✗ push down"]],
  ["I go up, then move the box left.", ["Up", "Left"], ["✗ go up", "✓ move the box left"]],
  ["I push it left twice.", ["Left", "Left"], ["✗ push it left twice"]],
  ["I walk right, then walk down.", ["Down"], ["✗ walk right", "✗ walk down"]],
  ["I should go through the leftover steps.", ["Left"], []],
])("“%s” with the answer %j is checked against the board", (reasoning, actions, claims) => {
  expect(marked(reasoning, actions)).toEqual(claims);
});

it("has a teacher in text who says only what is true, and plays best a little over half of the time", () => {
  const random = stream(1, "teacher");
  const best = range(300).filter(() => {
    const start = short.teachingState(random);
    const { reasoning, answer } = short.briefing.teach(start, random);
    const actions = answer.split(" || ");
    expect(marked(reasoning, actions, start).map(([mark]) => mark)).toEqual(["✓", ...actions.map(() => "✓")]);
    const [before, after] = movesToGo([start, actions.reduce((at, move) => act(at, move).state, start)]);
    return after === Math.max(0, before - 2);
  });
  expect(best.length / 300).toBeCloseTo(0.58, 1);
});
