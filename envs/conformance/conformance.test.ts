import { describe, expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { conformanceFaults } from "./index";
import { withEarlyEnd, withLooseFormat } from "../play/options";
import { ENVIRONMENTS } from "../registry";

const seeded = (seed) => stream(seed, "conformance");

const OPTIONS = {
  plain: (env) => env,
  "early end": withEarlyEnd,
  "loose format": withLooseFormat,
  both: (env) => withLooseFormat(withEarlyEnd(env)),
  "both, the other way round": (env) => withEarlyEnd(withLooseFormat(env)),
};

describe.each(Object.entries(ENVIRONMENTS))("%s", (_, { settings, create }) => {
  const defaults = Object.fromEntries(
    Object.entries(settings).map(([path, { default: value }]) => [path, value]),
  );

  it.each(Object.entries(OPTIONS))("keeps the contract: %s", async (_, wrap) => {
    expect(await conformanceFaults(wrap(create(defaults)), seeded)).toEqual([]);
  });
});

describe("the suite", () => {
  const env = ENVIRONMENTS.sokoban.create();
  let calls = 0;

  it.each([
    ["hidden chance", { start: (split) => env.start(split, seeded(calls++)) }, "`random` argument"],
    [
      "mutation",
      { act: (board, action) => env.act(Object.assign(board, { player: 7 }), action) },
      "Never change",
    ],
    [
      "a Set in the state",
      { start: (...given) => ({ ...env.start(...given), seen: new Set() }) },
      "survive JSON",
    ],
    ["a value out of range", { observe: (board) => env.observe(board).with(0, 16) }, 'field "row 1"'],
    ["an answer before the reasoning", { grammar: env.grammar.toReversed() }, "before the answer"],
    [
      "a teacher that skips a place",
      { teach: (...given) => env.teach(...given).with(2, -1) },
      "follow the grammar",
    ],
    ["splits that meet", { start: (_, random) => env.start("train", random) }, "out of training"],
    [
      "a throw on garbage",
      { actionNames: undefined, act: (board, action) => env.act(board, action.match(/\w+/)[0]) },
      "act must take any text",
    ],
    ["an action that has no name", { actionNames: ["Up", "Down", "Left"] }, 'Add "Right" to actionNames'],
    ["a NaN in a drawing", { draw: (board) => ({ ...env.draw(board), width: NaN }) }, "drawing finite"],
    [
      "a lossy editor",
      { editor: { ...env.editor, read: () => env.start("train", seeded(0)) } },
      "undo write",
    ],
  ])("catches %s", async (_, fault, message) => {
    expect((await conformanceFaults({ ...env, ...fault }, seeded)).join("\n")).toContain(message);
  });
});
