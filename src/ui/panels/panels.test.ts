import { describe, expect, test } from "vitest";
import { sokoban } from "../../../envs/sokoban";
import { pointing, posterior } from "./crossScores";
import { rank } from "./groups";
import { paintCell } from "./painting";
import { along, regimeOf } from "./regimes";

describe("the matrix", () => {
  test("turns log-probabilities into shares, however small they are", () => {
    expect(posterior([-1000, -1000 + Math.log(3)])).toEqual([expect.closeTo(0.25), expect.closeTo(0.75)]);
  });

  test("averages each problem's samples, and shares out over the problems that are not drawn too", () => {
    const rows = [
      { problem: 0, logProbs: [0, -99, -99] },
      { problem: 1, logProbs: [-5, -5, -5] },
      { problem: 0, logProbs: [-99, -99, 0] },
    ];
    const shares = pointing({ problems: ["a", "b", "c"], rows }, 2);
    expect(shares.flat()).toEqual([0.5, 0, 1 / 3, 1 / 3].map((share) => expect.closeTo(share)));
  });
});

test("a run leaves a regime by halving, whatever it began with", () => {
  expect([-0.1, 0.5, 1, 2, 2.5, 3].map((value) => along(value, 2, 3))).toEqual([
    0, 0.25, 0.5, 0.75, 0.875, 1,
  ]);
  expect(regimeOf([along(0.2, 0.2, 3.5), along(2, 2, 3.4)])).toBe("Diverse reasoning");
  expect(regimeOf([along(1.2, 2.6, 3.5), along(2.8, 2, 3.4)])).toBe("Template collapse");
  expect(regimeOf([along(2.9, 2.6, 3.5), along(0.9, 2, 3.4)])).toBe("Compressed reasoning");
  expect(regimeOf([along(0.1, 2.6, 3.5), along(0.1, 2, 3.4)])).toBe("Low-entropy collapse");
});

describe("the filter's cut", () => {
  const group = (spread, passesFilter) => ({
    rank: spread,
    rewardStd: spread,
    passesFilter,
    kept: passesFilter,
  });

  test("falls after the groups that pass, even through a tie", () => {
    expect(rank([group(0, false), group(2, false), group(2, true), group(5, true)])).toMatchObject({
      cut: 2,
      kept: 2,
      varying: 3,
    });
  });

  test("is not drawn for a random control", () => {
    expect(rank([group(0, true), group(5, false)]).cut).toBeUndefined();
  });
});

describe("painting a board", () => {
  const { editor } = sokoban.create();
  const board = editor.read("######\n#P___#\n#_X__#\n#__O_#\n#____#\n######");
  const painted = (row, column, symbol) =>
    editor.write(paintCell(editor, board, row, column, symbol)).split("\n");

  test("adds a wall, but moves the player", () => {
    expect(painted(1, 4, "#")[1]).toBe("#P__##");
    expect(painted(1, 4, "P")[1]).toBe("#___P#");
  });

  test("refuses to paint over the only box, and says why", () => {
    expect(() => painted(2, 2, "#")).toThrow(/exactly one box/);
    expect(() => painted(2, 2, "P")).toThrow(/exactly one box/);
  });
});
