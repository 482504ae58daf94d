import type { Random } from "../rl/random";
import { compactLayout } from "./compact/layout";
import { randomWeights, type Layout } from "./layout";
import type { PolicyShape } from "./policy";
import { transformerLayout } from "./transformer/layout";

/** Every network. A new one is a folder and a line here, and the compiler then asks each backend for its entry. */
const LAYOUTS = { compact: compactLayout, transformer: transformerLayout };

export type NetworkName = keyof typeof LAYOUTS;

/** What a backend makes of each network's layout. */
export type ByNetwork<Result> = {
  readonly [Name in NetworkName]: (layout: ReturnType<(typeof LAYOUTS)[Name]>) => Result;
};

/** A shape holds its network's sizes under that network's name. The compact one has none to hold. */
export function networkOf(shape: PolicyShape): NetworkName {
  return (
    (Object.keys(LAYOUTS) as NetworkName[]).find((name) => shape[name as keyof PolicyShape]) ?? "compact"
  );
}

export function layoutOf(shape: PolicyShape): Layout {
  return LAYOUTS[networkOf(shape)](shape);
}

export function build<Result>(table: ByNetwork<Result>, shape: PolicyShape): Result {
  return table[networkOf(shape)](layoutOf(shape) as never);
}

export function initialWeights(shape: PolicyShape, random: Random): Float32Array {
  return randomWeights(layoutOf(shape), random);
}
