// Which files of rollouts are of one run: those whose paths differ only in a number that counts the steps.
import type { RolloutFile } from "./files";
import { NO_STEP } from "./rows";
import type { RolloutStore, Steps, StoredStep } from "./store";

/** The share of a step that one process wrote. */
const RANK = /(?:rank|shard|worker|gpu|proc)[-_= ]?\d+/gi;
/** Weights & Biases names a table after a count of its own and a digest. */
const TABLE = /_\d+_[\da-f]{16,}(?=\.table\.json$)/;
/** A number that could count: not that of a seed or a run, nor a size such as 7b, nor part of a date or a version. */
const NUMBER = /(?<![\d.]|\d-|(?:seed|run|trial|exp|job|version)[-_= ]?)(\d+)(?![a-z\d]|[-.]\d)/i;
const STEP_WORD = /(?:step|iter|iteration|checkpoint|completions?|rollouts?|samples?|generations?)[-_= ]?$/i;
const VALIDATION = /(?:^|[^a-z])(?:val|valid|validation|eval|evals|evaluation|test)(?:$|[^a-z])/i;

/** A path, as the numbers in it and the text around them. */
interface Numbered {
  readonly file: RolloutFile;
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
}

/** One run's files in order, each with the step that its name gives. */
export type RolloutSeries = readonly { readonly file: RolloutFile; readonly named?: number }[];

function groupsOf<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups.values()];
}

function numbered(file: RolloutFile): Numbered {
  const parts = file.name.replace(RANK, "#").replace(TABLE, "").split(NUMBER);
  const every = (parity: number): string[] => parts.filter((_, at) => at % 2 === parity);
  return { file, texts: every(0), numbers: every(1).map(Number) };
}

/** Which of the numbers in these like paths is the step: one that is called so, a file's whole name, or one that varies. */
function stepPlace(alike: readonly Numbered[]): number | undefined {
  const [{ texts, numbers }] = alike;
  const places = [...numbers.keys()].filter((at) => numbers[at] < 1e9).reverse();
  const varies = (at: number): boolean => alike.some((other) => other.numbers[at] !== numbers[at]);
  const isCalled = (at: number): boolean => STEP_WORD.test(texts[at]);
  const standsAlone = (at: number): boolean => /(^|\/)$/.test(texts[at]);
  const isOfFile = (at: number): boolean =>
    !texts
      .slice(at + 1)
      .join("")
      .includes("/");
  return (
    places.find((at) => isCalled(at) && varies(at)) ??
    places.find((at) => standsAlone(at) && isOfFile(at)) ??
    places.find(varies) ??
    places.find(isCalled) ??
    places.find(standsAlone)
  );
}

/** Like paths are of several runs if they hold one step twice. The number in which those two differ tells them apart. */
function seriesAmongAlike(alike: readonly Numbered[]): RolloutSeries[] {
  const place = stepPlace(alike);
  const namedStep = ({ numbers }: Numbered): number | undefined =>
    place === undefined ? undefined : numbers[place];
  const byStep = groupsOf(alike, (one) => {
    const [first] = one.file.steps.keys();
    return first === NO_STEP ? namedStep(one) : first;
  });
  const parting = [...alike[0].numbers.keys()].filter((at) => {
    // A number that no two files share is a time or a count of writes.
    const isStamp =
      byStep.length > 2 && groupsOf(alike, ({ numbers }) => numbers[at]).length === alike.length;
    return (
      !isStamp && byStep.some((twins) => twins.some(({ numbers }) => numbers[at] !== twins[0].numbers[at]))
    );
  });
  return groupsOf(alike, ({ numbers }) => parting.map((at) => numbers[at]).join()).map((members) =>
    members.map((one) => ({ file: one.file, named: namedStep(one) })),
  );
}

/** The steps of a run, in order. Where one is in two files, the later stands, unless each is one process's share. */
export function stepsOf(series: RolloutSeries, store: RolloutStore): StoredStep[] {
  const byRank = groupsOf(series, ({ file }) => file.name.match(RANK)?.join()).map((files) => {
    const steps: Steps = new Map();
    for (const { file, named = 0 } of files) {
      for (const [step, stored] of file.steps)
        steps.set(step === NO_STEP ? named : step, step === NO_STEP ? { ...stored, step: named } : stored);
    }
    return [...steps.values()];
  });
  const whole =
    byRank.length === 1
      ? byRank[0]
      : groupsOf(byRank.flat(), ({ step }) => step).map((shares) => store.merged(shares));
  return whole.sort((a, b) => a.step - b.step);
}

/** Whether most of one series' steps are in the other too, as when a trainer saves its replies in two formats. */
function isCopy(one: readonly StoredStep[], other: readonly StoredStep[]): boolean {
  const sizeOf = ({ step, replies, characters }: StoredStep): string => `${step} ${replies} ${characters}`;
  const sizes = new Set(other.map(sizeOf));
  return one.filter((step) => sizes.has(sizeOf(step))).length > one.length / 2;
}

/** The runs among these files, the longest first, and the series that are left out: of validation, or copies. */
export function seriesAmong(
  files: readonly RolloutFile[],
  store: RolloutStore,
): { runs: RolloutSeries[]; others: RolloutSeries[] } {
  const all = groupsOf(files.map(numbered), ({ texts }) => texts.join("#"))
    .flatMap(seriesAmongAlike)
    .map((series) => ({
      series,
      steps: stepsOf(series, store),
      format: series[0].file.format,
      validation: series[0].file.name.split("/").filter((part) => VALIDATION.test(part)).length,
    }))
    .sort((a, b) => b.steps.length - a.steps.length);
  const least = Math.min(...all.map(({ validation }) => validation));
  const training = all.filter(({ validation }) => validation === least);
  const runs = training.filter(
    ({ steps, format }, at) =>
      !training.slice(0, at).some((longer) => longer.format !== format && isCopy(steps, longer.steps)),
  );
  return {
    runs: runs.map(({ series }) => series),
    others: all.flatMap((one) => (runs.includes(one) ? [] : [one.series])),
  };
}
