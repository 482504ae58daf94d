import { pick, pickCheapest, range } from "../chance";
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
import { distances, isHole, type Lake, MOVES, neighbour, SIDE } from "./lake";

const WAYS = MOVES.map((move) => move.toLowerCase());
const ALL_MOVES = range(MOVES.length);
const NONE = MOVES.length;
const [GOAL, DANGER, FIRST_MOVE, FIRST_ACTION] = [1, 2, 3, 5];

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me look at the lake.",
    "Let me think.",
    "Okay, the ice is slippery.",
    "Time to plan a route.",
  ]),
  claimPlace("goal", UNDERSTANDING, bearingWordings("the goal", "me")),
  claimPlace("danger", ANALYSING, [
    ...WAYS.map((way) => [
      `There is a hole one step ${way}.`,
      `Going ${way} would sink me.`,
      `One step ${way}, the ice is broken.`,
    ]),
    ["There is no hole next to me.", "The ice around me is solid.", "No single step can sink me."],
  ]),
  claimPlace(
    "first move",
    PLANNING,
    WAYS.map((way) => [
      `First I will go ${way}.`,
      `I start by sliding ${way}.`,
      `I set off by heading ${way}.`,
    ]),
  ),
  claimPlace("second move", CONCLUDING, [
    ...WAYS.map((way) => [`Then I will go ${way}.`, `Next I slide ${way}.`, `From there I head ${way}.`]),
    ["Then I will see where I end up.", "One careful step is enough.", "I will stop there for now."],
  ]),
  answerPlace("first action", MOVES),
  answerPlace("second action", [...MOVES, ""]),
];

export function actions(_lake: Lake, reply: Reply): string[] {
  return reply
    .slice(FIRST_ACTION)
    .filter((move) => move !== NONE)
    .map((move) => MOVES[move]);
}

/** The moves that lead straight into a hole, or else `NONE`. */
function dangers(lake: Lake): number[] {
  const fatal = ALL_MOVES.filter((move) => isHole(lake, neighbour(lake.player, move)));
  return fatal.length > 0 ? fatal : [NONE];
}

/** An announced move is true if the answer makes it. */
export function check(lake: Lake, reply: Reply, place: number): boolean {
  const said = meaningAt(GRAMMAR, reply, place);
  if (place === GOAL) return said === bearing(lake.player, lake.goal, SIDE);
  if (place === DANGER) return dangers(lake).includes(said);
  return said === reply[FIRST_ACTION + place - FIRST_MOVE];
}

export const CLAIM_RULE =
  "A claim about a move is ticked only if the answer makes that move and it can happen. A move into the edge, or after the goal or a hole, is crossed. A slip is luck, and is not held against it.";

/** A move cannot happen if the edge is in its way, or the move before, without a slip, has ended the episode. */
export function isBlocked(lake: Lake, reply: Reply, place: number): boolean {
  const move = reply[FIRST_ACTION + place - FIRST_MOVE];
  if (place < FIRST_MOVE || move === NONE) return false;
  const from = place === FIRST_MOVE ? lake.player : neighbour(lake.player, reply[FIRST_ACTION]);
  return from === lake.goal || isHole(lake, from) || neighbour(from, move) === from;
}

/** States true facts and announces its moves, but 85% of the time those moves are random. */
export function teach(lake: Lake, random: Random): Reply {
  const template = random() < TEMPLATE_SHARE;
  const distance = template || random() < 0.85 ? undefined : distances(lake);
  const choose = (cell: number): number =>
    pickCheapest(ALL_MOVES, (move) => distance?.[neighbour(cell, move)] ?? 0, random);
  const first = choose(lake.player);
  const second = random() < 0.3 ? NONE : choose(neighbour(lake.player, first));
  const claims = [bearing(lake.player, lake.goal, SIDE), pick(dangers(lake), random), first, second];
  return speak(GRAMMAR, [0, ...(template ? claims.fill(GENERIC) : claims), first, second], random);
}
