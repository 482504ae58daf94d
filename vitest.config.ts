import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{envs,src,tests,experiments}/**/*.test.{ts,tsx}"],
    maxWorkers: "100%",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // TensorFlow.js ships its gradients only as modules that Node cannot load.
    server: { deps: { inline: [/tfjs-core\/dist\/(?!tf-core)/] } },
  },
});
