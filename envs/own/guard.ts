import { BLANK, type Environment, type Outcome } from "../contract";
import { withoutPhrases } from "../phrases/none";
import { isGrammatical } from "../play/reply";
import { bare, describedAhead, inTime, LateError } from "./waiting";

/** The user's code threw, or broke its contract. The message names the function and its file. */
export class OwnCodeError extends Error {
  override name = "OwnCodeError";
}

const STATUSES = ["ongoing", "solved", "failed"];
const MOST_SHOWN = 80;

/** Any value as short text, for a message. */
export function shown(value: unknown): string {
  if (value instanceof Promise) return "a promise (it must not be async)";
  let text: string;
  try {
    text = typeof value === "object" || typeof value === "string" ? JSON.stringify(value) : String(value);
  } catch {
    text = "a value that is not plain data";
  }
  return text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN - 1)}…` : text;
}

/** Where the user's code comes from. */
export interface Author {
  /** What messages call it. */
  readonly file?: string;
  /** The innermost place of the user's in a stack, such as `my-env.js:12`. */
  readonly locate?: (stack: string) => string | undefined;
}

/** What was thrown and where, in words that follow "threw". */
export function thrown(error: unknown, { locate }: Author): string {
  if (!(error instanceof Error)) return shown(error);
  const place = locate?.(error.stack ?? "");
  return String(error).replace(/\.$/, "") + (place ? ` (at ${place})` : "");
}

/** What is wrong with a function's result, in words that follow its name. */
type Fault = (result: never) => string | false;

/**
 * The user's function, with whatever it throws or gets wrong turned into an error that names it. One that `mayWait`
 * may give a promise, which has a time limit.
 */
export function guarded<Given extends unknown[], Result>(
  name: string,
  author: Author | undefined,
  call: (...given: Given) => Result,
  faultOf?: Fault,
  mayWait = false,
): (...given: Given) => Result {
  const subject = author?.file ? `${name} in ${author.file}` : name;
  function blame(error: unknown): never {
    const what = error instanceof LateError ? error.message : `threw ${thrown(error, author ?? {})}`;
    throw new OwnCodeError(`${subject} ${what}.`, { cause: error });
  }
  function checked(result: Result): Result {
    const fault = result instanceof Promise ? `returned ${shown(result)}` : faultOf?.(result as never);
    if (fault) throw new OwnCodeError(`${subject} ${fault}.`);
    return result;
  }
  return (...given) => {
    let result: Result;
    try {
      result = call(...given);
    } catch (error) {
      blame(error);
    }
    const waits = mayWait && typeof Object(result).then === "function";
    return waits ? (inTime(result).then(checked, blame) as Result) : checked(result);
  };
}

function must(isRight: (result: unknown) => boolean, wanted: string): Fault {
  return (result) => !isRight(result) && `must return ${wanted}, but returned ${shown(result)}`;
}

function outcomeFault(outcome: Outcome<unknown> | undefined): string | false {
  if (outcome?.state === undefined)
    return `must return { state, reward, status }, but returned ${shown(outcome)}`;
  if (!Number.isFinite(outcome.reward))
    return `paid ${shown(outcome.reward)}; a reward must be a finite number`;
  return (
    !STATUSES.includes(outcome.status) &&
    `gave the status ${shown(outcome.status)}; it must be "ongoing", "solved" or "failed"`
  );
}

function observationFault({ fields }: Environment, values: readonly number[]): string | false {
  if (!Array.isArray(values) || values.length !== fields.length)
    return `must return an array with one number for each of the ${fields.length} fields, but returned ${shown(values)}`;
  const wrong = fields.findIndex(
    ({ size }, i) => !(Number.isInteger(values[i]) && values[i] >= BLANK && values[i] < size),
  );
  if (wrong < 0) return false;
  const { name, size } = fields[wrong];
  return `gave ${shown(values[wrong])} for the field "${name}", which takes whole numbers from 0 to ${size - 1}, or BLANK`;
}

const isText = (value: unknown): boolean => typeof value === "string";
const STATE = must((state) => state !== undefined, "a state");
const TEXT = must(isText, "text");
const TEXTS = must((texts) => Array.isArray(texts) && texts.every(isText), "an array of strings");

const hasTexts = (value: unknown, ...keys: string[]): boolean =>
  keys.every((key) => isText(Object(value)[key]));
const BRIEFING = {
  problem: TEXT,
  messages: must(
    (chat) =>
      chat === undefined ||
      (Array.isArray(chat) && chat.length > 0 && chat.every((each) => hasTexts(each, "role", "content"))),
    "an array of { role, content }",
  ),
  teach: must(
    (reply) => reply === undefined || isText(reply) || hasTexts(reply, "reasoning", "answer"),
    "text, or { reasoning, answer }",
  ),
  claims: must(Array.isArray, "an array of { from, to, holds }"),
};

const DEFAULT_TURNS = 10;

function filledIn(horizon: Partial<Environment["horizon"]> = {}): Environment["horizon"] {
  const { turns = DEFAULT_TURNS, actionsPerTurn = 1, actions = turns * actionsPerTurn } = horizon;
  return { turns, actionsPerTurn, actions };
}

/** What a task in text may wait for. */
const MAY_WAIT = ["start", "describe", "act"];

/** `methods` with each of its functions guarded. They may be a class's, and may use `this`. */
function withGuards<Methods extends object>(
  methods: Methods,
  author: Author,
  faults: { readonly [Name in keyof Methods]?: Fault | undefined },
  inText = false,
): Methods {
  const names = new Set([...Object.keys(methods), ...Object.keys(faults)]) as Set<keyof Methods & string>;
  const entries = [...names].map((name) => {
    const member = methods[name];
    if (typeof member !== "function") return [name, member];
    const call = inText
      ? (...given: unknown[]) => member.apply(methods, given.map(bare))
      : member.bind(methods);
    return [name, guarded(name, author, call, faults[name], inText && MAY_WAIT.includes(name))];
  });
  return Object.fromEntries(entries);
}

/**
 * The same environment, from which no exception and no malformed result reaches training unnamed. One `inText` has
 * no phrases.
 */
export function guardedEnvironment(env: Environment, author: Author, inText: boolean): Environment {
  const { horizon, fields, grammar = [], actionNames } = env;
  const faults = {
    start: STATE,
    startOutOfReach: STATE,
    teachingState: STATE,
    observe: (values: readonly number[]) => observationFault(env, values),
    actions: TEXTS,
    choices: TEXTS,
    act: outcomeFault,
    check: must((verdict) => typeof verdict === "boolean", "true or false"),
    teach: must(
      (reply) => Array.isArray(reply) && isGrammatical(grammar, reply),
      `a token's index for each of the grammar's ${grammar.length} places (speak gives -1 for a meaning that a place lacks)`,
    ),
    text: TEXT,
    describe: TEXT,
    draw: must((drawing) => Array.isArray(Object(drawing).shapes), "{ width, height, shapes }"),
  };
  const safe = {
    ...withGuards(env, author, faults, inText),
    horizon,
    fields,
    grammar,
    actionNames,
    briefing: env.briefing && withGuards(env.briefing, author, BRIEFING, inText),
    inquiry: env.inquiry && withGuards(env.inquiry, author, {}),
  };
  return inText ? withoutPhrases({ ...safe, ...describedAhead(safe), horizon: filledIn(horizon) }) : safe;
}
