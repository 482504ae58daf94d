/** An arm of a comparison as it is typed, on the command line or in the page. */
import type { Overrides } from "../../config";
import { InputError, quote } from "../../config/errors";
import type { GivenChanges } from "./flags";
import { BUILT_IN_REGISTRY, type Registry } from "../../config/registry";

/** What stands before a colon is a step if it is a number that begins the text or follows another setting. */
const ENDS_IN_A_STEP = /(^|[,;]|=.*\s)\s*\d+$/;
const SETTING = /^(?:(\d+):)?([^:=]*)=([^:]*)$/;
const RAMP = /^(\d+):(\d+):([^:=]*)=([^:]*):([^:]*)$/;

/** `[NAME:]SETTINGS`. The name is empty if there is none. */
export function splitName(text: string): { name: string; settings: string } {
  const [, name, settings] = /^([^:]*):(.*)$/s.exec(text) ?? [];
  return name === undefined || ENDS_IN_A_STEP.test(name) ? { name: "", settings: text } : { name, settings };
}

function refuse(word: string, { algorithms }: Registry): never {
  const advice = word.includes(":")
    ? "Write a timed change as in 30:filter.enabled=true, and a ramp as in 0:80:entropyCoef=0.025:0.001."
    : /^\d/.test(word)
      ? "A setting takes one value, and a number is written as in 0.01."
      : `Write one as in advantage=rloo. The algorithms are ${Object.keys(algorithms).join(", ")}.`;
  throw new InputError(`${quote(word)} is neither a setting with its value nor an algorithm. ${advice}`);
}

/**
 * Settings between commas, semicolons or spaces. Each is an algorithm's name, or is spelled as `--set`, `--at` or
 * `--ramp` takes it. Their values are not checked yet.
 */
export function splitSettings(
  text: string,
  registry = BUILT_IN_REGISTRY,
): { set: Overrides; changes: GivenChanges } {
  const words = text
    .replace(/\s*([=:])\s*/g, "$1")
    .split(/[,;\s]+/)
    .filter((word) => word !== "");
  const all = words.map((word): GivenChanges[number] => {
    const [, first, until, ramped, from, to] = RAMP.exec(word) ?? [];
    if (first !== undefined) return { step: first, path: ramped, value: from, ramp: { until, to } };
    const isAlgorithm = Object.hasOwn(registry.algorithms, word.toLowerCase().replaceAll("_", "-"));
    const [, step, path, value] =
      SETTING.exec(isAlgorithm ? `algorithm=${word}` : word) ?? refuse(word, registry);
    return { step, path, value };
  });
  const twice = all.find((a) => all.some((b) => a !== b && a.path === b.path && a.step === b.step));
  if (twice) throw new InputError(`${quote(text)} sets ${quote(twice.path)} twice; make it two arms.`);
  return {
    set: Object.fromEntries(
      all.filter(({ step }) => step === undefined).map(({ path, value }) => [path, value]),
    ),
    changes: all.filter(({ step }) => step !== undefined),
  };
}
