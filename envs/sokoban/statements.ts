/** Checks what a language model says, in its own words, of a board and of its moves. */
import type { CheckedClaim } from "../contract";
import { type Board, moved } from "./rules";
import { COUNTS, offset, WAYS } from "./words";

const WAY = String.raw`(?:${WAYS.join("|")})\b`;
const LEG = String.raw`(?:(\d+|${COUNTS.join("|")}) (?:steps? )?)?(?:to the )?(${WAY})`;
const SUBJECT = String.raw`(?<box>box is)|target is|box (?:must|should|needs to|has to) (?:go|move)`;
const PLACE = String.raw`(?:the )?(?:${SUBJECT}) (?<legs>${LEG}(?:(?:,| and) ${LEG})?)`;
const MOVE = String.raw`(?<verb>walk|step|push|move|go)(?<object> the box| it)? (?<way>${WAY})(?<twice> twice)?`;
const STATEMENT = new RegExp(String.raw`\b(?:${PLACE}|${MOVE})`, "gi");

/** Each way that is named must be one in which `to` lies, and any count of steps must be exact. */
function liesAsSaid(board: Board, from: number, to: number, legs: string): boolean {
  return [...legs.toLowerCase().matchAll(new RegExp(LEG, "g"))].every(([, count, named]) =>
    offset(board, from, to).some(
      ({ steps, way }) => way === named && [undefined, String(steps), COUNTS[steps]].includes(count),
    ),
  );
}

/** What each action of an answer does: "walk up" or "push up", or nothing if it is blocked or never runs. */
function deedsOf(start: Board, actions: readonly string[]): (string | undefined)[] {
  let board = start;
  return actions.slice(0, 2).map((action) => {
    const [before, move] = [board, WAYS.indexOf(action.toLowerCase())];
    if (move >= 0 && before.boxes[0] !== before.targets[0]) board = moved(before, move);
    return board === before ? undefined : `${board.boxes === before.boxes ? "walk" : "push"} ${WAYS[move]}`;
  });
}

/** The box is placed from the player, and the target from the box. Moves are held against the answer's, in order. */
export function checkStatements(board: Board, reasoning: string, actions: readonly string[]): CheckedClaim[] {
  const { player, boxes, targets } = board;
  const deeds = deedsOf(board, actions);
  function holds({ box, legs, verb, object, way, twice }: Record<string, string>): boolean {
    if (legs)
      return box ? liesAsSaid(board, player, boxes[0], legs) : liesAsSaid(board, boxes[0], targets[0], legs);
    const kinds =
      object || /push/i.test(verb) ? ["push"] : /walk|step/i.test(verb) ? ["walk"] : ["walk", "push"];
    const done = twice ? [deeds.shift(), deeds.shift()] : [deeds.shift()];
    return done.every((deed) => kinds.some((kind) => deed === `${kind} ${way.toLowerCase()}`));
  }
  return [...reasoning.matchAll(STATEMENT)].map(({ 0: whole, index, groups }) => {
    return { from: index, to: index + whole.length, holds: holds(groups!) };
  });
}
