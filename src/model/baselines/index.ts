import { startPlainWasm, startWasm, type Engine } from "../engine";
import { startJax } from "./jaxPolicy";
import { startTransposingWasm } from "./transposing";

export type Engines = Record<"tuned" | "plain" | "fixed", Engine> & { readonly peer: Engine | null };

/** The tuned path and all that it is compared with. They can be used side by side, one call at a time. */
export async function startEngines(wasmUrl?: string): Promise<Engines> {
  return {
    tuned: await startWasm(wasmUrl),
    plain: await startPlainWasm(wasmUrl),
    fixed: await startTransposingWasm(wasmUrl),
    peer: await startJax(),
  };
}
