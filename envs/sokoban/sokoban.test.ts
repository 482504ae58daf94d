import { describe, expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { reasoningText, verdicts } from "../play/reply";
import { sokoban } from ".";
import { drawLevel } from "./levels";
import { act, MOVES, writeBoard } from "./rules";

const env = sokoban.create();
const random = stream(1, "sokoban");
const ROOM = "######\n#____#\n#_XP_#\n#____#\n#O___#\n######";

/** Searches forwards with the real rules, where the generator searches backwards with its own. */
function shortestSolution(level) {
  const seen = new Set();
  for (let moves = 1, frontier = [level]; frontier.length > 0; moves++) {
    const outcomes = frontier.flatMap((board) => MOVES.map((move) => act(board, move)));
    if (outcomes.some(({ status }) => status === "solved")) return moves;
    const isNew = ({ player, boxes }) => seen.size < seen.add(`${player} ${boxes}`).size;
    frontier = outcomes.map(({ state }) => state).filter(isNew);
  }
  return Infinity;
}

describe("levels", () => {
  it.each([
    ["training", () => env.start("train", random), [2, 3, 4, 5, 6]],
    ["held-out", () => env.start("heldOut", random), [2, 3, 4, 5, 6]],
    ["out-of-reach", () => env.startOutOfReach(random), [7, 8, 9]],
  ])("of 1,000 %s levels, each is solvable in as many moves as its label says", (_, draw, lengths) => {
    expect(new Set(range(1000).map(() => shortestSolution(draw())))).toEqual(new Set(lengths));
  });

  it("never teaches or trains in a held-out room", () => {
    const room = ({ walls, targets }) => `${walls} ${targets}`;
    const heldOut = new Set(range(2000).map(() => room(env.start("heldOut", random))));
    const met = range(2000).flatMap(() => [env.teachingState(random), env.start("train", random)]);
    expect(met.filter((board) => heldOut.has(room(board)))).toEqual([]);
  });

  it("gives up on an impossible length with a clear error", () => {
    expect(() => drawLevel("train", 80, 90, random)).toThrow(
      "Found no Sokoban level of 80 to 90 moves in 10000 tries",
    );
  });
});

describe("claims", () => {
  const board = env.editor.read(ROOM);

  it("are checked against the board and the answer", () => {
    const reply = [1, 33, 39, 42, 24, 2, 0];
    expect(reasoningText(env.grammar, reply)).toBe(
      "Let me think. The box is west of me. The target is south-west of the box. First I will push the box left. Then I will walk up.",
    );
    expect(verdicts(env, board, reply).slice(1, 5)).toEqual(["true", "true", "true", "true"]);
    expect(verdicts(env, board, [1, 36, 0, 30, 24, 2, 4]).slice(1, 5)).toEqual([
      "false",
      "generic",
      "false",
      "false",
    ]);
  });

  it("are all true when the teacher makes them", () => {
    const states = range(500).map(() => env.teachingState(random));
    expect(states.flatMap((state) => verdicts(env, state, env.teach(state, random)))).not.toContain("false");
  });
});

describe("the editor", () => {
  it("reads symbols set apart by spaces", () => {
    expect(writeBoard(env.editor.read([...ROOM].join(" ")))).toBe(ROOM);
  });

  it.each([
    ["", "The grid is empty"],
    [ROOM.replace("P", "_"), "exactly one player (P), but it has 0"],
    [ROOM.replace("_", "X"), "exactly one box (X), but it has 2"],
    [ROOM.replace("_", "?"), 'Row 2 has "?"'],
    [ROOM.replace("_", ""), "Row 2 has 5 cells, but row 1 has 6"],
    [ROOM.replace("#O", "_O"), "row 5 has a gap"],
    [`${ROOM}\n######`, "must be 6 × 6, but it is 7 × 6"],
    [ROOM.replace("O", "_").replace("X", "√"), "already on its target"],
  ])("names the cause of error %#", (text, cause) => {
    expect(() => env.editor.read(text)).toThrow(cause);
  });
});
