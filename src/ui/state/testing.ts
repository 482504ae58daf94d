/** For tests: a lab whose workers are real trainers in this thread, and can be made to fail. */
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { Trainer } from "../../messages";
import type { PluginSource } from "../../config/plugins/source";
// eslint-disable-next-line no-restricted-imports -- it stands in for the message channel
import { createTrainer } from "../../worker/trainer";
import type { FindModel } from "../../worker/slowSteps"; // eslint-disable-line no-restricted-imports -- as above
import { createLab, type Lab } from "./createLab";
import type { Spawned } from "./platform";
import type { LabState, LoadOptions } from "./types";

export interface TestWorker extends Spawned {
  alive: boolean;
  /** Thrown by the next call that trains. */
  error?: Error;
  kill(): void;
}

export interface TestLab {
  readonly lab: Lab;
  readonly workers: TestWorker[];
  readonly waits: number[];
  state(): LabState;
  until(condition: (state: LabState) => unknown): Promise<void>;
}

/** Small enough that a step takes a few milliseconds. */
const SMALL = { groups: 8, "metrics.validationSize": 8, "metrics.probeEvery": 10 };

/** A trainer in this thread, which reads the shipped base policies from the checkout. */
export function localTrainer(findModel?: FindModel): Trainer {
  return createTrainer({ findModel, baseStore: () => ({ read: (file) => readFile(`public/base/${file}`) }) });
}

function spawn(findModel?: FindModel): TestWorker {
  const real = localTrainer(findModel);
  let die = (): void => undefined;
  const silence = new Promise<never>(() => undefined);
  const trainer = new Proxy(real, {
    get:
      (_, method: keyof Trainer) =>
      async (...values: never[]) => {
        await new Promise(setImmediate);
        if (method === "advance" && worker.error) throw worker.error;
        // A message leaves a config's registry behind.
        if (method === "open") values[0] = structuredClone(values[0]);
        const result = worker.alive
          ? await (real[method] as (...values: never[]) => unknown)(...values)
          : silence;
        return worker.alive ? structuredClone(result) : silence;
      },
  });
  const worker: TestWorker = {
    trainer,
    alive: true,
    died: new Promise((resolve) => (die = resolve)),
    terminate: () => (worker.alive = false),
    kill() {
      worker.alive = false;
      die();
    },
  };
  return worker;
}

/** A lab with nothing open. It never really waits, and notes how long it was asked to. */
export function emptyLab(findModel?: FindModel): TestLab {
  const workers: TestWorker[] = [];
  const waits: number[] = [];
  const lab = createLab({
    spawn: () => workers[workers.push(spawn(findModel)) - 1],
    wait: async (ms) => void (await new Promise(setImmediate), waits.push(ms)),
    baseUrl: () => "",
    readFile: (path) => readFile(`public/${path}`, "utf8"),
    isVisible: () => true,
    hasWebGpu: async () => false,
  });
  const until: TestLab["until"] = async (condition) => {
    while (!condition(lab.store.getState())) await new Promise((resolve) => setTimeout(resolve, 2));
  };
  return { lab, workers, waits, until, state: lab.store.getState };
}

export async function readyLab(options: LoadOptions = {}): Promise<TestLab> {
  const test = emptyLab();
  test.lab.loadPreset("template-collapse", { ...options, overrides: { ...SMALL, ...options.overrides } });
  test.lab.setSpeed("max");
  await test.until(({ status }) => status === "ready");
  return test;
}

/** A metric that any difference in the weights or the batch would move. */
export function curve(lab: Lab, armId: number): number[] {
  return [...lab.series(armId, "actor/grad_norm").mean];
}

/** A module as `serve` would hand it over. */
export function moduleOf(code: string, file = "mine.js"): PluginSource {
  return { file, code, digest: createHash("sha256").update(code).digest("hex").slice(0, 16), places: {} };
}
