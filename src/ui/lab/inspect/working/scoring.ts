/** The first stages of an update, on an episode's real numbers: its likelihood, its score and its group's spread. */
import { mean, sum } from "simple-statistics";
import { groupStd } from "../../../../rl/stats";
import type { Config } from "../../../../config";
import type { CreditedEpisode } from "../../../../messages/views";
import { digitsFor, groupLines, isPenalised, line, n, operand, over, raw } from "./sums";
import type { Line, Subject, Working } from "./sums";

export function rollOut({ episode: { turns } }: Subject): Working {
  const byTurn = turns.map(({ tokens }) => sum(tokens.map(({ logProb }) => logProb)));
  const parts = turns.length > 1 ? [byTurn.map((value) => operand(value)).join("+")] : [];
  const sides = [raw`\log \pi(\text{episode})`, raw`\sum_t \log \pi(y_t)`, ...parts];
  return {
    lines: [line("Its likelihood", ...sides, sum(byTurn))],
    note: "Each token, be it a phrase, a piece of a word or an action, is drawn given the problem and the tokens before it.",
  };
}

function partsOf(config: Config, { turns, terms }: CreditedEpisode): CreditedEpisode["terms"] {
  const penalty = config["reward.perTurn"] ? 0 : sum(turns.map((turn) => turn.penalty));
  return [
    { name: "task", weight: config["reward.taskWeight"], value: sum(turns.map(({ reward }) => reward)) },
    { name: "format", weight: 1, value: penalty },
    ...terms,
  ].filter(({ weight }) => weight !== 0);
}

const totalOf = (config: Config, episode: CreditedEpisode): number =>
  sum(partsOf(config, episode).map(({ weight, value }) => weight * value));

function normalised({ config, groups, group, index, episode }: Subject): Line[] {
  const method = config["reward.normalization"];
  const among = config["reward.grouping"] === "state" ? [group] : groups;
  const totals = among.flatMap(({ episodes }) => episodes.map((each) => totalOf(config, each)));
  if (method === "identity" || totals.length === 1) return [];
  const [digits, sigma] = [digitsFor(totals), n(groupStd(totals))];
  const [own, mu] = [totalOf(config, episode), mean(totals)].map((value) => operand(value, digits));
  const form = (gap: string, spread: string): string => {
    const scaled = over(gap, spread);
    return { mean: gap, "mean-std": scaled, "asym-clip": raw`\operatorname{clip}(${scaled}, -1, 3)` }[method];
  };
  const formula = raw`R \leftarrow ${form(raw`R - \mu`, raw`\sigma`)}`;
  return [
    [`Over ${totals.length} episodes`, raw`\mu = ${mu}, \quad \sigma = ${sigma}`],
    line("Normalised", formula, form(`${own} - ${mu}`, sigma), group.scores[index]),
  ];
}

export function score(subject: Subject): Working {
  const { config, episode } = subject;
  const terms = partsOf(config, episode).map(({ name, weight, value }) => {
    // A plugin's title may hold characters that TeX would obey.
    const term = raw`\underbrace{${operand(value)}}_{\text{${name.replace(/[\\{}$&#^_%~]/g, " ")}}}`;
    return weight === 1 ? term : raw`${operand(weight)} \cdot ${term}`;
  });
  return {
    lines: [line("Its score", "R", terms.join("+"), totalOf(config, episode)), ...normalised(subject)],
    note: episode.terms.length === 0 ? "Nothing here asks whether the reasoning was true." : undefined,
  };
}

export function measure({ config, group: { scores, rewardStd } }: Subject): Working {
  const spread =
    rewardStd > 0
      ? "Some tries did better than others, so this prompt has something to teach."
      : "Every try scored the same, so none can be told to be better.";
  const later = isPenalised(config) ? " The KL penalty comes off after the filter, under Credit." : "";
  return { lines: groupLines(scores), note: spread + later };
}
