/** All of an adapter's folder: PEFT's files, and the prompt, settings and results of the run that trained it. */
import { z } from "zod";
import { version } from "../../package.json";
import type { Adapter } from "../agents/language/host";
import { chatFor, NO_INSTRUCTION, type Chat } from "../agents/language/prompt";
import { DEFAULTS, differences, type Config } from "../config";
import { briefingOf, datasetOf, setupOf } from "../config/environment";
import { configAt, type Change, type RunSpec } from "../config/run";
import type { SettingValue } from "../config/settings";
import type { Architecture } from "../model/lm/contract";
import { HUB_NAME } from "./catalogue";
import { readJson, type Folder } from "./folder";
import { adapterFiles, CONFIG_FILE } from "./peft";

export const CARD_FILE = "README.md";
const PROMPT_FILE = "adapter_prompt.json";
const SETTINGS_FILE = "adapter_settings.json";
/** The names that only an adapter's files have. */
export const ADAPTER_ENTRIES = /^adapter_((config|prompt|settings)\.json|model\.(safetensors|bin))$/;

const PROBLEM = "{problem}";
const RESULTS = {
  "reward/mean": "Training reward",
  "probe/mi": "Mutual information of prompt and reasoning, in nats",
  "probe/entropy": "Entropy of a token, in nats",
};

/** A run, as far as the step of its adapter. */
export interface TrainedRun extends RunSpec {
  readonly step: number;
  readonly reports: readonly {
    readonly step: number;
    readonly metrics: Readonly<Record<string, number | null>>;
  }[];
}

/** The first prompt of an episode, with a mark in place of the problem. */
function promptOf(config: Config): Chat {
  const setup = setupOf(config);
  const { env } = setup;
  const first = env.problems?.("train")[0];
  const own = first === undefined ? [] : (env.briefing?.messages?.(first) ?? []);
  const told = [...own.filter(({ role }) => role === "system"), { role: "user", content: PROBLEM } as const];
  return chatFor(setup, { ...env, briefing: { messages: () => told } }, { state: first, earlier: [] });
}

/** A file's instruction, examples and choices are spelled out, since another file of the same task would give others. */
function settingsOf(config: Config): Config {
  const dataset = datasetOf(config);
  if (!dataset) return config;
  const { instruction, examples } = briefingOf(config);
  // An instruction that is set, even to "none", replaces the system message that a chat may bring.
  const isSpelled = instruction !== NO_INSTRUCTION && typeof dataset.row(0).prompt === "string";
  const choices = dataset.choices.join(" || ");
  return {
    ...config,
    ...(isSpelled && { "lm.instruction": instruction }),
    "lm.examples": examples,
    ...(choices && { "data.choices": choices }),
  };
}

/** Its fence is longer than any in the text. */
function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}

function successTitle(config: Config): string {
  const splits = datasetOf(config)?.splits;
  return splits && splits.train === splits.heldOut ? "Success on the training rows" : "Held-out success";
}

function resultRows({ config, reports }: TrainedRun): string[] {
  return Object.entries({ "val/success": successTitle(config), ...RESULTS }).flatMap(([key, title]) => {
    const cells = reports.flatMap(({ step, metrics }) =>
      Number.isFinite(metrics[key]) ? `${metrics[key]!.toFixed(2)} at step ${step}` : [],
    );
    return cells.length > 0 ? `| ${title} | ${cells[0]} | ${cells.at(-1)} |` : [];
  });
}

export function changeInWords({ step, path, value, ramp }: Change): string {
  const rest = ramp ? `, moving to ${ramp.to} by step ${ramp.until}` : "";
  return `${path} = ${JSON.stringify(value)} from step ${step}${rest}`;
}

function cardOf(run: TrainedRun, { shape }: Adapter, { messages, begun }: Chat): string {
  const { config, seed, step, changes } = run;
  const model = config["lm.model"];
  const shown = new Set([
    "lm.model",
    "env",
    "algorithm",
    "learningRate",
    ...differences(DEFAULTS, config),
  ] as const);
  for (const inPrompt of ["lm.instruction", "lm.examples"] as const) shown.delete(inPrompt);
  const settings = [...shown].map((path) => `${path} = ${JSON.stringify(config[path])}`);
  const chat = messages.map(({ role, content }) => `[${role}]\n${content}`);
  return `---
library_name: peft${HUB_NAME.test(model) ? `\nbase_model: ${model.split("@")[0]}` : ""}
pipeline_tag: text-generation
tags: [lora, reinforcement-learning, collapse-lab]
---

# A LoRA adapter from Collapse Lab

It has rank ${shape.rank} and alpha ${shape.rank * shape.scale}, on every matrix of the model's top ${shape.trainedBlocks} blocks. Collapse Lab ${version} trained it by reinforcement learning up to step ${step}, from seed ${seed}.

## Results

| | First | Latest |
| --- | --- | --- |
${resultRows(run).join("\n")}

These are of one run. Success is measured on at most ${config["metrics.validationSize"]} problems at temperature 0.5, so it is rough. \`collapse-lab eval --adapter FOLDER\` gives it with an interval, beside the base model's.

## Prompt

The adapter was trained on this chat, in its model's own template. \`${PROMPT_FILE}\` holds it as messages.

${fenced([...chat, `[assistant]\n${begun}`.trim()].join("\n\n"))}

## Settings

\`${SETTINGS_FILE}\` holds all of them, as they were at step ${step}. Those not listed here were at their defaults.

${fenced([...settings, ...changes.filter((change) => change.step <= step).map(changeInWords)].join("\n"))}
`;
}

export function adapterFolder(
  run: TrainedRun,
  architecture: Architecture,
  adapter: Adapter,
): Record<string, Uint8Array> {
  const { seed, step, changes } = run;
  const config = configAt(run, step);
  const bytes = (text: string): Uint8Array => new TextEncoder().encode(text);
  const json = (value: unknown): Uint8Array => bytes(`${JSON.stringify(value, null, 2)}\n`);
  const prompt = promptOf(config);
  return {
    ...adapterFiles(config["lm.model"], architecture, adapter),
    [PROMPT_FILE]: json(prompt),
    [SETTINGS_FILE]: json({ step, seed, settings: settingsOf(config), changes }),
    [CARD_FILE]: bytes(cardOf(run, adapter, prompt)),
  };
}

export interface AdapterOrigin {
  readonly model?: string | null;
  /** Only an adapter that the lab has saved has them. */
  readonly settings?: Readonly<Record<string, SettingValue>>;
}

const SETTINGS = z.object({ settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])) });

export async function readAdapterOrigin(folder: Folder): Promise<AdapterOrigin> {
  const named = await readJson(
    folder,
    CONFIG_FILE,
    z.object({ base_model_name_or_path: z.string().nullish() }),
  );
  const saved = folder.files.has(SETTINGS_FILE) ? await readJson(folder, SETTINGS_FILE, SETTINGS) : undefined;
  return { model: named.base_model_name_or_path, settings: saved?.settings };
}
