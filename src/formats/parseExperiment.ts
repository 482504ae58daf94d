import * as z from "zod/mini";
import { configure, DEFAULTS } from "../config";
import { InputError, quote, tried } from "../config/errors";
import {
  cleanName,
  CONTROLS,
  MAX_ARMS,
  MAX_CHANGES,
  MAX_NAME_LENGTH,
  MAX_QUESTION_LENGTH,
  MAX_QUESTIONS,
  MAX_SEEDS,
  type Arm,
  type Control,
  type Experiment,
} from "./experiment";
import { checkKnown } from "../config/plugins/use";
import { parsePreset } from "../config/presets";
import { BACKENDS } from "../messages/report";
import { MAX_SEED, MAX_STEPS, parseChange, timeline } from "../config/run";
import { parseWhole } from "../config/values";
import { BUILT_IN_REGISTRY, registryOf, withRegistry } from "../config/registry";

/** Checks stored data against its shape, and names the first part that does not fit. */
export function parseShape<T>(shape: z.ZodMiniType<T>, given: unknown): T {
  const parsed = shape.safeParse(given);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const part = issue.path.length > 0 ? quote(issue.path.slice(-4).join(".")) : "its content";
  const fault = issue.code === "too_big" ? `is over the limit of ${issue.maximum}` : "is missing or damaged";
  throw new InputError(`${part} ${fault}.`);
}

/** Values by path. They may come from a config at hand, whose registry is no part of them. */
export const VALUES = z.pipe(
  z.transform((given) => (given?.constructor === Object ? Object.fromEntries(Object.entries(given)) : given)),
  z.record(z.string(), z.unknown()),
);
export const STEP = z.int().check(z.gte(0), z.lte(MAX_STEPS));
const NAME = z.string().check(
  z.maxLength(MAX_NAME_LENGTH),
  z.overwrite((name) => cleanName(name) || "Unnamed"),
);

const ARM = z.object({
  id: z.int(),
  name: NAME,
  typed: z.optional(z.boolean()),
  alias: z.optional(z.object({ name: NAME, settings: VALUES })),
  colour: z.int().check(z.gte(0), z.lte(MAX_ARMS - 1)),
  fork: z.optional(z.object({ parent: z.int(), step: STEP })),
  changes: z
    .array(
      z.object({
        step: z.unknown(),
        path: z.string(),
        value: z.unknown(),
        ramp: z.optional(z.object({ until: z.unknown(), to: z.unknown() })),
      }),
    )
    .check(z.maxLength(MAX_CHANGES)),
});

const EXPERIMENT = z.object({
  title: NAME,
  preset: z.string(),
  config: VALUES,
  seed: z.unknown(),
  seeds: z.unknown(),
  arms: z.array(ARM).check(z.minLength(1), z.maxLength(MAX_ARMS)),
  backend: z.enum(BACKENDS),
  locked: z.array(z.enum(Object.keys(CONTROLS) as Control[])),
  questions: z.array(z.string().check(z.maxLength(MAX_QUESTION_LENGTH))).check(z.maxLength(MAX_QUESTIONS)),
  lesson: z.optional(NAME),
});

function checkFamily(arms: readonly Arm[]): void {
  for (const key of ["id", "colour"] as const) {
    if (new Set(arms.map((arm) => arm[key])).size < arms.length)
      throw new InputError(`Two arms have the same ${key}.`);
  }
  for (const arm of arms) {
    const { fork } = arm;
    if (!fork) continue;
    const parent = arms.find(({ id }) => id === fork.parent && id < arm.id);
    const past = ({ changes }: Arm) => JSON.stringify(changes.filter(({ step }) => step <= fork.step));
    if (!parent || past(parent) !== past(arm)) {
      throw new InputError(
        `The arm ${quote(arm.name)} does not share its past with the arm that it forks from.`,
      );
    }
  }
}

/** An experiment from a link, a file or the database. Settings that it does not know take their defaults. */
export function parseExperiment(given: unknown, registry = BUILT_IN_REGISTRY): Experiment {
  const stored = parseShape(EXPERIMENT, given);
  checkKnown(stored.config, registry);
  const config = configure(withRegistry(DEFAULTS, registry), stored.config);
  const seeds = parseWhole("The number of seeds", stored.seeds, 1, MAX_SEEDS);
  const seed = parseWhole("The seed", stored.seed, 0, MAX_SEED - seeds + 1);
  const arms = stored.arms.map((arm) => {
    const changes = arm.changes.map((change) => {
      checkKnown({ [change.path]: change.value }, registry);
      return parseChange(change, registry);
    });
    timeline({ config, changes });
    return { ...arm, changes: changes.sort((a, b) => a.step - b.step) };
  });
  checkFamily(arms);
  return { ...stored, preset: parsePreset(stored.preset), config, seed, seeds, arms };
}

/** The arms that a stored run began with. They may need a plugin that the run has since left, so it opens without them. */
export function parseOpening(arms: unknown, experiment: Experiment): Experiment["arms"] | undefined {
  return tried(() => parseExperiment({ ...experiment, arms }, registryOf(experiment.config))).value?.arms;
}

/** Runs a reader of stored data, and says in its refusals what could not be opened. */
export function opening<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${what} cannot be opened. ${error.message}`, { cause: error });
  }
}

export function checkVersion(version: number, known: number): void {
  if (version <= known) return;
  throw new InputError(
    `It comes from a newer version of Collapse Lab (format ${version}; this one reads ${known}).`,
  );
}
