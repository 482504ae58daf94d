import { describe, expect, it } from "vitest";
import { ENVIRONMENTS } from "../../../../envs/registry";
import { stream } from "../../../rl/random";
import { environmentOf } from "../../../config/environment";
import { presetConfig } from "../../../config/presets";
import { click, NEW_GAME, remark, send, standingOf } from "./playing";

function tableOf(overrides = {}) {
  const rules = presetConfig("template-collapse", overrides);
  const env = environmentOf(rules);
  return { env, rules, luck: 0, problem: env.start("heldOut", stream(1, "problem")) };
}

const SOKOBAN = tableOf();
const table = {
  ...SOKOBAN,
  problem: SOKOBAN.env.editor.read("######\n#P_X_#\n#___O#\n#____#\n#____#\n######"),
};
const PUSH = { ...table, problem: table.env.editor.read("######\n#PX_O#\n#____#\n#____#\n#____#\n######") };

describe("a typed reply", () => {
  it.each([
    ["<think>Push.</think>\r\n<answer> right || RIGHT </answer> Done!", 11, undefined],
    ["<think></think><answer>Right || Right || Up</answer>", 11, /cut, at no cost/],
    ["<think></think><answer>Jump || Right</answer>", -0.1, /“Jump” is not an action/],
    ["Right, Right", -0.1, /No action was found/],
  ])("%j scores %d", (text, score, said) => {
    const game = send(PUSH, NEW_GAME, text);
    const standing = standingOf(PUSH, game);
    expect(standing.score).toBeCloseTo(score);
    expect(remark(PUSH.env, game.turns[0], standing.played[0])).toEqual(said && expect.stringMatching(said));
  });
});

it("gives clicks the same turns as typing, and takes none after the end", () => {
  const clicked = ["Down", "Down", "Up", "Up", "Down", "Down", "Up"].reduce(
    (game, move) => click(table, game, move),
    NEW_GAME,
  );
  const typed = ["Down || Down", "Up || Up", "Down || Down"].reduce(
    (game, answer) => send(table, game, `<think></think><answer>${answer}</answer>`),
    NEW_GAME,
  );
  expect(clicked).toEqual(typed);
  expect(standingOf(table, clicked)).toMatchObject({ over: true, solved: false, score: 0 });
});

it("does not take back a slip when the turn's second move is made", () => {
  for (let luck = 0; luck < 20; luck++) {
    const lake = { ...tableOf({ env: "frozen-lake", "frozenLake.slip": 0.67 }), luck };
    const first = click(lake, NEW_GAME, "Up");
    expect(standingOf(lake, click(lake, first, "Left")).played[0].moves[0].state).toEqual(
      standingOf(lake, first).state,
    );
  }
});

it.each(Object.keys(ENVIRONMENTS))("plays %s to its end on nonsense", (env) => {
  const any = tableOf({ env });
  let game = NEW_GAME;
  for (let turn = 0; turn < any.env.horizon.turns; turn++)
    game = send(any, game, "<think></think><answer><b>?</b></answer>");
  expect(standingOf(any, game)).toMatchObject({ over: true, solved: false });
});
