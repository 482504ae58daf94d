import type { Random, Split } from "./contract";

/** A whole number from 0 to n − 1. */
export function below(n: number, random: Random): number {
  return Math.floor(random() * n);
}

/** A whole number from `low` to `high`, both included. */
export function between(low: number, high: number, random: Random): number {
  return low + below(high - low + 1, random);
}

export function pick<T>(items: readonly T[], random: Random): T {
  return items[below(items.length, random)];
}

/** One of the items with the lowest cost, breaking ties at random. */
export function pickCheapest<T>(items: readonly T[], cost: (item: T) => number, random: Random): T {
  const costs = items.map(cost);
  const lowest = Math.min(...costs);
  return pick(
    items.filter((_, index) => costs[index] === lowest),
    random,
  );
}

/** 0, 1, … n − 1. */
export function range(n: number): number[] {
  return Array.from({ length: n }, (_, index) => index);
}

/** Mixes whole numbers into 32 bits. The held-out splits rest on it, so it must never change. */
export function hash(parts: readonly number[]): number {
  let mixed = 0x9e3779b9;
  for (const part of parts) {
    mixed = Math.imul(mixed ^ part, 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    mixed ^= mixed >>> 16;
  }
  return mixed >>> 0;
}

/** Mixes a long text into 53 bits, quickly, going on from an `earlier` result. Runs name their data by it, so it must never change. */
export function hashText(text: string, earlier = 0): number {
  let [low, high] = [earlier | 0, (earlier / 2 ** 32) | 0];
  for (let at = 0; at < text.length; at++) {
    const letter = text.charCodeAt(at);
    low = Math.imul(low ^ (low >>> 15) ^ letter, 0x85ebca6b);
    high = Math.imul(high ^ (high >>> 13) ^ letter, 0xc2b2ae35);
  }
  return (hash([high, low, text.length]) >>> 11) * 2 ** 32 + hash([low, high]);
}

/** Holds out one problem in eight by the numbers that identify it, so that the splits can never meet. */
export function splitOf(identity: readonly number[]): Split {
  return hash(identity) % 8 === 0 ? "heldOut" : "train";
}

const MAX_TRIES = 10_000;

/** Draws until an attempt succeeds. `wanted` names the thing in the error that impossible settings get. */
export function retry<T>(wanted: string, attempt: () => T | undefined): T {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const result = attempt();
    if (result !== undefined) return result;
  }
  throw new Error(
    `Found no ${wanted} in ${MAX_TRIES} tries. The generator's settings leave no room for one.`,
  );
}

/** `truth`, or with this chance any of the `n` values, the truth among them. Teachers misread in this way. */
export function muddled(truth: number, n: number, chance: number, random: Random): number {
  return random() < chance ? below(n, random) : truth;
}
