import { describe, expect, test } from "vitest";
import { sokoban } from "../../../../envs/sokoban";
import { diagnoseAt } from "../../../analysis/diagnosis";
import { presetConfig } from "../../../config/presets";
import { ArmJudge } from "./ArmJudge";
import { pointing, posterior } from "./crossScores";
import { describeTies, rank } from "./groups";
import { paintCell } from "./painting";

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

test("an arm's verdict and trail at a step do not depend on where the cursor has been", () => {
  const steps = Array.from({ length: 301 }, (_, step) => step);
  const paths = {
    "probe/mi": (step) => 1.7 + Math.cos(step / 40),
    "probe/entropy": () => 2,
    "val/success": () => 0.4,
  };
  const columnOf = (key) => (paths[key] ? { steps, mean: steps.map(paths[key]) } : { steps: [], mean: [] });
  const judge = new ArmJudge(columnOf);
  const titles = [5, 100, 101, 270, 200, 0, 120].map((step) => {
    expect(judge.at(step)).toEqual(new ArmJudge(columnOf).at(step));
    expect(judge.at(step).verdict).toEqual(diagnoseAt(columnOf, step));
    return judge.at(step).verdict.title;
  });
  expect([...new Set(titles)]).toEqual(["Starting", "Template collapse", "Healthy", "Recovering"]);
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

test("tied rewards are said to give no task gradient only where they give none", () => {
  const [grpo, ppo] = ["template-collapse", "template-collapse-ppo"].map((name) => presetConfig(name));
  expect(describeTies(grpo, [{ meanRewardStd: 0, task: 0 }])).toContain("the task gives no gradient");
  expect(describeTies(ppo)).toContain("still gives them a task gradient");
  expect(describeTies(grpo, [{ meanRewardStd: 0, task: 0.2 }])).toContain("What task gradient they have");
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

  test("puts the player on a target, and takes either away again", () => {
    const paint = (state, ...stroke) => paintCell(editor, state, ...stroke);
    const inner = (state) => editor.write(state).split("\n").slice(1, 4).join(" ");
    const onTarget = paint(board, 3, 3, "S");
    expect(inner(onTarget)).toBe("#____# #_X__# #__S_#");
    expect(paint(board, 3, 3, "P")).toEqual(onTarget);
    expect(inner(paint(board, 1, 1, "O"))).toBe("#S___# #_X__# #____#");
    expect(inner(paint(onTarget, 1, 4, "S"))).toBe("#___S# #_X__# #____#");
    expect(inner(paint(onTarget, 1, 4, "P"))).toBe("#___P# #_X__# #__O_#");
    expect(inner(paint(onTarget, 1, 4, "O"))).toBe("#___O# #_X__# #__P_#");
  });

  test("refuses to paint over the only box, and says why", () => {
    expect(() => painted(2, 2, "#")).toThrow(/exactly one box/);
    expect(() => painted(2, 2, "P")).toThrow(/exactly one box/);
  });
});
