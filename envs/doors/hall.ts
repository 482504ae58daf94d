import { below, pick, range, retry, splitOf } from "../chance";
import type { Random, Split } from "../contract";

export const PICTURES = ["sun", "moon", "star", "key", "bell", "fish", "leaf", "crown"];
export const DOORS = 4;
/** In the order that they are walked through. */
export const ROOMS = ["entrance", "corridor", "doors"];
export const [ENTRANCE, CORRIDOR, AT_DOORS] = [0, 1, 2];

export const ACTIONS = ["Walk", ...range(DOORS).map((door) => `Door ${door + 1}`)];

export interface Hall {
  /** The picture on each door, all different. */
  readonly doors: readonly number[];
  /** The picture on the sign at the entrance, which is that of the right door. */
  readonly sign: number;
  /** The picture on a poster in the corridor, which means nothing. */
  readonly poster: number;
  readonly room: number;
  readonly opened?: number;
}

export function drawHall(split: Split, random: Random): Hall {
  return retry("hall", () => {
    const unused = range(PICTURES.length);
    const doors = range(DOORS).map(() => unused.splice(below(unused.length, random), 1)[0]);
    // Whole rows of doors are held out, so that no row tells which of its pictures the sign has.
    if (splitOf(doors) !== split) return undefined;
    return { doors, sign: pick(doors, random), poster: pick(doors, random), room: ENTRANCE };
  });
}

/** The picture on the wall beside the agent, if there is one. */
export function onTheWall({ room, sign, poster }: Hall): number | undefined {
  return [sign, poster][room];
}
