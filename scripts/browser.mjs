// Finds a Chrome or Chromium for the browser tests and benchmarks, and installs one if there is none.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "chrome"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  join(process.env.PROGRAMFILES ?? "", "Google/Chrome/Application/chrome.exe"),
];

async function installed() {
  const { chromium } = await import("@playwright/test");
  const onPath = NAMES.flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

function run(command) {
  return spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status === 0;
}

/** The path of the browser. `CHROME_PATH` names one outright. */
export async function findBrowser() {
  if (process.env.CHROME_PATH) return process.env.CHROME_PATH;
  if (!(await installed()) && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    console.error("No Chrome or Chromium was found. Installing Debian's chromium…");
    run("apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium");
  }
  if (!(await installed())) {
    console.error("No Chrome or Chromium was found. Installing Playwright's Chromium…");
    run("npx playwright install chromium");
  }
  const path = await installed();
  if (!path)
    throw new Error("No browser could be installed. Install Chrome or Chromium, or set CHROME_PATH.");
  return path;
}
