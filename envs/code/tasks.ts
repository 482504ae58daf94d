import { below, between, range, retry, splitOf } from "../chance";
import type { Outcome, Random, Split } from "../contract";
import { compile } from "./language";

export const FILTERS = ["", "even", "odd", "positive", "negative"];
export const PICKS = ["first", "last", "smallest", "largest"];
export const COUNTS = [2, 3, 4];
export const FOLDS = ["sum", "product"];

/** The policy has no word for cubes, so a task about them is out of its reach. */
export const MAPS = ["", "absolute values", "squares", "cubes"];
export const CUBES = 3;

const TESTS = 5;
const INPUT_LENGTH = 12;

/** What a task asks for, as indices into the lists above. */
export interface Statement {
  readonly filter: number;
  readonly pick: number;
  readonly count: number;
  readonly map: number;
  readonly fold: number;
}

export interface Task {
  readonly statement: Statement;
  readonly tests: readonly { readonly input: readonly number[]; readonly output: number }[];
  readonly submitted?: {
    readonly program: string;
    readonly passed: readonly boolean[];
    readonly error: string;
  };
}

/** The statement in two halves, such as "The sum of the squares of" and "the 3 largest odd numbers". */
export function statementLines({ filter, pick, count, map, fold }: Statement): string[] {
  const which = pick < 2 ? [PICKS[pick], COUNTS[count]] : [COUNTS[count], PICKS[pick]];
  return [
    `The ${FOLDS[fold]} of${map ? ` the ${MAPS[map]} of` : ""}`,
    ["the", ...which, FILTERS[filter], "numbers"].filter(Boolean).join(" "),
  ];
}

/** What the statement means, worked out without the interpreter that will be judged by it. */
function expectedOutput({ filter, pick, count, map, fold }: Statement, input: readonly number[]): number {
  const kept = input.filter((x) => [true, x % 2 === 0, x % 2 !== 0, x > 0, x < 0][filter]);
  if (pick >= 2) kept.sort((first, second) => first - second);
  if (pick % 2 === 1) kept.reverse();
  const values = kept.slice(0, COUNTS[count]).map((x) => [x, Math.abs(x), x ** 2, x ** 3][map]);
  return fold === 0 ? values.reduce((total, x) => total + x, 0) : values.reduce((total, x) => total * x, 1);
}

function drawStatement(random: Random): Statement {
  const sizes = [FILTERS.length, PICKS.length, COUNTS.length, CUBES, FOLDS.length];
  const [filter, pick, count, map, fold] = sizes.map((size) => below(size, random));
  return { filter, pick, count, map, fold };
}

/** Inputs have no zeros, which would let many wrong products pass. */
function withTests(statement: Statement, random: Random): Task {
  const tests = range(TESTS).map(() => {
    const input = range(INPUT_LENGTH).map(() => between(-8, 9, random) || -9);
    return { input, output: expectedOutput(statement, input) };
  });
  return { statement, tests };
}

/** Whole statements are held out, so passing them takes putting known clauses together in a new way. */
export function start(split: Split, random: Random): Task {
  return retry("coding task", () => {
    const statement = drawStatement(random);
    return splitOf(Object.values(statement)) === split ? withTests(statement, random) : undefined;
  });
}

export function startOutOfReach(random: Random): Task {
  return withTests({ ...drawStatement(random), map: CUBES }, random);
}

/** The reward is the share of tests passed, and success is passing them all. */
export function act(task: Task, program: string): Outcome<Task> {
  const compiled = compile(program);
  const passed = task.tests.map(({ input, output }) => {
    const result = "run" in compiled ? compiled.run(input) : [];
    return result.length === 1 && result[0] === output;
  });
  const error = "unknown" in compiled ? `Unknown step "${compiled.unknown}"` : "";
  const reward = passed.filter(Boolean).length / passed.length;
  const state = { ...task, submitted: { program, passed, error } };
  return { state, reward, status: reward === 1 ? "solved" : "failed" };
}
