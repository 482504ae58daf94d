// Which files are of one run. Those that lie closest are joined first, unless their numbers contradict each other.
import { stemOf } from "./file";
import type { Mapping } from "../read/cells";
import { isValidation } from "./keys";
import { isOurs } from "../diagnosis/metrics";
import { runOf, type Part } from "./run";
import { UNKNOWN, VERL, type Trainer } from "./trainers";

/** Parts are compared on about this many of their first steps, and as many over the rest. */
const COMPARED = 100;
const COMPARED_KEYS = 12;
/** With more runs than this, only neighbours are compared. */
const FEW = 200;

interface Sample {
  readonly part: Part;
  readonly trainer: Trainer;
  /** Those whose names for our keys it uses. */
  readonly writers: readonly Trainer[];
  /** By key, its values by step. */
  readonly values: ReadonlyMap<string, ReadonlyMap<number, number>>;
}

/** Two parts give the `same` numbers, or one `continues` the other, or it `adds` other keys. */
type Relation = "same" | "continues" | "adds" | "differs";

/** A file of one key is known by that key alone: a trainer may have several that could stand for the reward. */
function sampleOf(part: Part, mapping: Mapping): Sample {
  const run = runOf("", [part], mapping);
  const isCompared = (key: string): boolean => (part.ranges.size > 1 ? isOurs(key) : part.ranges.has(key));
  const places = run.keys.flatMap((key, place) => (isCompared(key) ? [place] : [])).slice(0, COMPARED_KEYS);
  const values = places.map(() => new Map<number, number>());
  // A power of two, so that the steps that are kept of a long part are kept of a short one too.
  const stride = 2 ** Math.ceil(Math.log2(Math.max(1, (part.last - part.first) / COMPARED)));
  let count = 0;
  for (const { step, values: row } of run.rows()) {
    if (++count > COMPARED && step % stride !== 0) continue;
    places.forEach((place, index) => Number.isFinite(row[place]) && values[index].set(step, row[place]));
  }
  const named = places.map((place, index) => [run.keys[place], values[index]] as const);
  return {
    part,
    trainer: run.trainer,
    writers: Object.values(run.origins).flatMap(({ trainer }) => trainer ?? []),
    values: new Map(named.filter(([, steps]) => steps.size > 0)),
  };
}

/** A console rounds to three decimals or to four figures. */
export const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= 6e-4 + 1e-3 * Math.abs(a);

/** A job that died and was resumed from a checkpoint differs from its successor in its last steps. */
function haveSameNumbers(one: Sample, other: Sample, keys: readonly string[]): boolean {
  const [shared, differing] = [new Set<number>(), new Set<number>()];
  for (const key of keys) {
    for (const [step, value] of one.values.get(key)!) {
      const twin = other.values.get(key)!.get(step);
      if (twin === undefined) continue;
      shared.add(step);
      if (!isClose(value, twin)) differing.add(step);
    }
  }
  if (shared.size === 0 || differing.size <= shared.size / 50) return shared.size > 0;
  const [first, last, parted] = [Math.min(...shared), Math.max(...shared), Math.min(...differing)];
  return one.part.last !== other.part.last && parted - first >= Math.max(5, (last - first) / 2);
}

/** Whether one trainer can have written both. verl and its forks share no plain key, such as `reward`, with the rest. */
function fits(one: Sample, other: Sample): boolean {
  const rootOf = (trainer: Trainer): Trainer => trainer.parent ?? trainer;
  const root = rootOf(one.trainer);
  const others = root === VERL ? [other.trainer, ...other.writers] : [other.trainer];
  return root === UNKNOWN || others.every((trainer) => trainer === UNKNOWN || rootOf(trainer) === root);
}

function relationOf(one: Sample, other: Sample): Relation {
  if (one.part.file === other.part.file && one.part.name !== other.part.name) return "differs";
  const training = ({ values }: Sample): string[] => [...values.keys()].filter((key) => !isValidation(key));
  const common = [...one.values.keys()].filter((key) => other.values.has(key));
  if (common.length === 0) return fits(one, other) && fits(other, one) ? "adds" : "differs";
  const shared = common.every(isValidation) ? common : common.filter((key) => !isValidation(key));
  if (haveSameNumbers(one, other, shared)) return "same";
  if (one.trainer !== other.trainer && one.trainer !== UNKNOWN && other.trainer !== UNKNOWN) return "differs";

  const stepsOf = ({ values }: Sample): number[] => [...values.get(shared[0])!.keys()];
  const [early, late] = [one, other].sort((a, b) => stepsOf(a)[0] - stepsOf(b)[0]);
  const [start, next = start] = stepsOf(late);
  // A job that logs every 20 steps begins at step 20 without having been resumed.
  if (start <= Math.max(1, next - start)) return "differs";
  if (start > early.part.last) return "continues";
  const sameKeys = training(one).join() === training(other).join();
  return sameKeys && late.part.last >= early.part.last ? "continues" : "differs";
}

/** How much of two paths is the same: whole folders count first, and then letters. */
export function closeness(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return 1000 * (one.slice(0, length).split("/").length - 1) + Math.min(999, length);
}

/** `parts` are in the order of their paths. */
export function joinParts(parts: readonly Part[], mapping: Mapping): Part[][] {
  const samples = new Map<Part, Sample>();
  const sampled = (part: Part): Sample =>
    samples.get(part) ?? samples.set(part, sampleOf(part, mapping)).get(part)!;
  const runs = new Map(parts.map((part) => [part, [part]]));
  const relations = (one: Part[], other: Part[]): Relation[] =>
    one.flatMap((a) => other.map((b) => relationOf(sampled(a), sampled(b))));
  const join = (one: Part[], other: Part[]): void => {
    one.push(...other);
    for (const part of other) runs.set(part, one);
  };

  const latest = new Map<string | undefined, Part>();
  const neighbours: { before: Part; part: Part; near: number }[] = [];
  for (const part of parts) {
    const before = latest.get(part.name);
    if (before) neighbours.push({ before, part, near: closeness(before.file, part.file) });
    latest.set(part.name, part);
  }
  // A file that only adds keys, and lies no nearer to one run than to its rival, could be of either.
  const rivals = new Set<Part>();
  for (const { before, part } of neighbours.sort((a, b) => b.near - a.near)) {
    const [one, other] = [runs.get(before)!, runs.get(part)!];
    const found = relations(one, other);
    const isDoubtful =
      found.every((relation) => relation === "adds") && [...one, ...other].some((own) => rivals.has(own));
    if (found.includes("differs")) rivals.add(before).add(part);
    else if (!isDoubtful) join(one, other);
  }

  // A false start may lie between two files of one run, and a tracker may name a run that its console does not.
  const heads = [...new Set(runs.values())].map(([head]) => head);
  if (heads.length <= FEW) {
    for (const [index, head] of heads.entries()) {
      for (const later of heads.slice(index + 1)) {
        const [one, other] = [runs.get(head)!, runs.get(later)!];
        if (one === other || (head.name !== undefined && later.name !== undefined)) continue;
        const found = relations(one, other);
        if (found.includes("same") && !found.includes("differs")) join(one, other);
      }
    }
  }
  return [...new Set(runs.values())];
}

/** The folders that all of these paths begin with. */
export function commonFolder(paths: readonly string[]): string[] {
  const [first, ...others] = paths.map((path) => path.split("/").slice(0, -1));
  const differs = first.findIndex((folder, depth) => others.some((other) => other[depth] !== folder));
  return differs < 0 ? first : first.slice(0, differs);
}

/** What a run is called, from its own files among all that were given. */
export function nameOf(own: readonly string[], all: readonly string[], alone: boolean): string {
  if (all.length === 1) return stemOf(own[0]);
  const [root, folder] = [commonFolder(all), commonFolder(own)];
  const named = (folders: string[]): string[] => folders.filter((name) => !/^(\.{0,2}|metrics)$/.test(name));
  if (alone) return named(root).at(-1) ?? stemOf(own[0]);
  const below = named(folder.slice(root.length));
  const isAlike = all.every((path) => stemOf(path) === stemOf(own[0]));
  return ((own.length > 1 || isAlike) && below.length > 0 ? below : [...below, stemOf(own[0])]).join("/");
}
