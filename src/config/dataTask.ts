/** A file of prompts and answers, as the settings that train on it. Loaded only where such a file is read. */
import { max, quantile } from "simple-statistics";
import { DATASET, datasetIn, type DataSettings } from "../../envs/data";
import type { Dataset } from "../../envs/data/dataset";
import { numberIn, OR, type Grader } from "../../envs/data/graders";
import { guessGrader, guessRoles, sampledRows } from "../../envs/data/guess";
import {
  cellIn,
  columnKey,
  cellsOf,
  partsOf,
  ROLES,
  type DataFile,
  type Role,
  type Roles,
  type Row,
} from "../../envs/data/rows";
import { counted } from "../../envs/own/problems";
import { parseOverrides, type Config, type Overrides } from ".";
import { DATA_DEFAULTS, defaultsOf } from "./environment";
import { InputError, quote } from "./errors";
import type { OwnTask } from "./ownTasks";
import { OWN_PRESET, PRESETS, type PresetName } from "./presets";
import { BUILT_IN_REGISTRY } from "./registry";

export { hashText } from "../../envs/chance";
export { goesBy } from "../../envs/data/guess";
export { GRADERS } from "../../envs/data/graders";
export { ROLES, withPoint } from "../../envs/data/rows";

const MOST_NAMED = 12;
const LETTERS_A_TOKEN = 3;
const SPARE_TOKENS = 4;
const WORKING_TOKENS = 96;
const MOST_TOKENS = 256;
const SHORT_REPLY = 48;
/** A step's time goes into its replies' tokens. */
const FOR_LONG_REPLIES = { groups: 8, groupSize: 4 };
const LONG_ANSWER = 100;

const GRADING: Readonly<Record<Grader, string>> = {
  number: "a reply's final number must be the answer",
  exact: "a reply must be the answer's text, apart from letter case and a full stop",
  choice: "a reply must name the right one, and no other, of",
  pattern: "a reply must match its answer as a regular expression",
  none: "a reply counts as a success if the first reward function gives it at least 1",
};

const listed = (names: readonly string[]): string =>
  names.slice(0, MOST_NAMED).map(quote).join(", ") +
  (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

/** The command line adds how to name the column, and the page has a list of them. */
export class NoColumnError extends InputError {
  constructor(
    file: DataFile,
    readonly role: Role,
    name: string,
  ) {
    const wanted = name ? quote(name) : `that is known to hold the ${role}`;
    super(`${file.file} has no column ${wanted}. Its columns are ${listed(file.columns)}.`);
  }
}

function checkRoles(file: DataFile, roles: Roles, needed: readonly Role[]): void {
  const rows = file.rows.slice(0, 100).map((_, index) => cellsOf(file, index));
  const has = (name: string): boolean => rows.some((row) => cellIn(row, name) !== undefined);
  for (const role of ROLES.filter((each) => roles[each] || needed.includes(each))) {
    const lacking = partsOf(rows[0], roles[role]).find((name) => !has(name));
    if (lacking !== undefined) throw new NoColumnError(file, role, lacking);
  }
}

/** Enough for any answer, even at a token a byte, and for nine in ten of the worked solutions. */
function replyTokens(rows: readonly Row[], grader: Grader): number {
  const encoder = new TextEncoder();
  const answers = rows
    .flatMap(({ answer = "" }) => answer.split(OR))
    .map((text) => encoder.encode(text).length);
  const solutions = rows.map(({ solution = "" }) => solution.length / LETTERS_A_TOKEN);
  const working = grader === "choice" || grader === "exact" ? 0 : WORKING_TOKENS;
  return Math.min(
    MOST_TOKENS,
    Math.ceil(Math.max(working, max(answers) + SPARE_TOKENS, quantile(solutions, 0.9))),
  );
}

function suitedSettings(rows: readonly Row[], grader: Grader, rewarded = false): Partial<Config> {
  const hasSystem = rows.some(({ prompt }) => typeof prompt !== "string" && prompt[0].role === "system");
  const tokens = replyTokens(rows, rewarded ? "none" : grader);
  return {
    ...DATA_DEFAULTS,
    "lm.maxTokens": tokens,
    ...(tokens > SHORT_REPLY && FOR_LONG_REPLIES),
    ...(rewarded && { "lm.examples": "none" }),
    // Any instruction that is set would replace a row's own system message.
    ...(rewarded && !hasSystem && { "lm.instruction": "none" }),
  };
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

/** What may have been meant otherwise in the answers, if anything. */
function doubtOf(grader: Grader, rows: readonly Row[], data: DataFile, column: string): string | undefined {
  if (
    grader === "exact" &&
    rows.filter(({ answer = "" }) => answer.length > LONG_ANSWER).length > rows.length / 2
  )
    return "Hardly any reply will match answers as long as these, so score the replies with --reward.";
  if (grader !== "number") return undefined;
  const odd = rows.find(({ answer = "" }) => numberIn(answer.split(OR)[0]) === undefined);
  if (odd)
    return `An answer that is no number, as ${quote(odd.answer)} in ${odd.place}, must be matched as text.`;
  const pointed = rows.filter(({ answer }) => answer?.includes("."));
  const couldBeThousands = pointed.every(({ answer = "" }) => /^-?[1-9]\d{0,2}\.\d{3}$/.test(answer));
  if (pointed.length === 0 || !couldBeThousands || data.numeric[column] !== ".") return undefined;
  return `It reads ${quote(pointed[0].answer)} in ${pointed[0].place} as ${Number(pointed[0].answer)}.`;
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

export interface DataTask extends Required<OwnTask> {
  readonly settings: Partial<Config & DataSettings>;
  readonly dataset: Dataset;
}

export interface DataChoices {
  /** Settings of the user's, of which those of the data stand. */
  readonly given?: Overrides;
  /** Whether reward functions score the replies. The prompts then go to the model as they are. */
  readonly rewarded?: boolean;
  /** What suits the file gives way to this one's own values. */
  readonly preset?: PresetName;
}

/** Throws an InputError that names a missing column, or the first row that cannot be used. */
export function dataTask(
  data: DataFile,
  test?: DataFile,
  { given = {}, rewarded, preset = OWN_PRESET }: DataChoices = {},
): DataTask {
  const table = BUILT_IN_REGISTRY.environments[DATASET].settings;
  const own = Object.entries(given).filter(([path]) => Object.hasOwn(table, path));
  const chosen = parseOverrides(Object.fromEntries(own), BUILT_IN_REGISTRY) as Partial<DataSettings>;
  if (chosen["data.digest"]) checkSameData(data, chosen["data.digest"]);
  if (chosen["data.testDigest"] && test) checkSameData(test, chosen["data.testDigest"]);
  const roles = guessRoles(data, chosen);
  checkRoles(data, roles, rewarded || chosen["data.grader"] === "none" ? ["prompt"] : ["prompt", "answer"]);
  if (test) checkRoles(test, { ...roles, solution: "" }, []);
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
    const suited = Object.entries(suitedSettings(rows, grader, rewarded));
    const kept = suited.filter(([path]) => !(path in PRESETS[preset].settings));
    const settings = { env: DATASET, ...read, ...Object.fromEntries(kept) };
    const remarks = [
      describeColumns(data, roles),
      `The grader is ${grader}: ${GRADING[grader]}${grader === "choice" ? ` ${listed(dataset.choices)}` : ""}.`,
      doubtOf(grader, rows, data, roles.answer) ?? "",
      rewarded && grader !== "none"
        ? "It decides success, and your functions give the reward. Add --reward built-in to pay it too."
        : "",
      describeSplit(dataset, test),
    ];
    return { settings, dataset, remarks: remarks.filter(Boolean) };
  } catch (error) {
    throw new InputError((error as Error).message, { cause: error });
  }
}
