import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/browser.mjs";

// LAB_PORT and LAB_DIST let several builds be tested side by side.
const port = Number(process.env.LAB_PORT ?? 4310);
const address = `http://localhost:${port}/course/lab/`;

export default defineConfig({
  testDir: "e2e",
  outputDir: `test-results/${port}`,
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    // The page is served under a sub-path, so specs go to "./" and never to "/".
    baseURL: address,
    viewport: { width: 1280, height: 720 },
    // Only the spec of offline use needs the service worker, whose downloads would slow all the others.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: await findBrowser() },
  },
  webServer: { command: `node e2e/support/serve.mjs ${port}`, url: address },
});
