import * as z from "zod/mini";
import { changedPart } from "../agents/language/fingerprint";
import { InputError, quote } from "../config/errors";
import { needsCommandLine } from "../config/plugins/use";
import { NO_ANSWERS, type Answers, type Experiment } from "./experiment";
import { History, type Recording } from "./history";
import { checkDepth } from "./json";
import { migrateCheckpoint, migrateStretch, withChecksum, type OlderStretch } from "./migrate";
import { checkVersion, opening, parseExperiment, parseOpening, parseShape, STEP } from "./parseExperiment";
import type { BackendInfo, Notice } from "../messages/report";
import type { Origin } from "../config/run";
import { readCheckpoint, STORED_CHECKPOINT, writeCheckpoint } from "./storedCheckpoint";
import { BUILT_IN_REGISTRY, registryOf, type Plugin } from "../config/registry";

const FORMAT = "collapse-lab-run";
const VERSION = 1;
export const MAX_FILE_BYTES = 200e6;

export type PluginVersion = Pick<Plugin, "file" | "digest">;

/** An experiment with all that it has trained so far, as a run file or the browser's database holds it. */
export interface StoredRun {
  readonly experiment: Experiment;
  readonly answers: Answers;
  readonly selected: number;
  /** The arms as they stood when training began in the page, which Reset goes back to. */
  readonly opening?: Experiment["arms"];
  readonly origin: Origin;
  /** The one that ran. */
  readonly backend: BackendInfo["name"];
  /** By arm id. */
  readonly recordings: ReadonlyMap<number, Recording>;
  /** The plugins that it trained with, if any. */
  readonly plugins?: readonly PluginVersion[];
  /** Its steps come with the lab, and were not trained by whoever stored it. It holds no weights. */
  readonly recorded?: boolean;
}

/** A sentence for each plugin of a stored run whose code is not among those loaded here. */
export function pluginNotices({
  experiment,
  plugins = [],
}: Pick<StoredRun, "experiment" | "plugins">): string[] {
  if (needsCommandLine(experiment.config))
    return [
      "This run trains with --reward or --openenv, so it can be read here, and goes on only on the command line.",
    ];
  const loaded = new Set(registryOf(experiment.config).plugins.map(({ digest }) => digest));
  return plugins
    .filter(({ digest }) => !loaded.has(digest))
    .map(
      ({ file }) =>
        `This run trained with ${quote(file)}, which has been edited since or is not loaded. Its recorded numbers are those of the earlier code, so replays and forks may not match them.`,
    );
}

/** A run goes on exactly only from the environment and the base policy that it began with. */
export function checkOrigin(stored: Origin, here: Origin): void {
  if (stored.envVersion !== here.envVersion) {
    throw new InputError(
      `The run was made with version ${stored.envVersion} of its environment, and this is version ${here.envVersion}.`,
    );
  }
  const changed = changedPart(stored.baseHash, here.baseHash);
  if (changed) {
    throw new InputError(
      `The run began from another base policy than the one here, which differs in its ${changed}, so it cannot be resumed.`,
    );
  }
}

export function checkFileSize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new InputError(
    `The run file is ${Math.ceil(bytes / 1e6)} MB; the limit is ${MAX_FILE_BYTES / 1e6} MB.`,
  );
}

const TEXTS = z.record(z.string(), z.string());
const NUMBERS = z.custom<(number | null)[]>(
  (list) => Array.isArray(list) && list.every((value) => value === null || typeof value === "number"),
);
const STEPS = z.custom<number[]>(
  (list) =>
    Array.isArray(list) &&
    list.every((step, index) => Number.isInteger(step) && step > (list[index - 1] ?? -1)),
);

const MARKED = z.object({ format: z.literal(FORMAT) });
const VERSIONED = z.object({ version: z.int().check(z.gte(1)) });

/** JSON writes a score that is not finite as null. */
const SCORE = z.pipe(
  z.nullable(z.number()),
  z.transform((value) => value ?? NaN),
);
const TOKEN = z.object({
  text: z.string(),
  part: z.enum(["think", "answer"]),
  verdict: z.enum(["true", "false", "generic", "none"]),
});
const REASONING = { reasoning: z.string(), tokens: z.optional(z.array(TOKEN)) };
const TURN = z.object({
  problem: z.string(),
  state: z.optional(z.unknown()),
  ...REASONING,
  actions: z.array(z.string()),
});
const EPISODE = z.object({ turns: z.array(TURN).check(z.minLength(1)), reward: SCORE, solved: z.boolean() });
const GROUP = z.object({
  outOfReach: z.boolean(),
  kept: z.boolean(),
  scores: z.optional(z.array(SCORE)),
  rewardStd: z.optional(SCORE),
  rank: z.optional(SCORE),
  passesFilter: z.optional(z.boolean()),
  episodes: z.array(EPISODE).check(z.minLength(1)),
});
const PROBE = z.object({
  problems: z.array(z.string()),
  states: z.optional(z.array(z.unknown())),
  rows: z.array(z.object({ problem: z.int(), ...REASONING, logProbs: z.array(SCORE) })),
});
const RECORD = z.object({ groups: z.array(GROUP).check(z.minLength(1)), probe: z.optional(PROBE) });

const RECORDING = z.object({
  arm: z.int(),
  ended: z.optional(z.enum(["diverged", "stopped"])),
  history: z.object({
    last: z.union([STEP, z.literal(-1)]),
    columns: z.record(z.string(), z.object({ steps: STEPS, bySeed: z.array(NUMBERS) })),
    notices: z.array(
      z.object({
        step: STEP,
        kind: z.custom<Notice["kind"]>((kind) => typeof kind === "string"),
        message: z.string(),
      }),
    ),
    transcripts: z.optional(z.array(z.tuple([STEP, RECORD]))),
  }),
  checkpoints: z.array(z.partial(STORED_CHECKPOINT, { checksum: true })),
});

const FILE = z.object({
  experiment: z.unknown(),
  opening: z.optional(z.unknown()),
  answers: z.optional(
    z.object({
      name: z.string(),
      position: z.number(),
      predictions: TEXTS,
      texts: TEXTS,
      notes: z.record(z.string(), z.union([z.string(), z.number()])),
    }),
  ),
  selected: z.int(),
  origin: z.object({ envVersion: z.int(), baseHash: z.string() }),
  backend: z.enum(["wasm", "webgpu", "wasm-plain"]),
  recordings: z.array(RECORDING),
  plugins: z.optional(z.array(z.object({ file: z.string(), digest: z.string() }))),
  recorded: z.optional(z.boolean()),
});

function isWhole({ last, columns }: OlderStretch, seeds: number): boolean {
  return Object.values(columns).every(
    ({ steps, bySeed }) =>
      (steps.at(-1) ?? -1) <= last &&
      bySeed.length === seeds &&
      bySeed.every(({ length }) => length === steps.length),
  );
}

function readRecording({ history, checkpoints, ended }: z.infer<typeof RECORDING>, seeds: number): Recording {
  if (!isWhole(history, seeds)) throw new InputError("Its metrics do not fit its steps and seeds.");
  const fits = checkpoints.every(({ step }) => step === checkpoints[0].step && step <= history.last);
  if (!fits || ![0, seeds].includes(checkpoints.length)) {
    throw new InputError("Its checkpoints do not fit its steps and seeds.");
  }
  const latest = checkpoints.map((stored) => migrateCheckpoint(readCheckpoint(withChecksum(stored))));
  return {
    history: new History(seeds).extend(migrateStretch(history)),
    checkpoints: latest.length > 0 ? [latest] : [],
    ended,
  };
}

/** JSON, with every metric and the latest checkpoint of each arm and seed. */
export function writeRunFile({ recordings, ...rest }: StoredRun): string {
  const stored = [...recordings].map(([arm, { history, checkpoints, ended }]) => ({
    arm,
    ended,
    history: history.stretch(0, history.head),
    checkpoints: checkpoints.at(-1)?.map(writeCheckpoint) ?? [],
  }));
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...rest, recordings: stored })}\n`;
}

function parseJson(text: string): unknown {
  if (text.trim() === "") throw new InputError("It is empty.");
  try {
    return JSON.parse(text);
  } catch {
    if (text.includes(FORMAT)) throw new InputError("It is cut short or damaged.");
    return undefined;
  }
}

export function readRunFile(text: string, registry = BUILT_IN_REGISTRY): StoredRun {
  return opening("This file", () => {
    const json = parseJson(text);
    if (!MARKED.safeParse(json).success) {
      throw new InputError(
        "It is not a run file of Collapse Lab; those come from the page's export or from train --out.",
      );
    }
    checkVersion(parseShape(VERSIONED, json).version, VERSION);
    const { answers = NO_ANSWERS, ...file } = parseShape(FILE, checkDepth(json));
    const experiment = parseExperiment(file.experiment, registry);
    const recordings = new Map(
      experiment.arms.map(({ id }) => {
        const recording = file.recordings.find(({ arm }) => arm === id);
        if (!recording) throw new InputError("The metrics of one of its arms are missing.");
        return [id, readRecording(recording, experiment.seeds)];
      }),
    );
    const selected = recordings.has(file.selected) ? file.selected : experiment.arms[0].id;
    return {
      ...file,
      experiment,
      opening: parseOpening(file.opening, experiment),
      answers,
      selected,
      recordings,
    };
  });
}
