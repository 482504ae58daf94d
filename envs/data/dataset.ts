/** The rows of a file and of any test file, checked and split. */
import { hashText } from "../chance";
import type { Split } from "../contract";
import { shown } from "../own/guard";
import { OR, patternOf, plain, type Grader } from "./graders";
import { faultAt, promptText, rowOf, type DataFile, type Roles, type Row } from "./rows";

export interface Reading extends Roles {
  readonly grader: Grader;
  /** With `OR` between them. If there are none, they are the answers that the files hold. */
  readonly choices: string;
  readonly heldOut: number;
}

export interface Dataset {
  /** The test file's rows are numbered after the others. */
  row(index: number): Row;
  /** In the files' order. Rows that are too few to split serve as both, and then the two are one list. */
  readonly splits: Readonly<Record<Split, readonly number[]>>;
  /** In alphabetical order. Only the choice grader has any. */
  readonly choices: readonly string[];
  /** The rows with the longest prompts. */
  readonly longest: readonly number[];
  /** How many of the test file's prompts are trained on too. */
  readonly leaked: number;
}

export const MOST_CHOICES = 200;
/** MI needs two prompts to tell apart. */
const FEWEST_IN_SPLIT = 2;
const LONGEST_TRIED = 8;

/** A place in [0, 1) that depends on the prompt alone, so copies of one stay together, and new rows move no other. */
function lotOf(prompt: Row["prompt"]): number {
  return (
    hashText(
      promptText(prompt)
        .toLowerCase()
        .replace(/\s{2,}|[^\S ]/g, " "),
    ) /
    2 ** 53
  );
}

function splitByLot(lots: readonly number[], share: number): Dataset["splits"] {
  const all = [...lots.keys()];
  const sorted = Float64Array.from(new Set(lots)).sort();
  if (share === 0 || sorted.length < 2 * FEWEST_IN_SPLIT) return { train: all, heldOut: all };
  const line = Math.min(Math.max(share, sorted[FEWEST_IN_SPLIT]), sorted.at(-FEWEST_IN_SPLIT)!);
  return { train: all.filter((row) => lots[row] >= line), heldOut: all.filter((row) => lots[row] < line) };
}

function checkAnswer({ place, answer }: Row, reading: Reading): void {
  if (answer === undefined) throw faultAt(place, `has no answer in the column ${shown(reading.answer)}`);
  try {
    if (reading.grader === "pattern") patternOf(answer);
  } catch {
    throw faultAt(place, `has the answer ${shown(answer)}, which is no regular expression`);
  }
}

function build(data: DataFile, test: DataFile | undefined, reading: Reading): Dataset {
  const size = data.rows.length;
  const apart = test?.digest === data.digest ? undefined : test;
  const rowWith = (roles: Roles, index: number): Row =>
    index < size ? rowOf(data, index, roles) : rowOf(apart!, index - size, roles);
  const unworked = { ...reading, solution: "" };

  const given = reading.choices.split(OR.trim()).flatMap((choice) => choice.trim() || []);
  const choices = new Map(given.map((choice) => [plain(choice), choice]));
  const [lots, lengths]: number[][] = [[], []];
  for (let index = 0; index < size + (apart?.rows.length ?? 0); index++) {
    const read = rowWith(unworked, index);
    if (reading.grader !== "none") checkAnswer(read, reading);
    for (const answer of reading.grader === "choice" ? read.answer!.split(OR) : []) {
      if (choices.has(plain(answer))) continue;
      if (given.length > 0)
        throw faultAt(read.place, `has the answer ${shown(answer)}, which data.choices lacks`);
      if (choices.set(plain(answer), answer).size > MOST_CHOICES)
        throw new Error(`${data.file} has over ${MOST_CHOICES} different answers, too many to choose among.`);
    }
    const { prompt } = read;
    lengths.push((typeof prompt === "string" ? prompt : JSON.stringify(prompt)).length);
    lots.push(lotOf(prompt));
  }

  const all = [...lots.keys()];
  const trained = new Set(apart && lots.slice(0, size));
  return {
    row: (index) => rowWith(reading, index),
    splits: apart
      ? { train: all.slice(0, size), heldOut: all.slice(size) }
      : splitByLot(lots, test ? 0 : reading.heldOut),
    choices: reading.grader === "choice" ? [...choices.keys()].sort().map((key) => choices.get(key)!) : [],
    longest: all.sort((a, b) => lengths[b] - lengths[a]).slice(0, LONGEST_TRIED),
    leaked: lots.slice(size).filter((lot) => trained.has(lot)).length,
  };
}

const built = new WeakMap<DataFile, Map<string, Dataset>>();

/** Reads every row once for each way of reading them. Throws an error that names the first that cannot be used. */
export function datasetFrom(data: DataFile, test: DataFile | undefined, reading: Reading): Dataset {
  const known = built.get(data) ?? built.set(data, new Map()).get(data)!;
  const key = JSON.stringify([test?.digest, reading]);
  return known.get(key) ?? known.set(key, build(data, test, reading)).get(key)!;
}
