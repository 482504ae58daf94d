// What a reader changes in a claim before running it again. The page's links and the command spell it alike.
import { parseOverrides, type Config, type Path } from "../../config";
import { idleSettings } from "../../config/idle";
import { parseWhole } from "../../config/values";
import { InputError, quote } from "../../config/errors";
import { MAX_SEED } from "../../config/run";
import { commandLine, settingWords } from "../plan/flags";
import { runsHash, seedList, trainsLanguageModel, type Plan, type Seeds } from "../plan/runs";
import { BUILT_IN_REGISTRY, registryOf, withRegistry } from "../../config/registry";
import type { Claim } from "../claims/claim";
import { planClaim, reuseOf, seedsOf, type ClaimResults } from "../claims/runs";
import { MIN_SEEDS } from "../claims/verdict";
import { originText } from "../claims/words";

export const MAX_CLAIM_SEEDS = 100;
export const MAX_CLAIM_STEPS = 10_000;

/** The claim decides these, since its curves need a value at each point. */
export const isSchedule = (path: string): boolean =>
  /^metrics\.(probe|validate|information|gradients)Every$/.test(path);

/** As typed. Each of `set` is `[ARM:]PATH=VALUE`. */
export interface Changes {
  readonly set?: readonly string[];
  /** The first seed. */
  readonly seed?: string;
  /** How many. */
  readonly seeds?: string;
  readonly steps?: string;
}

const SIZES = ["seed", "seeds", "steps"] as const;

/** What the browser files a claim's runs under. `runs` tells them from those of a claim that has since changed. */
interface VariantRuns extends Seeds {
  readonly claim: string;
  readonly changes: Changes;
  readonly words: readonly string[];
  readonly runs: string;
}

export const isVariant = (sweep: Seeds): sweep is VariantRuns => "claim" in sweep;

/** A claim as a reader has changed it. */
export interface Variant {
  readonly claim: Claim;
  readonly plan: Plan<VariantRuns>;
  /** Checked, and without whatever changes nothing. */
  readonly changes: Changes;
  /** Each change in words. There is none if this is the claim as recorded. */
  readonly words: readonly string[];
  readonly warnings: readonly string[];
}

export interface SettingChange {
  /** Without one, it is for every arm. */
  readonly arm?: string;
  readonly path: string;
  readonly value: unknown;
}

export function spelledSetting({ arm, path, value }: SettingChange): string {
  return `${arm === undefined ? "" : `${arm}:`}${path}=${value}`;
}

export function splitSetting(text: string): SettingChange {
  const [, arm, path, value] = /^(?:([^=]*):)?([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined)
    throw new InputError(
      `A change is written [ARM:]PATH=VALUE, such as entropyCoef=0.01; got ${quote(text)}.`,
    );
  return { arm: arm?.trim(), path: path.trim(), value };
}

function parseSetting(claim: Claim, text: string): SettingChange {
  const { arm: named, path, value } = splitSetting(text);
  const arms = Object.keys(claim.arms);
  const arm = arms.find((name) => name.toLowerCase() === named?.toLowerCase());
  if (named !== undefined && arm === undefined)
    throw new InputError(
      `${claim.id} has no arm ${quote(named)}. Its arms are ${arms.map(quote).join(", ")}.`,
    );
  if (isSchedule(path))
    throw new InputError(`${path} cannot change: this claim measures every ${claim.setup.every} steps.`);
  return {
    arm,
    path,
    value: parseOverrides({ [path]: value }, registryOf(claim.setup.set ?? {}))[path as Path],
  };
}

/** The arms that are compared by their own value of a setting, and so keep it when it changes for all. */
export function armsKeeping({ arms }: Claim, path: string): string[] {
  const values = Object.values(arms).map((settings) => settings[path as Path]);
  return new Set(values).size === 1 ? [] : Object.keys(arms).filter((_, arm) => values[arm] !== undefined);
}

function withSettings(claim: Claim, settings: readonly SettingChange[]): Claim {
  const arms = Object.entries(claim.arms).map(([name, own]): [string, Partial<Config>] => {
    const forAll = settings.filter(({ arm, path }) => !arm && !armsKeeping(claim, path).includes(name));
    const forThis = settings.filter(({ arm }) => arm === name);
    const given: Partial<Config> = Object.fromEntries([...forAll, ...forThis].map((s) => [s.path, s.value]));
    // The claim's own settings would win over a new algorithm's, except for those that tell its arms apart.
    const bundle = Object.entries(
      given.algorithm ? registryOf(claim.setup.set ?? {}).algorithms[given.algorithm].settings : {},
    ).filter(([path]) => path in { ...claim.setup.set, ...own } && !armsKeeping(claim, path).includes(name));
    return [name, { ...own, ...Object.fromEntries(bundle), ...given }];
  });
  return { ...claim, arms: Object.fromEntries(arms) };
}

/** Throws where an arm's settings conflict. */
function configsOf(claim: Claim): Config[] {
  const { every } = claim.setup;
  if (Object.keys(claim.arms).some((arm) => every % reuseOf(claim, arm) !== 0))
    throw new InputError(
      `rolloutReuse must divide ${every}, since this claim measures every ${every} steps.`,
    );
  return planClaim(claim).arms.map(({ config }) => config);
}

/** The last of each, less those that every arm had already. */
function settingsOf(claim: Claim, texts: readonly string[]): SettingChange[] {
  const parsed = texts.map((text) => parseSetting(claim, text));
  const last = [...new Map(parsed.map((each) => [`${each.arm}:${each.path}`, each])).values()];
  const arms = Object.keys(claim.arms);
  for (const { arm, path } of last) {
    if (arm === undefined && armsKeeping(claim, path).length === arms.length) {
      throw new InputError(
        `Each arm of this claim has its own ${path}, so change it for one arm, as in "${arms[0]}:${path}=VALUE".`,
      );
    }
  }
  const wanted = JSON.stringify(configsOf(withSettings(claim, last)));
  const givesTheSame = (settings: readonly SettingChange[]): boolean => {
    try {
      return JSON.stringify(configsOf(withSettings(claim, settings))) === wanted;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  };
  return last.reduce((kept, setting) => {
    const others = kept.filter((other) => other !== setting);
    return givesTheSame(others) ? others : kept;
  }, last);
}

function warningsOf(recorded: Claim, claim: Claim, settings: readonly SettingChange[]): string[] {
  const runs = planClaim(claim).arms;
  const given = settings.map(({ path }) => path as Path);
  const kept = settings.flatMap(({ arm, path }) => {
    const changed = (name: string): boolean => settings.some((s) => s.arm === name && s.path === path);
    const keeping = arm ? [] : armsKeeping(recorded, path).filter((name) => !changed(name));
    return keeping.length > 0
      ? `${path} stays as it was in ${keeping.map(quote).join(", ")}, whose own it is.`
      : [];
  });
  const few = seedsOf(claim).length < MIN_SEEDS;
  return [
    ...kept,
    ...idleSettings({ runs, given }).map(({ message }) => message),
    ...(few ? [`A verdict needs at least ${MIN_SEEDS} seeds, so this one will be inconclusive.`] : []),
  ];
}

/** Checks the changes against every arm, before anything trains. */
export function variantOf(given: Claim, typed: Changes, registry = BUILT_IN_REGISTRY): Variant {
  const recorded = {
    ...given,
    setup: { ...given.setup, set: withRegistry(given.setup.set ?? {}, registry) },
  };
  const [usual, { every, steps: usualSteps }] = [seedsOf(recorded), recorded.setup];
  const count = parseWhole("The number of seeds", typed.seeds ?? usual.length, 1, MAX_CLAIM_SEEDS);
  const first = parseWhole("The first seed", typed.seed ?? usual[0], 0, MAX_SEED - count + 1);
  const steps = parseWhole("The number of steps", typed.steps ?? usualSteps, every, MAX_CLAIM_STEPS);
  if (steps % every !== 0)
    throw new InputError(
      `The number of steps must be a multiple of ${every}, which is how often this claim measures; got ${steps}.`,
    );
  const sameSeeds = first === usual[0] && count === usual.length;
  const seeds = seedList({ seed: first, seeds: count });
  const settings = settingsOf(recorded, typed.set ?? []);
  // What the claim says of its own set-up need not hold once a setting or the length has changed.
  const holds = settings.length === 0 && steps === usualSteps;
  const claim = {
    ...withSettings(recorded, settings),
    seeds,
    setup: {
      ...recorded.setup,
      steps,
      ends: steps === usualSteps ? recorded.setup.ends : undefined,
      staged: holds ? recorded.setup.staged : undefined,
    },
    differs: holds
      ? recorded.differs
      : "This is your variant. The recorded claim says where its own runs differ.",
  };
  const changes = {
    set: settings.map(spelledSetting),
    seed: first === usual[0] ? undefined : String(first),
    seeds: count === usual.length ? undefined : String(count),
    steps: steps === usualSteps ? undefined : String(steps),
  };
  const words = [
    ...settings.map(
      ({ arm, path, value }) => `${settingWords({ [path]: value })}${arm ? ` in “${arm}”` : ""}`,
    ),
    ...(sameSeeds ? [] : [count === 1 ? `seed ${first}` : `seeds ${first} to ${seeds.at(-1)}`]),
    ...(steps === usualSteps ? [] : [`${steps} steps`]),
  ];
  const plan = planClaim(claim);
  const runs = runsHash(plan, plan.runs.slice(0, plan.arms.length));
  return {
    claim,
    changes,
    plan: { ...plan, sweep: { ...plan.sweep, claim: claim.id, changes, words, runs } },
    words,
    warnings: warningsOf(recorded, claim, settings),
  };
}

/** Each change under its name, which is a flag of the command and a parameter of a link. */
export function pairsOf(changes: Changes): [name: string, value: string][] {
  return [
    ...(changes.set ?? []).map((text): [string, string] => ["set", text]),
    ...SIZES.flatMap((name): [string, string][] =>
      changes[name] === undefined ? [] : [[name, changes[name]]],
    ),
  ];
}

export function queryOf(id: string, changes: Changes = {}): string {
  return `?${new URLSearchParams([["claim", id], ...pairsOf(changes)])}`;
}

export function changesInQuery(query: string): Changes {
  const given = new URLSearchParams(query);
  return {
    set: given.getAll("set"),
    ...Object.fromEntries(SIZES.map((name) => [name, given.get(name) ?? undefined])),
  };
}

export function reproduceCommand({ claim, plan, changes }: Variant): string {
  const flags = pairsOf(changes).map(([name, value]) => [`--${name}`, value]);
  return commandLine("reproduce", [[claim.id], ...flags, trainsLanguageModel(plan) ? ["--yes"] : []]);
}

/** Where results come from, with any changes. */
export function originOf({ words }: Variant, results: ClaimResults): string {
  const changed =
    words.length > 0 ? ` A reader’s own variant, not the recorded claim: ${words.join(", ")}.` : "";
  return originText(results) + changed;
}
