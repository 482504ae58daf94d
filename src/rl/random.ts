import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** Uniform in [0, 1), and exact in float32, so that every backend sees the same draw. */
export type Random = () => number;

/** Folds `key` into 32 well-mixed bits, differently for each lane. */
function hashLane(key: string, lane: number): number {
  let hash = Math.imul(lane + 1, 0x9e3779b9);
  for (let i = 0; i < key.length; i++) {
    hash = Math.imul(hash ^ key.charCodeAt(i), 0x85ebca6b);
    hash ^= hash >>> 13;
    hash = Math.imul(hash, 0xc2b2ae35);
    hash ^= hash >>> 16;
  }
  return hash;
}

/**
 * The stream of one use of chance at one step. No stream is shared, so measuring never changes training,
 * and a checkpoint needs no generator state.
 */
export function stream(seed: number, purpose: string, step = 0): Random {
  const key = `${seed}/${purpose}/${step}`;
  const generator = xoroshiro128plusFromState([0, 1, 2, 3].map((lane) => hashLane(key, lane)));
  return () => uniformFloat32(generator);
}

/** A copy in uniformly random order. */
export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

/** A standard normal draw (Box–Muller). */
export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
