// Scores `diagnose` on labelled runs: `node scripts/run.mjs experiments/scoreLogs.ts FOLDER`.
// FOLDER/labels.csv has the columns `run` and `outcome`, and FOLDER/curves a file or folder named after each run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { median } from "simple-statistics";
import { stemOf } from "../src/analysis/logs/file";
import { readLog } from "../src/analysis/logs/folder";
import { OUTCOMES } from "../src/analysis/diagnosis/outcome";
import { Alarms } from "../src/analysis/logs/alarms";
import type { LoggedRun } from "../src/analysis/logs/run";
import { reportOn } from "../src/analysis/logs/report";
import { sourcesAt } from "../src/cli/diagnoseFiles";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder that holds labels.csv and curves.");
const { data: labels } = Papa.parse<{ run: string; outcome: string }>(
  readFileSync(join(folder, "labels.csv"), "utf8"),
  { header: true, skipEmptyLines: "greedy" },
);
const entries = readdirSync(join(folder, "curves"));

/** By kind, the step at which `--watch` would announce it, had it been given the run a step at a time. */
function replay(run: LoggedRun): Map<string, number> {
  const [alarms, announced] = [new Alarms(), new Map<string, number>()];
  for (const last of Array.from(run.rows(), ({ step }) => step)) {
    function* rows(): ReturnType<LoggedRun["rows"]> {
      for (const row of run.rows()) if (row.step <= last) yield row;
    }
    const sofar = { ...run, rows };
    for (const { kind } of alarms.due(sofar, reportOn(sofar))) announced.set(kind, last);
  }
  return announced;
}

const scored: { label: string; outcome: string; alarms: string[]; passing: string[]; lead?: number }[] = [];
for (const { run, outcome: label } of labels) {
  const entry = entries.find((name) => name === run || stemOf(name.replace(/\.gz$/, "")) === run);
  if (!entry) throw new Error(`There are no curves of ${run}.`);
  const [first] = (await readLog(await sourcesAt([join(folder, "curves", entry)]))).runs;
  const { outcome, findings, span } = reportOn(first);
  const counts = OUTCOMES.some((known) => known === label);
  const announced = replay(first);
  const alarms = [...announced.keys()];
  const passing = alarms.filter((kind) => !findings.some((finding) => finding.kind === kind));
  const lead = announced.has("reward-crash") ? span!.last - announced.get("reward-crash")! : undefined;
  if (counts) scored.push({ label, outcome, alarms, passing, lead });
  const verdict = !counts ? "not counted" : label === outcome ? "right" : "WRONG";
  const found = findings.map(({ kind, step }) => `${kind}@${step}`).join(" ");
  console.log([run, label, outcome, verdict].map((cell) => `${cell} `.padEnd(12)).join("") + found);
  if (alarms.length > 0) console.log(`  announced: ${[...announced].map((one) => one.join("@")).join(" ")}`);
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

console.log("\nReplayed step by step:");
tally("Sound runs with an alarm of a crash", sound, ({ lead }) => lead !== undefined);
tally("Sound runs with an alarm that did not hold to the end", sound, ({ passing }) => passing.length > 0);
tally("Sound runs with any alarm", sound, ({ alarms }) => alarms.length > 0);
const leads = crashed.flatMap(({ lead }) => lead ?? []).sort((a, b) => a - b);
if (leads.length > 0)
  console.log(`Steps from a crash's alarm to the end: ${leads.join(", ")}; median ${median(leads)}`);
