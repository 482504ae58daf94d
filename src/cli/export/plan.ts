/** What the exports to all trainers have in common. */
import type { ChatMessage, Split } from "../../../envs/contract";
import type { Adapter } from "../../agents/language/host";
import { chatFor } from "../../agents/language/prompt";
import { isWarmStarted } from "../../agents/language/settings";
import { printable } from "../../analysis/logs/file";
import { DEFAULTS, differences, type Config, type Path } from "../../config";
import { datasetOf, setupOf } from "../../config/environment";
import { whyIdle } from "../../config/idle";
import type { RunSpec } from "../../config/run";
import { changeInWords } from "../../hub/card";

/** By their paths within the folder. */
export type Files = Record<string, string | Uint8Array>;

/** A run, as another trainer needs to know it. Its config is that of its first update. */
export interface Plan extends RunSpec {
  readonly steps: number;
  /** A name on Hugging Face, or the whole path of a folder. */
  readonly model: string;
  readonly revision?: string;
  readonly layers: number;
  readonly shape: Adapter["shape"];
  /** The whole path of the adapter that the run began from. */
  readonly adapter?: string;
  /** In tokens, of the prompts that have the most letters. */
  readonly longestPrompt: number;
}

export interface Target {
  /** The command that trains, from within the folder. */
  readonly command: readonly [program: string, file: string];
  /** The settings that it takes over, beside those of the task and the prompt. */
  readonly carried: readonly Path[];
  /** For each setting whose value it cannot follow, what it does instead. */
  unmet(plan: Plan): Partial<Record<Path, string | false>>;
  files(plan: Plan, notCarriedOver: readonly string[]): Promise<Files>;
}

export interface ExportedRow {
  /** With the instruction and the examples. */
  readonly prompt: readonly ChatMessage[];
  readonly answer: string;
  /** The row as the user's reward functions get it. It is JSON, since a column may hold values of several types. */
  readonly row: string;
}

export function rowsOf({ config }: Plan, split: Split): ExportedRow[] {
  const [setup, dataset] = [setupOf(config), datasetOf(config)!];
  return dataset.splits[split].map((index) => {
    const { prompt, columns, answer = "" } = dataset.row(index);
    const { messages } = chatFor(setup, setup.env, { state: { row: index }, earlier: [] });
    return {
      prompt: messages,
      answer,
      row: config["reward.functions"] && JSON.stringify({ prompt, columns }),
    };
  });
}

/** These are in the data, the reward and the adapter's shape, or change nothing that is learned. */
const EVERYWHERE =
  /^(env|policy|algorithm|blind|formatPenalty|(data|metrics|context)\..*|reward\.(functions|weights|taskWeight)|lm\.(model|adapter|trainedBlocks|rank|maxTokens|instruction|examples))$/;
/** These only tune another setting, which is named in their place. */
const DETAILS = /^(filter\.(?!enabled|softReweight)|lm\.(warmStartRate|maxAnswerTokens))/;

function unmetAnywhere(config: Config): ReturnType<Target["unmet"]> {
  return {
    "lm.action":
      config["lm.action"] !== "free" && "the model writes its whole reply, with no “Think:” put there for it",
    "lm.warmStartSteps": isWarmStarted(config) && "training starts cold, unless you go on from the adapter",
  };
}

/** A line for each setting that acts in the run and will not in the target, so a new setting is named by default. */
export function notCarriedOver(plan: Plan, target: Target): string[] {
  const { config, changes } = plan;
  const unmet = { ...unmetAnywhere(config), ...target.unmet(plan) };
  const isKnown = (path: Path): boolean =>
    path in unmet || target.carried.includes(path) || EVERYWHERE.test(path) || DETAILS.test(path);
  const paths = [
    ...(Object.keys(unmet) as Path[]).filter((path) => unmet[path]),
    ...differences(DEFAULTS, config).filter((path) => !isKnown(path)),
  ];
  const lines = paths
    .filter((path) => !whyIdle(config, path))
    .map((path) => `${path} = ${JSON.stringify(config[path])}: ${unmet[path] || "nothing takes its place"}.`);
  const later = changes.filter(({ step, ramp }) => (ramp?.until ?? step) > 1);
  return [
    ...lines,
    ...later.map((change) => `${changeInWords(change)}: settings keep their first values.`),
  ].map(printable);
}

function pythonValue(value: unknown, indent = ""): string {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const lines = Object.entries(value).map(([key, item]) => {
    const label = Array.isArray(value) ? "" : `${JSON.stringify(key)}: `;
    return `\n${indent}    ${label}${pythonValue(item, `${indent}    `)},`;
  });
  return `${open}${lines.join("")}${lines.length > 0 ? `\n${indent}` : ""}${close}`;
}

/** A Python file with other values for its constants. They go in as literals, so no text of the user's becomes code. */
export function filled(source: string, constants: Readonly<Record<string, unknown>>): string {
  return source.replace(/^([A-Z_]+) = .*$/gm, (line, name) =>
    name in constants ? `${name} = ${pythonValue(constants[name])}` : line,
  );
}
