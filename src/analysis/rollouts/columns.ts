// Which of a file's columns hold the prompt, the reply, the reward and the step.
import { InputError, quote } from "../../config/errors";
import { isFields, normalName, sameColumn, type Fields, type Mapping } from "../read/cells";

const ROLLOUT_ROLES = ["prompt", "reply", "reward", "step"] as const;

/** The names that each role goes by, best first. A plural counts too. */
const NAMES = {
  // verl's table of validation numbers its columns, with one set for each prompt.
  prompt: "prompt input input_prompt prompt_text input_text question query problem instruction input_1",
  reply:
    "completion response output output_response reply generation generated_text completion_text response_text output_text model_output model_response output_1",
  reward: "reward score total_reward final_reward episode_reward return",
  step: "step global_step _step train/global_step training_step train_step iteration iter",
  advantage: "advantage",
  transcript: "message conversation transcript trajectory text",
};

export interface Columns {
  /** Absent if the reply's column holds the whole conversation. */
  readonly prompt?: string;
  readonly reply: string;
  /** The reward is their sum. */
  readonly rewards: readonly string[];
  readonly advantage?: string;
  readonly step?: string;
}

function named(names: readonly string[], role: keyof typeof NAMES): string | undefined {
  // A reward or a step may lie one level down, as in RAGEN's `metadata.total_reward`.
  const inner = role === "reward" || role === "step" ? /^(metadata|meta|info|extra_info)\./ : /^$/;
  const normals = names.map((name) => normalName(name).replace(inner, ""));
  const wanted = NAMES[role].split(" ").flatMap((name) => [name, `${name}s`]);
  return names[normals.indexOf(wanted.find((name) => normals.includes(name)) ?? "\n")];
}

export function isPromptName(name: string, map: Mapping): boolean {
  return sameColumn(name, map.prompt ?? "\0") || named([name], "prompt") !== undefined;
}

/** A field, or with dots a field inside it. */
export function fieldOf(row: Fields, column: string): unknown {
  if (Object.hasOwn(row, column)) return row[column];
  return column
    .split(".")
    .reduce<unknown>((value, name) => (value as Fields | null | undefined)?.[name], row);
}

function mapped(names: readonly string[], column: string | undefined): string | undefined {
  if (column === undefined) return undefined;
  const found = names.includes(column) ? column : names.find((name) => sameColumn(name, column));
  return found ?? (names.includes(column.split(".")[0]) ? column : undefined);
}

/**
 * The columns among these names, or undefined if they are not of rollouts. TRL and ms-swift write no total
 * reward, but a column for each reward function, between the reply and the advantage.
 */
export function findColumns(
  names: readonly string[],
  map: Mapping,
  isNumber: (column: string) => boolean = () => false,
): Columns | undefined {
  const find = (role: (typeof ROLLOUT_ROLES)[number], own = map[role]): string | undefined =>
    mapped(names, own) ?? named(names, role);
  const reward = find("reward", map.reward ?? map["reward/mean"]);
  const advantage = named(names, "advantage");
  const prompt = find("prompt");
  // A data set has questions and answers or conversations too, but no reward.
  const fallback = prompt ? names.find((name) => sameColumn(name, "answer")) : undefined;
  const reply = find("reply") ?? (reward && (named(names, "transcript") ?? fallback));
  if (!reply) return undefined;
  if (!prompt && !mapped(names, map.reply) && reply !== named(names, "transcript")) return undefined;
  const functions = advantage ? names.slice(names.indexOf(reply) + 1, names.indexOf(advantage)) : [];
  const step = find("step");
  const rewards = reward ? [reward] : functions.filter((name) => name !== step && isNumber(name));
  return { prompt, reply, rewards, advantage: reward ? undefined : advantage, step };
}

/** As `findColumns`, for a file that is known to hold rollouts. */
export function requireColumns(row: Fields, map: Mapping, isNumber: (column: string) => boolean): Columns {
  const names = Object.keys(row);
  const inner = Object.entries(row).flatMap(([name, value]) =>
    isFields(value) ? Object.keys(value).map((key) => `${name}.${key}`) : [],
  );
  const listed = `Its columns are ${names.slice(0, 30).map(quote).join(", ")}.`;
  for (const role of ROLLOUT_ROLES) {
    const column = mapped(names, map[role]);
    if (map[role] !== undefined && (column === undefined || fieldOf(row, column) === undefined))
      throw new InputError(`It has no column ${quote(map[role])} to read the ${role} from. ${listed}`);
  }
  const columns = findColumns([...names, ...inner], map, isNumber);
  if (columns) return columns;
  throw new InputError(
    `No prompt and reply were found; name them with --map prompt=COLUMN --map reply=COLUMN. ${listed}`,
  );
}
