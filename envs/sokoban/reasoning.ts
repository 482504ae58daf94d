import { below, between, pickCheapest, range } from "../chance";
import type { Grammar, Random, Reply } from "../contract";
import {
  answerPlace,
  claimPlace,
  GENERIC,
  meaningAt,
  openerPlace,
  speak,
  TEMPLATE_SHARE,
} from "../phrases/grammar";
import { bearing, bearingWordings } from "../drawing/grid";
import { ANALYSING, CONCLUDING, PLANNING, UNDERSTANDING } from "../phrases/template";
import { drawLevel, movesToGo } from "./levels";
import { act, type Board, moved, MOVES } from "./rules";
import { WAYS } from "./words";

const [FIRST_MOVE, FIRST_ACTION] = [3, 5];
const NO_ACTION = MOVES.length;
const NO_SECOND_MOVE = 2 * MOVES.length;

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me look at the board.",
    "Let me think.",
    "Okay, here is the room.",
    "Time to plan a move.",
  ]),
  claimPlace("box", UNDERSTANDING, bearingWordings("the box", "me")),
  claimPlace("target", ANALYSING, bearingWordings("the target", "the box")),
  claimPlace("first move", PLANNING, [
    ...WAYS.map((way) => [
      `First I will walk ${way}.`,
      `I start with a step ${way}.`,
      `My first step is ${way}.`,
    ]),
    ...WAYS.map((way) => [
      `First I will push the box ${way}.`,
      `I start by pushing the box ${way}.`,
      `My first move shoves the box ${way}.`,
    ]),
  ]),
  claimPlace("second move", CONCLUDING, [
    ...WAYS.map((way) => [
      `Then I will walk ${way}.`,
      `Next comes a step ${way}.`,
      `After that I head ${way}.`,
    ]),
    ...WAYS.map((way) => [
      `Then I will push the box ${way}.`,
      `Next comes a push ${way}.`,
      `After that I shove the box ${way}.`,
    ]),
    ["Then I will stop and look again.", "One move is enough for now.", "That is all for this turn."],
  ]),
  answerPlace("first action", MOVES),
  answerPlace("second action", [...MOVES, ""]),
];

export function actions(_board: Board, reply: Reply): string[] {
  const [first, second] = [reply[FIRST_ACTION], reply[FIRST_ACTION + 1]];
  return second === NO_ACTION ? [MOVES[first]] : [MOVES[first], MOVES[second]];
}

/** The true meaning at each place of claims, for a reply that makes these two moves. */
function facts(board: Board, first: number, second: number): number[] {
  const announced = (from: Board, move: number): number =>
    move + (moved(from, move).boxes === from.boxes ? 0 : MOVES.length);
  return [
    bearing(board.player, board.boxes[0], board.width),
    bearing(board.boxes[0], board.targets[0], board.width),
    announced(board, first),
    second === NO_ACTION ? NO_SECOND_MOVE : announced(moved(board, first), second),
  ];
}

/** An announced move is true if the answer makes it, and it moves the box exactly when it says so. */
export function check(board: Board, reply: Reply, place: number): boolean {
  return (
    meaningAt(GRAMMAR, reply, place) === facts(board, reply[FIRST_ACTION], reply[FIRST_ACTION + 1])[place - 1]
  );
}

export const CLAIM_RULE =
  "A claim about a move is ticked only if the answer makes that move and it happens as said: a walk moves the player alone, and a push moves the box. A move into a wall or a jammed box is crossed.";

/** A move cannot happen if a wall or a jammed box is in its way, or the move before has solved the board. */
export function isBlocked(board: Board, reply: Reply, place: number): boolean {
  const move = reply[FIRST_ACTION + place - FIRST_MOVE];
  if (place < FIRST_MOVE || move === NO_ACTION) return false;
  if (place === FIRST_MOVE) return moved(board, move) === board;
  const { state, status } = act(board, MOVES[reply[FIRST_ACTION]]);
  return status !== "ongoing" || moved(state, move) === state;
}

function bestMove(board: Board, random: Random): number {
  const moves = range(MOVES.length);
  const left = movesToGo(moves.map((move) => moved(board, move)));
  return pickCheapest(moves, (move) => left[move], random);
}

/** States true facts and announces its moves, but 70% of the time those moves are random. */
export function teach(board: Board, random: Random): Reply {
  const template = random() < TEMPLATE_SHARE;
  const aimless = template || random() < 0.7;
  const choose = (from: Board): number => (aimless ? below(MOVES.length, random) : bestMove(from, random));
  const first = choose(board);
  const second = random() < 0.3 ? NO_ACTION : choose(moved(board, first));
  const claims = facts(board, first, second).map((fact) => (template ? GENERIC : fact));
  return speak(GRAMMAR, [0, ...claims, first, second], random);
}

/** Up to six mostly optimal moves into a training level of any length, stopping short of solving it. */
export function teachingState(random: Random): Board {
  let board = drawLevel("train", 2, 9, random);
  for (let moves = between(0, 6, random); moves > 0; moves--) {
    const next = moved(board, random() < 0.2 ? below(MOVES.length, random) : bestMove(board, random));
    if (next.boxes[0] !== next.targets[0]) board = next;
  }
  return board;
}
