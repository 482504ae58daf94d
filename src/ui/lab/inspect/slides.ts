import { sum } from "simple-statistics";
import { selectionOf } from "../../../methods/filters/ranking";
import type { CreditedEpisode, TokenTerm, UpdateView } from "../../../messages/views";
import { cleaned, formatValue } from "../../kit/format";
import { credit } from "./working/crediting";
import { descend } from "./working/descending";
import { filter, fine } from "./working/filtering";
import { measure, rollOut, score } from "./working/scoring";
import type { Group, Subject, Working } from "./working/sums";

/** What an episode's cell shows: a sign, so that colour is never alone, and a mood. */
export interface Cell {
  readonly sign: string;
  readonly mood: "good" | "bad" | "marked" | "neutral" | "dropped";
}

/** How slow motion shows one stage of the training step. */
export interface Slide {
  readonly name: string;
  /** What happens to the whole batch. `[words](id)` is a glossary term. */
  say(update: UpdateView): string;
  readonly legend: string;
  cell(group: Group, index: number): Cell;
  /** An episode's number at this stage. */
  figure(group: Group, index: number): string;
  work(subject: Subject, token?: TokenTerm): Working;
  /** Shows the groups in the filter's order, in place of the episode's turns. */
  readonly ranks?: boolean;
  /** Works out one token's numbers. */
  readonly byToken?: boolean;
}

const PLAIN: Cell = { sign: "", mood: "neutral" };
const DROPPED: Cell = { sign: "×", mood: "dropped" };

function signed(value: number | undefined, signs: string): Cell {
  if (value === undefined) return DROPPED;
  return value === 0
    ? { sign: "0", mood: "neutral" }
    : value > 0
      ? { sign: signs[0], mood: "good" }
      : { sign: signs[1], mood: "bad" };
}

const meanAdvantage = ({ tokens }: CreditedEpisode): number | undefined =>
  tokens && cleaned(sum(tokens.map(({ advantage }) => advantage)) / tokens.length);
const logChange = ({ tokens }: CreditedEpisode): number | undefined =>
  tokens && sum(tokens.map(({ newLogProb, oldLogProb }) => newLogProb - oldLogProb));
const episodesOf = ({ groups }: UpdateView): CreditedEpisode[] => groups.flatMap(({ episodes }) => episodes);
const count = <T>(items: readonly T[], fits: (item: T) => unknown): number => items.filter(fits).length;
const scoreFigure: Slide["figure"] = ({ scores }, index) => `R = ${formatValue(scores[index])}`;

/** In the training step's own order. */
export const SLIDES: readonly Slide[] = [
  {
    name: "Roll out",
    say: (update) =>
      `The [policy](policy) gets ${update.groups.length} new problems and plays each ${update.config.groupSize} times. It solves ${count(episodesOf(update), ({ solved }) => solved)} of these ${episodesOf(update).length} [episodes](episode).`,
    legend: "✓ solved",
    cell: ({ episodes }, index) => (episodes[index].solved ? { sign: "✓", mood: "good" } : PLAIN),
    figure: ({ episodes }, index) => (episodes[index].solved ? "solved" : "not solved"),
    work: rollOut,
  },
  {
    name: "Score",
    say: ({ metrics }) =>
      `Each episode is boiled down to one number, for all its turns together. The mean score is ${formatValue(metrics["reward/score"])}.`,
    legend: "+ and − the score's sign",
    cell: ({ scores }, index) => signed(cleaned(scores[index]), "+−"),
    figure: scoreFigure,
    work: score,
  },
  {
    name: "Measure",
    say: ({ groups }) =>
      `Scores [vary](rewardVariance) within ${count(groups, ({ rewardStd }) => rewardStd > 0)} of the ${groups.length} [groups](group). The batch is measured now, since after the filter each keep rate would see different prompts.`,
    legend: "≠ scores differ, = they tie",
    cell: ({ rewardStd }) => (rewardStd > 0 ? { sign: "≠", mood: "marked" } : { sign: "=", mood: "neutral" }),
    figure: scoreFigure,
    work: measure,
  },
  {
    name: "Filter",
    say: ({ groups, config }) =>
      config["filter.enabled"]
        ? `The [filter](filter) (${config["filter.strategy"]}${selectionOf(config) ? `, ${fine(config["filter.value"])}` : ""}) keeps ${count(groups, ({ kept }) => kept)} of ${groups.length} groups. The rest leave no trace on the weights.`
        : `The [filter](filter) is off, so all ${groups.length} groups go on. Switched on, it would keep ${count(groups, ({ passesFilter }) => passesFilter)}.`,
    legend: "● passes the filter, × dropped",
    cell: ({ episodes, passesFilter }, index) =>
      !episodes[index].tokens ? DROPPED : passesFilter ? { sign: "●", mood: "marked" } : PLAIN,
    figure: ({ episodes }, index) => (episodes[index].tokens ? "kept" : "dropped"),
    work: filter,
    ranks: true,
  },
  {
    name: "Credit",
    say: (update: UpdateView): string => {
      const advantages = episodesOf(update).flatMap((episode) => meanAdvantage(episode) ?? []);
      return `Each kept episode gets an [advantage](advantage): ${count(advantages, (a) => a > 0)} are to become likelier, ${count(advantages, (a) => a < 0)} rarer, and ${count(advantages, (a) => a === 0)} get no push from the task.`;
    },
    legend: "+ and − the advantage's sign",
    cell: ({ episodes }, index) => signed(meanAdvantage(episodes[index]), "+−"),
    figure({ episodes }: Group, index: number): string {
      const distinct = new Set(episodes[index].tokens?.map(({ advantage }) => advantage)).size;
      const figure = `A = ${formatValue(meanAdvantage(episodes[index]))}`;
      return distinct === 0 ? "dropped" : distinct === 1 ? figure : `mean ${figure}`;
    },
    work: credit,
    byToken: true,
  },
  {
    name: "Update",
    say: ({ metrics }) =>
      metrics["actor/updates"]
        ? `Each kept [token](token) adds a term to the loss, whose gradient has length ${formatValue(metrics["actor/grad_norm"])}. Choose a piece of the reply to see its term.`
        : "No group was kept, so this update is skipped and the weights stay as they are.",
    legend: "↑ now likelier, ↓ now rarer",
    cell: ({ episodes }, index) => signed(logChange(episodes[index]), "↑↓"),
    figure: ({ episodes }, index) =>
      episodes[index].tokens ? `π × ${formatValue(Math.exp(logChange(episodes[index])!))}` : "dropped",
    work: descend,
    byToken: true,
  },
];
