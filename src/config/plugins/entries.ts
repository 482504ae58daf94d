/** Reads what a plugin exports: tells each entry's kind, checks its shape, and guards its functions. */
import * as z from "zod/mini";
import { conformanceFaults, liveSettingFaults } from "../../../envs/conformance";
import { completeDefinition, DESCRIBED, parseOwn } from "../../../envs/own/definition";
import { OwnCodeError, shown, type Author } from "../../../envs/own/guard";
import { derivativeFault } from "../../methods/checkLoss";
import type { Loss, Method, MethodKind, StepInfo } from "../../methods/contract";
import { guardedFunction } from "../../methods/guard";
import { KINDS, METHOD_KINDS } from "../../methods/kinds";
import { AGGREGATIONS } from "../../rl/aggregation";
import { stream } from "../../rl/random";
import { DEFAULTS } from "..";
import { defaultsOf } from "../environment";
import { InputError, quote } from "../errors";
import type { Entry } from "../registry";

const flag = z.optional(z.boolean("true or false"));
const OPTIONS: Record<MethodKind, z.core.$ZodShape> = {
  advantage: { critic: flag, whiten: flag, groupRelative: flag },
  loss: { aggregation: z.optional(z.enum(AGGREGATIONS, `one of ${AGGREGATIONS.join(", ")}`)) },
  filter: {},
  rewardTerm: { crossScored: flag },
  metric: {},
  controller: {},
};

const FUNCTIONS: readonly (readonly [Entry["kind"], string])[] = [
  ["environment", "create"],
  ...METHOD_KINDS.map((kind) => [kind, KINDS[kind].method] as const),
];

/** A task that has no settings needs no `create`. */
export function isBareTask(given: unknown): boolean {
  const { create, start, act } = Object(given);
  return create === undefined && typeof start === "function" && typeof act === "function";
}

/** An entry's kind is told by its function, so plain objects do as well as those from `defineAdvantage` and the like. */
export function kindsOf(given: unknown): Entry["kind"][] {
  if (isBareTask(given)) return ["environment"];
  return FUNCTIONS.filter(([, name]) => typeof Object(given)[name] === "function").map(([kind]) => kind);
}

function completeMethod(kind: MethodKind, given: object, author: Author): Method {
  const about = parseOwn(z.object({ ...DESCRIBED, ...OPTIONS[kind] }), given, author) as Method;
  const reserved = KINDS[kind].ownSwitch && KINDS[kind].switchOf!(about).path.split(".").at(-1)!;
  if (reserved && about.settings?.[reserved])
    throw new OwnCodeError(
      `In ${author.file}, every ${KINDS[kind].noun} has the setting ${quote(reserved)} already; leave it out of ${quote(about.name)}.`,
    );
  const summary = about.summary ?? `Your own, from ${author.file}.`;
  return {
    ...about,
    title: about.title ?? about.name,
    summary,
    ...guardedFunction(kind, given as Method, author),
  };
}

/** An entry that has no name takes `usualName`. */
export function completeEntry(entry: unknown, author: Author, usualName?: string): Entry {
  const added = {
    ...(usualName !== undefined && !("name" in Object(entry)) && { name: { value: usualName } }),
    ...(isBareTask(entry) && { create: { value: () => entry } }),
  };
  const given = Object.keys(added).length > 0 ? Object.create(entry as object, added) : entry;
  const [kind, second] = kindsOf(given);
  // An environment may have other functions beside `create`.
  if (kind === "environment") {
    const definition = completeDefinition(given, author);
    return { kind, name: definition.name, definition };
  }
  if (kind && !second) {
    const definition = completeMethod(kind, given as object, author);
    return { kind, name: definition.name, definition };
  }
  const names = FUNCTIONS.map(([, name]) => name).join(", ");
  throw new OwnCodeError(
    `In ${author.file}, ${shown(Object(given).name ?? given)} must be an object with exactly one of the functions ${names}.`,
  );
}

function checkLoss(given: Loss, author: Author): void {
  const settings = Object.entries(given.settings ?? {}).map(([key, spec]) => [key, spec.default]);
  const info = (): StepInfo => ({
    step: 1,
    random: stream(0, "loss"),
    settings: Object.fromEntries(settings),
    config: { ...DEFAULTS },
    memory: {},
    probing: false,
    vocabularySize: 100,
  });
  let fault: string | undefined;
  try {
    fault = derivativeFault(given, info);
  } catch {
    // Training names any other fault better, with its line and its step.
  }
  if (fault) throw new InputError(`The loss ${quote(given.name)} in ${author.file} ${fault}.`);
}

/** The checks that take time, which workers leave to the thread that read the file. Throws what must be fixed. */
export async function checkEntry(given: unknown, { kind, definition }: Entry, author: Author): Promise<void> {
  if (kind === "loss") checkLoss(given as Loss, author);
  if (kind !== "environment") return;
  const defaults = defaultsOf(definition.settings);
  const faults = [
    ...(await conformanceFaults(definition.create(defaults), (seed) => stream(seed, "conformance"))),
    ...liveSettingFaults(definition, defaults),
  ];
  if (faults.length === 0) return;
  const list = faults.map((fault, index) => (faults.length > 1 ? `(${index + 1}) ${fault}` : fault));
  throw new InputError(`${author.file} does not pass the conformance checks. ${list.join(" ")}`);
}
