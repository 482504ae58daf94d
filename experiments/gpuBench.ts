/** `collapse-lab bench --backend webgpu` alone, which `scripts/pack-gpu-bench.mjs` bundles. */
import { bench } from "../src/cli/bench";
import { allowWideVectors } from "../src/node/wideVectors";

allowWideVectors();
await bench({ backend: "webgpu", json: process.argv.includes("--json") }).catch(({ message }: Error) => {
  console.error(`error: ${message}`);
  process.exitCode = 1;
});
