import * as z from "zod/mini";
import type { Environment, EnvironmentDefinition } from "../contract";
import type { SettingValue } from "../settings";
import { guarded, guardedEnvironment, OwnCodeError, shown, type Author } from "./guard";
import { pathOf, settingsOf } from "./specs";

const DEFAULT_WARM_START_STEPS = 300;
const MAX_WARM_START_STEPS = 100_000;
const MAX_TITLE = 80;
const MAX_TURNS = 100;
const MAX_VALUES = 4096;

// Each schema's `error` finishes the sentence "PATH must be …".
const text = z.string("text");
const whole = (min: number, max: number) => {
  const error = `a whole number from ${min} to ${max.toLocaleString("en")}`;
  return z.int(error).check(z.gte(min, error), z.lte(max, error));
};
const SLUG = 'lower-case letters, digits and hyphens, such as "my-task"';
const slug = z.string(SLUG).check(z.regex(/^[a-z0-9][a-z0-9-]{0,39}$/, SLUG));
const method = z.custom((value) => typeof value === "function", "a function");
const listOf = <Item extends z.ZodMiniType>(item: Item, what: string) =>
  z.array(item, `an array of ${what}`).check(z.minLength(1, `an array of ${what}, and not empty`));

const ABOUT = {
  label: z.optional(text),
  help: z.optional(text),
  live: z.optional(z.boolean("true or false")),
};
const number = z.number("a finite number");
const SETTING = z.discriminatedUnion(
  "type",
  [
    z
      .object({ ...ABOUT, type: z.enum(["number", "integer"]), default: number, min: number, max: number })
      .check(
        z.refine(
          ({ type, min, max, default: value }) =>
            min <= value && value <= max && (type === "number" || Number.isInteger(value)),
          "given a default of its type from min to max",
        ),
      ),
    z.object({ ...ABOUT, type: z.literal("boolean"), default: z.boolean("true or false") }),
    z
      .object({ ...ABOUT, type: z.literal("choice"), default: text, choices: listOf(slug, "names") })
      .check(
        z.refine(
          ({ choices, default: value }) => choices.includes(value),
          "given a default among its choices",
        ),
      ),
  ],
  'described with a type of "number", "integer", "boolean" or "choice"',
);

/** What every entry of a plugin may say of itself. */
export const DESCRIBED = {
  name: slug,
  title: z.optional(
    text.check(z.minLength(1, "text"), z.maxLength(MAX_TITLE, `at most ${MAX_TITLE} characters`)),
  ),
  summary: z.optional(text),
  settings: z.optional(
    z.record(
      z.string().check(z.regex(/^[a-z][\w.-]*$/i)),
      SETTING,
      "keyed by names such as noise or stepSize",
    ),
  ),
};

const DEFINITION = z.object({
  ...DESCRIBED,
  noun: z.optional(text),
  version: z.optional(whole(1, 1_000_000)),
  warmStartSteps: z.optional(whole(1, MAX_WARM_START_STEPS)),
  create: method,
});

const TOKEN = z.object(
  { text, kind: z.enum(["claim", "generic", "plain"], '"claim", "generic" or "plain"'), meaning: number },
  "{ text, kind, meaning }",
);
const PLACE = z.object(
  {
    name: text,
    part: z.enum(["think", "answer"], '"think" or "answer"'),
    tokens: listOf(TOKEN, "tokens").check(z.maxLength(MAX_VALUES, `at most ${MAX_VALUES} tokens`)),
  },
  "a place, such as claimPlace and answerPlace make",
);
const EXAMPLE = z.object({ problem: text, reasoning: text, answer: text }, "{ problem, reasoning, answer }");
const HORIZON = z.object(
  { turns: whole(1, MAX_TURNS), actionsPerTurn: whole(1, MAX_TURNS), actions: whole(1, MAX_TURNS ** 2) },
  "{ turns, actionsPerTurn, actions }",
);
const TASK = {
  horizon: z.optional(z.partial(HORIZON)),
  actionNames: z.optional(listOf(text, "strings")),
  briefing: z.optional(
    z.object(
      {
        instruction: z.optional(text),
        examples: z.optional(z.array(EXAMPLE, "an array of examples")),
        problem: z.optional(method),
      },
      "{ instruction, examples }",
    ),
  ),
  start: method,
  act: method,
  describe: method,
};
const PHRASE_CODEC = {
  fields: listOf(z.object({ name: text, size: whole(1, MAX_VALUES) }, "{ name, size }"), "fields"),
  grammar: listOf(PLACE, "places").check(
    z.refine((places) => places.some(({ part }) => part === "think"), "begun by a place of reasoning"),
  ),
  observe: method,
  actions: method,
  check: method,
  teach: method,
};

/** An environment brings all that a policy of phrases needs, or none of it. */
const bringsPhrases = (env: object): boolean => Object.keys(PHRASE_CODEC).some((key) => key in Object(env));

function environmentShape(env: object): z.ZodMiniType {
  const members = bringsPhrases(env) ? { ...TASK, horizon: HORIZON, ...PHRASE_CODEC } : TASK;
  return z.object(members, "an object with the environment's fields, grammar and functions");
}

/** All that does not fit, as clauses such as "fields[0].size must be a whole number". */
function misfits(shape: z.ZodMiniType, given: unknown): string {
  const clauses = (shape.safeParse(given, { reportInput: true }).error?.issues ?? []).map(
    ({ path, message, input }) =>
      `${z.core.toDotPath(path) || "it"} must be ${message} (${input === undefined ? "missing" : `got ${shown(input)}`})`,
  );
  return clauses.slice(0, 8).join("; ");
}

/** `given` in this shape, or an error that names all that does not fit. */
export function parseOwn<Shape>(shape: z.ZodMiniType<Shape>, given: unknown, author: Author): Shape {
  const faults = misfits(shape, given);
  if (faults) throw new OwnCodeError(`In ${author.file}, ${faults}.`);
  return shape.parse(given);
}

/**
 * The user's definition as one like ours: checked, with its defaults filled in, its settings under full paths and
 * its functions guarded.
 */
export function completeDefinition(given: object, author: Author): EnvironmentDefinition & { name: string } {
  const { name, settings = {}, ...about } = parseOwn(DEFINITION, given, author);
  const described = Object.entries(settingsOf(name, settings, false));
  const create = guarded(
    "create",
    author,
    (values: Record<string, SettingValue>) => (given as EnvironmentDefinition).create(values),
    (env) => {
      const wrong = misfits(environmentShape(env), env);
      return wrong !== "" && `returned an environment in which ${wrong}`;
    },
  );
  return {
    name,
    title: about.title ?? name,
    noun: about.noun ?? "problem",
    summary: about.summary ?? "An environment of your own.",
    version: about.version ?? 1,
    warmStartSteps: about.warmStartSteps ?? DEFAULT_WARM_START_STEPS,
    settings: Object.fromEntries(
      described.map(([path, each]) => [path, { ...each, changesBase: !each.live }]),
    ),
    create(values): Environment {
      const own = Object.fromEntries(Object.keys(settings).map((key) => [key, values[pathOf(name, key)]]));
      const given = create(own);
      return guardedEnvironment(given, author, !bringsPhrases(given));
    },
  };
}
