import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/package/manual.check.ts", "tests/manual/*.test.ts"],
    maxConcurrency: availableParallelism(),
    reporters: "verbose",
    testTimeout: 300_000,
  },
});
