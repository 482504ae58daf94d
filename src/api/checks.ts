/** Checks of arguments from plain JavaScript, where a misspelt name would otherwise give a wrong number. */
import type { Rows } from "../rl/stats";

/** Throws unless `given` suits. `what` is the argument's name in the message. */
export type Check = (what: string, given: unknown) => void;

const isList = (given: unknown): given is unknown[] => Array.isArray(given) || ArrayBuffer.isView(given);

function shown(given: unknown): string {
  if (typeof given === "function") return "a function";
  if (Object(given) === given) return isList(given) ? "an array" : "an object";
  return typeof given === "string" ? JSON.stringify(given) : String(given ?? "nothing");
}

function check(suits: (given: unknown) => boolean, wanted: string): Check {
  return (what, given) => {
    if (!suits(given)) throw new TypeError(`${what} must be ${wanted}; got ${shown(given)}.`);
  };
}

export const finite = check(Number.isFinite, "a finite number");
export const boolean = check((given) => typeof given === "boolean", "true or false");
export const callable = check((given) => typeof given === "function", "a function");
export const list = check(isList, "an array");
const number = check((given) => typeof given === "number", "a number");

export const numbers: Check = (what, given) => {
  check(isList, "an array of numbers")(what, given);
  const odd = (given as unknown[]).findIndex((item) => typeof item !== "number");
  if (odd >= 0) number(`${what}[${odd}]`, (given as unknown[])[odd]);
};

export const rows: Check = (what, given) => {
  list(what, given);
  (given as unknown[]).forEach((row, i) => numbers(`${what}[${i}]`, row));
};

export function oneOf(names: readonly string[]): Check {
  return check((given) => names.includes(given as string), `one of ${names.join(", ")}`);
}

export function optional(required: Check): Check {
  return (what, given) => given === undefined || required(what, given);
}

/** An object with these keys and no others. */
export function keys(checks: Readonly<Record<string, Check>>): Check {
  const allowed = Object.keys(checks).join(", ");
  const object = check((given) => Object(given) === given, `an object with the keys ${allowed}`);
  return (what, given) => {
    object(what, given);
    const fields = given as Record<string, unknown>;
    const unknown = Object.keys(fields).find((key) => !Object.hasOwn(checks, key));
    if (unknown !== undefined)
      throw new TypeError(`${what} has no key ${shown(unknown)}; its keys are ${allowed}.`);
    for (const [key, checkField] of Object.entries(checks)) checkField(`${what}.${key}`, fields[key]);
  };
}

export function checkLength(what: string, given: Rows[number] | Rows, wanted: number, each: string): void {
  if (given.length !== wanted)
    throw new TypeError(`${what} must have ${wanted} entries, one for each ${each}; it has ${given.length}.`);
}
