// Seeded inputs that reach every part of a policy, for comparing one implementation with another.
import { gaussian, type Random } from "../rl/random";
import { initialWeights, layoutOf } from "./networks";
import type { PolicyShape, Prompt } from "./policy";

/** Larger than a fresh policy's, and with a critic that is not 0. */
export function sampleWeights(shape: PolicyShape, random: Random): Float32Array {
  const weights = initialWeights(shape, random).map((weight) => 2 * weight);
  const { critic, blocks } = layoutOf(shape);
  for (const { offset, used } of blocks.filter((block) => block.offset >= critic))
    for (let i = 0; i < used; i++) weights[offset + i] = 0.1 * gaussian(random);
  return weights;
}

/** With some blanks, and with pasts of every length up to one turn more than the network's context holds. */
export function samplePrompts(shape: PolicyShape, rows: number, random: Random): Prompt[] {
  const values = (sizes: readonly number[]): number[] =>
    sizes.map((size) => Math.floor(random() * (size + 1)) - 1);
  const { turns } = layoutOf(shape);
  const places = shape.next.map((tokens) => tokens.length);
  return Array.from({ length: rows }, (_, row) => ({
    observation: values(shape.fields),
    earlier: Array.from({ length: row % (turns + 1) }, () => ({
      observation: values(shape.fields),
      reply: values(places),
      reward: gaussian(random),
    })),
  }));
}
