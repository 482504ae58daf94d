import type { PolicyFactory } from "../policy";
import { startPlainWasm, startWasm } from "../wasm";
import { startJax } from "./jaxPolicy";
import { transposing } from "./transposing";

export type Factories = Record<"tuned" | "plain" | "fixed", PolicyFactory> & {
  readonly peer: PolicyFactory | null;
};

/** The tuned path and all that it is compared with. They can be used side by side, one call at a time. */
export async function startFactories(wasmUrl?: string): Promise<Factories> {
  return {
    tuned: await startWasm(wasmUrl),
    plain: await startPlainWasm(wasmUrl),
    fixed: await startPlainWasm(wasmUrl, transposing),
    peer: await startJax(),
  };
}
