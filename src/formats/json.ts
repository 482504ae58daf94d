import { InputError } from "../config/errors";

/** Far more than any of our formats has, and far less than overflows the stack of code that walks the data. */
const MAX_DEPTH = 64;

const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Gives back parsed JSON, unless it is nested too deeply to be checked, copied or written again. */
export function checkDepth<Json>(json: Json): Json {
  let level = [json].filter(isNested) as object[];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth === MAX_DEPTH) throw new InputError(`It is nested more than ${MAX_DEPTH} levels deep.`);
    level = level.flatMap((parent) => Object.values(parent).filter(isNested));
  }
  return json;
}
