import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { backendsTable, benchBackends } from "../bench/backends";
import { benchmark, SCALE } from "../bench/benchmark";
import { benchLanguageModel, languageSpec, languageTable } from "../bench/language";
import { trainingSpec } from "../bench/workload";
import type { MemoryUse } from "../messages/bench";
import { benchTables, type BenchTable } from "../analysis/benchTables";
import { parseChoice, parseWhole } from "../config/values";
import { startBackend } from "../train/run/backend";
import { openRun } from "../train/run/run";
import { columns } from "./columns";
import { offerWebGpu, startCommandBackend } from "../node/backend";
import { baseStore } from "../node/files";
import { modelSettings } from "./modelFlags";

const MEMORY_STEPS = 10;

const HOST = {
  store: baseStore,
  now: () => performance.now(),
  peakBytes: () => 1024 * process.resourceUsage().maxRSS,
  onProgress: (task: string) => console.error(`${task}…`),
};

/** Trains on `scale` times the preset's batch, and tells what this process has needed. */
async function ownMemory(scale: number): Promise<MemoryUse> {
  await startBackend("wasm");
  const run = await openRun(trainingSpec({}, scale), baseStore);
  const beforeBytes = process.memoryUsage.rss();
  while (run.step < MEMORY_STEPS) await run.advance();
  return { beforeBytes, peakBytes: HOST.peakBytes() };
}

/** A peak never falls, so each batch size needs a process of its own. */
function freshMemory(scale: number): MemoryUse {
  const command = [fileURLToPath(import.meta.url), "bench", "--memory-at", String(scale)];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
}

function asText({ title, header, rows, note }: BenchTable): string {
  return [title, columns([header, ...rows]).replace(/^/gm, "  "), note].join("\n");
}

async function benchModel(model: string, choice: "wasm" | "webgpu", json?: boolean): Promise<void> {
  const settings = modelSettings({ model });
  const { name: backend, reason } = await startCommandBackend(choice, languageSpec(settings).config);
  if (choice === "webgpu") console.error(reason);
  const report = await benchLanguageModel(settings, { ...HOST, backend });
  console.log(json ? JSON.stringify(report, null, 2) : asText(languageTable(report)));
}

async function benchWebGpu(json?: boolean): Promise<void> {
  offerWebGpu();
  const report = await benchBackends(HOST);
  console.log(json ? JSON.stringify(report, null, 2) : asText(backendsTable(report)));
  if (report.rows.some(({ obstacle }) => obstacle)) process.exitCode = 1;
}

export interface BenchOptions {
  readonly json?: boolean;
  readonly memoryAt?: string;
  readonly model?: string;
  readonly backend?: string;
}

export async function bench({ json, memoryAt, model, backend = "wasm" }: BenchOptions): Promise<void> {
  const choice = parseChoice("--backend", backend, ["wasm", "webgpu"] as const);
  if (model !== undefined) return benchModel(model, choice, json);
  if (choice === "webgpu") return benchWebGpu(json);
  if (memoryAt)
    return console.log(JSON.stringify(await ownMemory(parseWhole("--memory-at", memoryAt, 1, SCALE))));

  // Before this process grows, since on Linux a child starts with its parent's peak.
  console.error("Measuring memory…");
  const memory = [freshMemory(1), freshMemory(SCALE)] as const;
  const report = await benchmark({
    store: baseStore,
    hardware: {
      cpu: cpus()[0]?.model.trim() ?? null,
      cores: availableParallelism(),
      runtime: `Node ${process.versions.node} on ${process.platform} ${process.arch}`,
    },
    now: () => performance.now(),
    memory,
    onProgress: ({ task, done }) => done === 0 && console.error(`${task}…`),
  });
  console.log(json ? JSON.stringify(report, null, 2) : benchTables(report).map(asText).join("\n\n"));
}
