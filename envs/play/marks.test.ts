import { expect, it } from "vitest";
import { frozenLake } from "../frozen-lake";
import { withEarlyEnd, withLooseFormat } from "./options";
import { marks, verdicts } from "./reply";
import { sokoban } from "../sokoban";

const [FIRST_MOVE, FIRST_ACTION] = [3, 5];

/** A reply that says these two things about its moves, and then makes them. */
function replyOf(env, said, moves) {
  const reply = env.grammar.map(() => 0);
  const tokenFor = (place, text) => env.grammar[place].tokens.findIndex((token) => token.text === text);
  said.forEach((text, i) => (reply[FIRST_MOVE + i] = tokenFor(FIRST_MOVE + i, text)));
  moves.forEach((move, i) => (reply[FIRST_ACTION + i] = tokenFor(FIRST_ACTION + i, move)));
  return reply;
}

const JAMMED = "######\n#O___#\n#____#\n#__PX#\n#__#_#\n######";
const NEARLY = "######\n#____#\n#PXO_#\n#____#\n#____#\n######";
const LAKE = "PO__\n____\n____\n___G";
const [room, lake] = [sokoban.create(), frozenLake.create({ "frozenLake.slip": 0 })];

it.each([
  [JAMMED, "First I will walk right.", "Then I will walk up.", ["Right", "Up"], ["false", "true"]],
  [
    JAMMED,
    "First I will push the box right.",
    "Then I will walk down.",
    ["Right", "Down"],
    ["false", "false"],
  ],
  [JAMMED, "First I will walk left.", "One move is enough for now.", ["Left", ""], ["true", "true"]],
  [NEARLY, "First I will push the box right.", "Then I will walk up.", ["Right", "Up"], ["true", "false"]],
  [LAKE, "First I will go up.", "Then I will go down.", ["Up", "Down"], ["false", "true"]],
  [LAKE, "First I will go right.", "Then I will go down.", ["Right", "Down"], ["true", "false"]],
])("ticks a move only if it happens as said (%#)", (text, first, second, moves, expected) => {
  const plain = text === LAKE ? lake : room;
  for (const env of [plain, withLooseFormat(withEarlyEnd(plain))]) {
    const reply = replyOf(env, [first, second], moves);
    expect(marks(env, env.editor.read(text), reply).slice(FIRST_MOVE, FIRST_ACTION)).toEqual(expected);
  }
});

it("still lets metrics and rewards count a blocked walk that matches the answer", () => {
  const reply = replyOf(room, ["First I will walk right."], ["Right"]);
  expect(verdicts(room, room.editor.read(JAMMED), reply)[FIRST_MOVE]).toBe("true");
});
