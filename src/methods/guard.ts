/** Makes a user's method an entry like ours: it sees copies, and nothing that it throws or gets wrong goes unnamed. */
import { guarded, shown, type Author } from "../../envs/own/guard";
import { bare } from "../../envs/own/waiting";
import { differentiate, type TokenLoss } from "../rl/losses";
import type {
  Advantage,
  Controller,
  Filter,
  Kept,
  Loss,
  MethodKind,
  Methods,
  Metric,
  RewardTerm,
} from "./contract";
import { KINDS } from "./kinds";
import type { EpisodeRecord, GroupRecord, GroupToCredit, TurnRecord } from "./records";

function copyOfTurn(turn: TurnRecord): TurnRecord {
  let state: unknown;
  return {
    get state() {
      return (state ??= structuredClone(bare(turn.state)));
    },
    get phrases() {
      return turn.phrases;
    },
    actions: [...turn.actions],
    reward: turn.reward,
    tokenIds: [...turn.tokenIds],
    logProbs: [...turn.logProbs],
    entropies: [...turn.entropies],
  };
}

function copyOfEpisodes(episodes: readonly EpisodeRecord[]): EpisodeRecord[] {
  return episodes.map(({ turns, reward, solved }) => ({ turns: turns.map(copyOfTurn), reward, solved }));
}

function copyOfGroup<Group extends GroupRecord>({ episodes, ...numbers }: Group): Group {
  return { ...structuredClone(numbers), episodes: copyOfEpisodes(episodes) } as unknown as Group;
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value) || ArrayBuffer.isView(value);
const isIndex = (value: unknown, count: number): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < count;

function lengthFault(list: unknown, count: number, wanted: string): string | false {
  if (isList(list) && list.length === count) return false;
  return `must return ${wanted}, but returned ${isList(list) ? `${list.length}: ` : ""}${shown(list)}`;
}

function advantageFault(given: unknown[], { rewards }: GroupToCredit): string | false {
  const wanted = `an array with an advantage for each of the group's ${rewards.length} episodes`;
  const faults = (): (string | false)[] =>
    rewards.map(({ length }, g) => {
      const row = isList(given[g]) ? [...given[g]] : undefined;
      if (row && row.length !== length)
        return `returned ${row.length} advantages for episode ${g}, which has ${length} tokens`;
      const wrong = (row ?? [given[g]]).filter((value) => !Number.isFinite(value));
      return wrong.length > 0 && `returned ${shown(wrong[0])} for episode ${g}, which is not a finite number`;
    });
  return lengthFault(given, rewards.length, wanted) || (faults().find(Boolean) ?? false);
}

function keptFault(kept: readonly Kept[], groups: readonly GroupRecord[]): string | false {
  if (!Array.isArray(kept))
    return `must return an array of the indices of the groups to keep, but returned ${shown(kept)}`;
  const seen = new Set<number>();
  for (const item of kept) {
    const { group = item, episodes } = Object(item);
    if (!isIndex(group, groups.length))
      return `returned ${shown(item)} as a group's index, which must be a whole number from 0 to ${groups.length - 1}`;
    if (seen.has(group)) return `returned group ${group} twice`;
    seen.add(group);
    const size = groups[group].episodes.length;
    const sound = Array.isArray(episodes) && episodes.length > 0 && episodes.every((g) => isIndex(g, size));
    if (group !== item && !(sound && new Set(episodes).size === episodes.length))
      return `returned ${shown(episodes)} as episodes of group ${group}, which must be distinct whole numbers from 0 to ${size - 1}`;
  }
  return false;
}

function termsFault(terms: readonly TokenLoss[], count: number): string | false {
  const wanted = `an array with a term for each of the minibatch's ${count} tokens`;
  const faults = (): (string | false)[] =>
    Array.from(terms, (term, n) => {
      const { value, derivative } = Object(term);
      if (typeof value !== "number" && derivative === undefined)
        return `returned ${shown(term)} for token ${n}; a term is a function of the token's log-probability, or { value, derivative }`;
      const finite = Number.isFinite(value) && Number.isFinite(derivative);
      return (
        !finite &&
        `gave token ${n} the loss ${shown(value)} and the derivative ${shown(derivative)}; both must be finite numbers`
      );
    });
  return lengthFault(terms, count, wanted) || (faults().find(Boolean) ?? false);
}

function measureFault(measured: unknown): string | false {
  const values =
    measured && typeof measured === "object" && !isList(measured)
      ? Object.values(measured)
      : [measured ?? null];
  const sound = values.every((value) => value === null || Number.isFinite(value));
  return (
    !sound &&
    `must return a finite number, null, or an object of those, but returned ${values.map(shown).join(", ")}`
  );
}

type Call = <Result>(call: () => Result, faultOf: (result: Result) => string | false) => Result;

/** The function of each kind, made safe. */
const GUARDS: { readonly [Kind in MethodKind]: (given: never, call: Call) => Partial<Methods[Kind]> } = {
  advantage: (given: Advantage, call) => ({
    estimate(group, info) {
      const estimated: ArrayLike<unknown> = call(
        () => given.estimate(copyOfGroup(group), info),
        (result) => advantageFault(result as unknown[], group),
      );
      return Array.from(estimated, (row) => (isList(row) ? [...row] : row)) as number[];
    },
  }),
  loss: (given: Loss, call) => ({
    loss(tokens, info) {
      const differentiated = (): readonly TokenLoss[] => {
        const terms = given.loss(
          tokens.map((token) => ({ ...token })),
          info,
        );
        if (!Array.isArray(terms) || terms.length !== tokens.length) return terms;
        return terms.map((term, n) => differentiate(term, tokens[n].logProb));
      };
      return call(differentiated, (terms) => termsFault(terms, tokens.length));
    },
  }),
  filter: (given: Filter, call) => ({
    keep(groups, info) {
      const records = groups.map(copyOfGroup);
      // The filter may sort its array, and its indices are then those of the sorted one.
      const handed = [...records];
      const kept = call(
        () => given.keep(handed, info),
        (result) =>
          handed.some((group) => !records.includes(group))
            ? "put something else in its array of groups, so its indices name none of them"
            : keptFault(result, handed),
      );
      const original = (index: number): number => records.indexOf(handed[index]);
      return kept.map((item) =>
        typeof item === "number" ? original(item) : { ...item, group: original(item.group) },
      );
    },
  }),
  rewardTerm(given: RewardTerm, call) {
    const copies = new WeakMap<readonly EpisodeRecord[], EpisodeRecord[]>();
    return {
      score(episode, info) {
        if (!copies.has(info.group)) copies.set(info.group, copyOfEpisodes(info.group));
        const group = [...copies.get(info.group)!];
        return call(
          () => given.score(group[info.group.indexOf(episode)], { ...info, group }),
          (value) => !Number.isFinite(value) && `must return a finite number, but returned ${shown(value)}`,
        );
      },
    };
  },
  metric: (given: Metric, call) => ({
    measure: (groups, info) => call(() => given.measure(groups.map(copyOfGroup), info), measureFault),
  }),
  controller: (given: Controller, call) => ({
    control: (metrics, info) =>
      call(
        () => given.control({ ...metrics }, info),
        (changes) =>
          changes !== undefined &&
          (typeof changes !== "object" || isList(changes)) &&
          `must return settings by path, such as { entropyCoef: 0.01 }, or nothing, but returned ${shown(changes)}`,
      ),
  }),
};

/** The kind's function of `given`, guarded. */
export function guardedFunction<Kind extends MethodKind>(
  kind: Kind,
  given: { readonly name: string },
  author: Author,
): Partial<Methods[Kind]> {
  const subject = `the ${KINDS[kind].noun} ${JSON.stringify(given.name)}`;
  return GUARDS[kind](given as never, (call, faultOf) => guarded(subject, author, call, faultOf)());
}
