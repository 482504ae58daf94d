import { compactLayout } from "./compact/layout";
import { plainCompact } from "./compact/plain";
import type { Network } from "./network";
import type { PolicyShape } from "./policy";
import { transformerLayout } from "./transformer/layout";
import { plainTransformer } from "./transformer/plain";

/** The network of a shape, in stock TensorFlow.js ops. */
export function plainNetwork(shape: PolicyShape): Network {
  if (!shape.transformer) return plainCompact(compactLayout(shape));
  return plainTransformer(transformerLayout(shape, shape.transformer));
}
