/** What the user's code needs in order to be async. */
import type { Awaitable, Task } from "../contract";

const DEFAULT_SECONDS = 60;
/** Time is counted in ticks, so that a thread that was busy training does not take that time for the code's. */
const TICKS = 20;

export function secondsToWait(): number {
  const chosen = Number(globalThis.process?.env.COLLAPSE_LAB_TIMEOUT);
  return chosen > 0 ? chosen : DEFAULT_SECONDS;
}

/** Its message follows the name of whatever hung. */
export class LateError extends Error {
  override message = `gave no answer within ${secondsToWait()} s, the limit that COLLAPSE_LAB_TIMEOUT sets`;
}

export async function inTime<Result>(pending: Awaitable<Result>): Promise<Result> {
  let timer: ReturnType<typeof setInterval> | undefined;
  let ticks = 0;
  const late = new Promise<never>((_, reject) => {
    const tick = Math.min((1000 * secondsToWait()) / TICKS, 2 ** 31 - 1);
    timer = setInterval(() => ++ticks >= TICKS && reject(new LateError()), tick);
  });
  return Promise.race([pending, late]).finally(() => clearInterval(timer));
}

/** Goes on at once from a value, and later from a promise. */
export function andThen<Value, Result>(
  value: Awaitable<Value>,
  next: (value: Value) => Awaitable<Result>,
): Awaitable<Result> {
  return value instanceof Promise ? value.then(next) : next(value);
}

const TEXT = "described as";
type Described = { readonly [TEXT]: string; readonly state: unknown };

const isDescribed = (state: unknown): state is Described => TEXT in Object(state);

/** A state as the user's code made it. */
export function bare(state: unknown): unknown {
  return isDescribed(state) ? state.state : state;
}

/**
 * Prompts, records and the page all read `describe` without waiting. So one that is async is asked as soon as a
 * state is made, and its text travels with that state.
 */
export function describedAhead(task: Task): Pick<Task, "start" | "act" | "describe"> {
  function withText(state: unknown): unknown {
    const text: unknown = task.describe(state);
    return text instanceof Promise ? text.then((described) => ({ [TEXT]: described, state })) : state;
  }
  return {
    start: (...given) => andThen(task.start(...given), withText),
    act: (...given) =>
      andThen(task.act(...given), (outcome) =>
        andThen(withText(outcome.state), (state) => ({ ...outcome, state })),
      ),
    describe(state) {
      const text: unknown = isDescribed(state) ? state[TEXT] : task.describe(state);
      if (typeof text === "string") return text;
      throw new Error("describe may be async only where every state comes from start or act");
    },
  };
}
