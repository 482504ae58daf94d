// Which replies are compared with which: those of one step or, where it has too few prompts, of several.
import type { Group, StoredStep } from "./store";

/** A step with this many prompts stands alone. */
export const ENOUGH_PROMPTS = 4;
/** Smaller steps are pooled until they hold this many groups. */
const POOL_GROUPS = 8;

export interface Pool {
  readonly from: number;
  readonly to: number;
  /** Of different prompts, with equally many replies each. */
  readonly groups: readonly Group[];
}

/** Cuts groups to the size that keeps the most replies, and drops smaller ones. Lone replies are a last resort. */
function evenedOut(groups: readonly Group[]): Group[] {
  const holding = (size: number): Group[] => groups.filter(({ reasonings }) => reasonings.length >= size);
  const sizes = [...new Set(groups.map(({ reasonings }) => reasonings.length))].sort((a, b) => a - b);
  // A prompt that was drawn twice is no group, where the others have one reply each.
  const fewest = Math.max(Math.min(2, groups.length), groups.length / 4);
  const usable = sizes.filter((size) => size > 1 && holding(size).length >= fewest);
  const kept = (size: number): number => size * holding(size).length;
  const size = usable.reduce((best, other) => (kept(other) > kept(best) ? other : best), usable[0] ?? 1);
  return holding(size)
    .sort((a, b) => a.id - b.id)
    .map((group) => ({ ...group, reasonings: group.reasonings.slice(0, size) }));
}

/** A prompt that comes again counts once: TRL saves one batch at every step that trains on it. */
function poolOf(steps: readonly StoredStep[]): Pool {
  const groups = new Map(steps.flatMap((step) => [...step.groups]));
  return { from: steps[0].step, to: steps.at(-1)!.step, groups: evenedOut([...groups.values()]) };
}

const isUnreasoned = ({ unreasoned }: Group, reply: number): boolean => ((unreasoned >> reply) & 1) === 1;

/** Whether the run begins with a reasoning in most replies. If not, it has none to lose, and its replies are judged. */
export function reasons([{ groups }]: readonly StoredStep[]): boolean {
  const replies = [...groups.values()].flatMap((group) =>
    group.reasonings.map((_, at) => isUnreasoned(group, at)),
  );
  return replies.filter(Boolean).length < replies.length / 2;
}

function withoutReplies(group: Group): Group {
  if (group.unreasoned === 0) return group;
  return { ...group, reasonings: group.reasonings.map((text, at) => (isUnreasoned(group, at) ? "" : text)) };
}

export function poolsOf(steps: readonly StoredStep[]): Pool[] {
  const runs: StoredStep[][] = [];
  let waiting: StoredStep[] = [];
  let count = 0;
  const close = (): void => {
    if (waiting.length > 0) runs.push(waiting);
    [waiting, count] = [[], 0];
  };
  for (const step of steps.filter(({ groups }) => groups.size > 0)) {
    if (step.groups.size >= ENOUGH_PROMPTS) close();
    waiting.push(step);
    count += step.groups.size;
    if (step.groups.size >= ENOUGH_PROMPTS || count >= POOL_GROUPS) close();
  }
  // What is left over at the end joins the last pool, unless that is a step that stands alone.
  if (count < ENOUGH_PROMPTS && (runs.at(-1)?.length ?? 0) > 1) runs.at(-1)!.push(...waiting);
  else close();
  const pools = runs.map(poolOf);
  return reasons(steps) ? pools.map((pool) => ({ ...pool, groups: pool.groups.map(withoutReplies) })) : pools;
}
