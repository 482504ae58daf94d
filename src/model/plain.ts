import { plainCompact } from "./compact/plain";
import type { Network } from "./network";
import type { ByNetwork } from "./networks";
import { plainTransformer } from "./transformer/plain";

/** The networks in stock TensorFlow.js ops. */
export const PLAIN: ByNetwork<Network> = { compact: plainCompact, transformer: plainTransformer };
