import { describe, expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { withEarlyEnd, withLooseFormat } from "./options";
import { math } from "../math";
import { replyText, verdicts } from "./reply";
import { sokoban } from "../sokoban";
import { playReply } from "./turn";
import { defaultsOf } from "../../src/config/environment";

const random = stream(1, "options");
const plain = sokoban.create();
const board = plain.start("train", random);
const share = (test) => range(4000).filter(test).length / 4000;
const play = (env, state, reply) =>
  playReply(env, state, reply, 6, { stepCost: 0, formatPenalty: 0.1 }, random);

describe("early end", () => {
  const env = withEarlyEnd(plain);

  it("allows a reply with no reasoning", () => {
    const reply = [4, -1, -1, -1, -1, 0, 2];
    expect(replyText(env, board, reply)).toBe("<think></think><answer>Up || Left</answer>");
    expect(new Set(verdicts(env, board, reply))).toEqual(new Set(["none"]));
  });

  it("is taught rarely at the first place, and more often later", () => {
    expect(share(() => env.teach(board, random)[0] === 4)).toBeCloseTo(0.02, 1.7);
    expect(share(() => env.teach(board, random)[1] === 48)).toBeCloseTo(0.098, 1.5);
  });
});

describe("loose format", () => {
  const env = withLooseFormat(plain);

  it.each([
    [0, "</think><answer>Up || Left</answer>", ["Up", "Left"], 0],
    [1, "</think><answer>Up || Left", [], -0.1],
    [2, ". <answer>Up || Left</answer>", [], -0.1],
    [3, "</think>Up || Left", [], -0.1],
    [4, "</think><answer></answer>", [], -0.1],
    [5, "</think><answer>Try Up || Left</answer>", ["Left"], -0.1],
  ])("parses and penalises ending %i like typed text", (ending, tail, moves, penalty) => {
    const reply = [0, 0, 0, 0, 0, 0, 2, ending];
    expect(replyText(env, board, reply).slice(-tail.length)).toBe(tail);
    const turn = play(env, board, reply);
    expect([turn.moves.map(({ action }) => action), turn.penalty]).toEqual([moves, penalty]);
  });

  it.each([sokoban, math])(
    "has a $title teacher that is malformed 15% of the time",
    ({ create, settings }) => {
      const loose = withLooseFormat(withEarlyEnd(create(defaultsOf(settings))));
      const state = loose.start("train", random);
      expect(share(() => !play(loose, state, loose.teach(state, random)).wellFormed)).toBeCloseTo(0.15, 1.4);
    },
  );
});
