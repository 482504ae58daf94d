// Scores `diagnose` on labelled runs: `node scripts/run.mjs experiments/scoreLogs.ts FOLDER`.
// FOLDER/labels.csv has the columns `run` and `outcome`, and FOLDER/curves a file or folder named after each run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { stemOf } from "../src/analysis/logs/file";
import { readLog } from "../src/analysis/logs/folder";
import { OUTCOMES } from "../src/analysis/diagnosis/outcome";
import { reportOn } from "../src/analysis/logs/report";
import { sourcesAt } from "../src/cli/diagnoseFiles";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder that holds labels.csv and curves.");
const { data: labels } = Papa.parse<{ run: string; outcome: string }>(
  readFileSync(join(folder, "labels.csv"), "utf8"),
  { header: true, skipEmptyLines: "greedy" },
);
const entries = readdirSync(join(folder, "curves"));

const scored: { label: string; outcome: string }[] = [];
for (const { run, outcome: label } of labels) {
  const entry = entries.find((name) => name === run || stemOf(name.replace(/\.gz$/, "")) === run);
  if (!entry) throw new Error(`There are no curves of ${run}.`);
  const [first] = (await readLog(await sourcesAt([join(folder, "curves", entry)]))).runs;
  const { outcome, findings } = reportOn(first);
  const counts = OUTCOMES.some((known) => known === label);
  if (counts) scored.push({ label, outcome });
  const verdict = !counts ? "not counted" : label === outcome ? "right" : "WRONG";
  const found = findings.map(({ kind, step }) => `${kind}@${step}`).join(" ");
  console.log([run, label, outcome, verdict].map((cell) => `${cell} `.padEnd(12)).join("") + found);
}

function tally(title: string, among: typeof scored, holds: (run: (typeof scored)[number]) => boolean): void {
  console.log(`${title}: ${among.filter(holds).length} of ${among.length}`);
}

const [crashed, sound] = [true, false].map((wanted) =>
  scored.filter(({ label }) => (label === "crashed") === wanted),
);
console.log();
tally("Outcomes right", scored, ({ label, outcome }) => label === outcome);
tally("Crashes found", crashed, ({ outcome }) => outcome === "crashed");
tally("Sound runs called crashed", sound, ({ outcome }) => outcome === "crashed");
