/** Directions and distances in words. */
import { type Board, MOVES } from "./rules";

export const WAYS = MOVES.map((move) => move.toLowerCase());
export const COUNTS = ["zero", "one", "two", "three"];

/** Where `to` lies from `from`: up or down, and then left or right, without a way that takes no step. */
export function offset({ width }: Board, from: number, to: number): { steps: number; way: string }[] {
  const down = Math.floor(to / width) - Math.floor(from / width);
  const right = (to % width) - (from % width);
  return [-down, down, -right, right].flatMap((steps, move) => (steps > 0 ? { steps, way: WAYS[move] } : []));
}
