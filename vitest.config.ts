import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // As the examples import the package.
  resolve: { alias: { "collapse-lab": fileURLToPath(new URL("src/api/index.ts", import.meta.url)) } },
  test: {
    include: ["{envs,src,tests,experiments}/**/*.test.{ts,tsx}"],
    maxWorkers: "100%",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // TensorFlow.js ships its gradients only as modules that Node cannot load.
    server: { deps: { inline: [/tfjs-core\/dist\/(?!tf-core)/] } },
  },
});
