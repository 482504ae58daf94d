import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/browser.mjs";

// LAB_PORT and LAB_DIST let several builds be tested side by side.
const port = Number(process.env.LAB_PORT ?? 4310);
const address = `http://localhost:${port}/course/lab/`;

// Chrome builds its address bar's pop-ups as web pages, which costs half a second in every test.
const UNSEEN = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"];
// Chrome heeds only the last list of features to disable, so ours has to repeat Playwright's.
const PLAYWRIGHTS_OWN = [
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect", "PaintHolding"],
  ...["DestroyProfileOnBrowserClose", "SuppressFullscreenFromUnfocusedView", "TcpPortRandomizationWin"],
  ...["HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "ThirdPartyStoragePartitioning", "MediaRouter"],
  ...["OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch", "AimEnabled", "LensOverlay"],
];

export default defineConfig({
  testDir: "e2e",
  outputDir: `test-results/${port}`,
  // A test spends much of its time waiting for a paced run or a frame. None may depend on how fast the machine is.
  workers: 2,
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
    launchOptions: {
      executablePath: await findBrowser(),
      args: [`--disable-features=${[...UNSEEN, ...PLAYWRIGHTS_OWN].join()}`],
    },
  },
  webServer: { command: `node e2e/support/serve.mjs ${port}`, url: address },
});
