import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["{envs,src,tests,experiments}/**/*.test.{ts,tsx}"], testTimeout: 180_000, hookTimeout: 180_000 },
});
