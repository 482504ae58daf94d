/** A file of prompts and answers, as the settings that train on it. Loaded only where such a file is read. */
import { DATASET, datasetIn, type DataSettings } from "../../envs/data";
import type { Dataset } from "../../envs/data/dataset";
import { numberIn, OR, type Grader } from "../../envs/data/graders";
import { guessGrader, guessRoles, sampledRows } from "../../envs/data/guess";
import {
  cellIn,
  columnKey,
  columnsOf,
  partsOf,
  ROLES,
  type DataFile,
  type Roles,
  type Row,
} from "../../envs/data/rows";
import { counted } from "../../envs/own/problems";
import { parseOverrides, type Config, type Overrides } from ".";
import { defaultsOf } from "./environment";
import { InputError, quote } from "./errors";
import type { OwnTask } from "./ownTasks";
import { BUILT_IN_REGISTRY } from "./registry";

export { goesBy } from "../../envs/data/guess";
export { GRADERS } from "../../envs/data/graders";
export { ROLES } from "../../envs/data/rows";

const MOST_NAMED = 12;
const LETTERS_A_TOKEN = 3;
const SPARE_TOKENS = 4;
const WORKING_TOKENS = 96;
const MOST_TOKENS = 256;
const LONG_ANSWER = 100;

const GRADING: Readonly<Record<Grader, string>> = {
  number: "a reply's final number must be the answer",
  exact: "a reply must be the answer's text, apart from letter case and a full stop",
  choice: "a reply must name the right one, and no other, of",
  pattern: "a reply must match its answer as a regular expression",
  none: "only reward functions pay",
};

const listed = (names: readonly string[]): string =>
  names.slice(0, MOST_NAMED).map(quote).join(", ") +
  (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

function checkRoles(file: DataFile, roles: Roles, needsAnswer: boolean): void {
  const rows = file.rows.slice(0, 100).map((_, index) => columnsOf(file, index));
  const has = (name: string): boolean => rows.some((row) => cellIn(row, name) !== undefined);
  const refuse = (fault: string): never => {
    throw new InputError(`${file.file} has no column ${fault}. Its columns are ${listed(file.columns)}.`);
  };
  for (const role of ROLES) {
    const lacking = roles[role] && partsOf(rows[0], roles[role]).find((name) => !has(name));
    if (lacking) refuse(`${quote(lacking)} to read the ${role} from`);
  }
  if (!roles.prompt) refuse("called prompt, question or problem; name one with --column prompt=NAME");
  if (!roles.answer && needsAnswer)
    refuse("called answer, solution or label; name one with --column answer=NAME, or give --reward");
}

/** Enough for nine in ten of the worked solutions, or for any short answer. */
function replyTokens(rows: readonly Row[], grader: Grader): number {
  const tokens = (texts: (string | undefined)[], share: number): number => {
    const lengths = texts.map((text = "") => text.length).sort((a, b) => a - b);
    return Math.ceil(lengths[Math.floor(share * (lengths.length - 1))] / LETTERS_A_TOKEN) + SPARE_TOKENS;
  };
  const solutions = rows.flatMap(({ solution }) => solution ?? []);
  const isShort = grader === "choice" || grader === "exact";
  const answers = rows.flatMap(({ answer }) => answer?.split(OR));
  const needed = solutions.length > 0 ? tokens(solutions, 0.9) : isShort ? 0 : WORKING_TOKENS;
  return Math.min(MOST_TOKENS, Math.max(needed, tokens(answers, 1)));
}

function describeColumns({ file, rows, columns }: DataFile, roles: Roles): string {
  const taken = ROLES.filter((role) => roles[role]).map((role) => `the ${role} from ${quote(roles[role])}`);
  const used = Object.values(roles).flatMap((name) => [name, ...name.split(/[+.]/)].map(columnKey));
  const unused = columns.filter((name) => !used.includes(columnKey(name)));
  const rest = unused.length > 0 ? ` The model does not see ${listed(unused)}.` : "";
  return `Read ${counted(rows.length, "row")} of ${file}, with ${new Intl.ListFormat("en-GB").format(taken)}.${rest}`;
}

function describeSplit({ splits: { train, heldOut }, leaked }: Dataset, test?: DataFile): string {
  if (train === heldOut)
    return test ? "" : "None is held out, so success and MI are measured on the rows that it trains on.";
  const split = `${counted(train.length, "row")} to train on, and ${heldOut.length.toLocaleString("en")}`;
  if (!test) return `There are ${split} held out by a hash of their prompts.`;
  const overlap =
    leaked > 0 ? ` The training rows have ${leaked} of those prompts too, which flatters success.` : "";
  return `There are ${split} held out in ${test.file}.${overlap}`;
}

function describeGrader(grader: Grader, { choices }: Dataset, rows: readonly Row[]): string {
  const said = `The grader is ${grader}: ${GRADING[grader]}${grader === "choice" ? ` ${listed(choices)}` : ""}.`;
  const odd =
    grader === "number" && rows.find(({ answer = "" }) => numberIn(answer.split(OR)[0]) === undefined);
  if (odd)
    return `${said} An answer that is no number, as ${quote(odd.answer)} in ${odd.place}, must be matched as text.`;
  const long = rows.filter(({ answer = "" }) => answer.length > LONG_ANSWER);
  return grader === "exact" && long.length > rows.length / 2
    ? `${said} Hardly any reply will match answers as long as these, so give --reward.`
    : said;
}

/** The file, if it has the rows that a run began with. Otherwise it throws an InputError that says how it differs. */
export function checkSameData(data: DataFile, digest: string): DataFile {
  if (data.digest === digest) return data;
  const [had, has] = [Number.parseInt(digest), data.rows.length];
  const change =
    had === has
      ? "as many rows, but some have been edited or moved"
      : `${counted(has, "row")}, where that had ${had.toLocaleString("en")}`;
  throw new InputError(`${data.file} is not the file that this run began with: it has ${change}.`);
}

function fileSettings(data: DataFile, test?: DataFile): Partial<DataSettings> {
  return {
    "data.file": data.file,
    "data.digest": data.digest,
    ...(test && { "data.testFile": test.file, "data.testDigest": test.digest }),
  };
}

export interface DataChoices {
  /** Settings of the user's, of which those of the data stand. */
  readonly given?: Overrides;
  /** Whether reward functions score the replies. The prompts then go to the model as they are. */
  readonly rewarded?: boolean;
}

/** Throws an InputError that names a missing column, or the first row that cannot be used. */
export function dataTask(
  data: DataFile,
  test?: DataFile,
  { given = {}, rewarded }: DataChoices = {},
): Required<OwnTask> {
  const table = BUILT_IN_REGISTRY.environments[DATASET].settings;
  const own = Object.entries(given).filter(([path]) => Object.hasOwn(table, path));
  const chosen = parseOverrides(Object.fromEntries(own), BUILT_IN_REGISTRY) as Partial<DataSettings>;
  if (chosen["data.digest"]) checkSameData(data, chosen["data.digest"]);
  if (chosen["data.testDigest"] && test) checkSameData(test, chosen["data.testDigest"]);
  const roles = guessRoles(data, Object.fromEntries(ROLES.map((role) => [role, chosen[`data.${role}`]])));
  checkRoles(data, roles, !rewarded && chosen["data.grader"] !== "none");
  if (test) checkRoles(test, { ...roles, solution: "" }, false);
  try {
    const rows = sampledRows(data, roles);
    const grader = chosen["data.grader"] ?? (roles.answer ? guessGrader(rows) : "none");
    const read = {
      ...chosen,
      ...fileSettings(data, test),
      ...Object.fromEntries(ROLES.map((role) => [`data.${role}`, roles[role]])),
      "data.grader": grader,
    };
    const dataset = datasetIn(
      { ...defaultsOf(table), ...read } as DataSettings,
      test ? [data, test] : [data],
    );
    const settings: Partial<Config> = {
      env: DATASET,
      ...read,
      "lm.action": "free",
      "lm.maxTokens": replyTokens(rows, rewarded ? "none" : grader),
      ...(rewarded && { "lm.instruction": "none", "lm.examples": "none" }),
      formatPenalty: 0,
      "metrics.validationSize": 64,
    };
    const remarks = [
      describeColumns(data, roles),
      describeGrader(grader, dataset, rows),
      describeSplit(dataset, test),
    ];
    return { settings, remarks: remarks.filter(Boolean) };
  } catch (error) {
    throw new InputError((error as Error).message, { cause: error });
  }
}
