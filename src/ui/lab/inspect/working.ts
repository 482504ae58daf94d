/** The sums of one update, written out in TeX on an episode's real numbers. */
import { mean, sum } from "simple-statistics";
import { klEstimate } from "../../../rl/kl";
import { groupAdvantages } from "../../../rl/advantages";
import { groupStd } from "../../../rl/stats";
import {
  bindingBranch,
  clippedTerm,
  sequenceRatio,
  surrogateTerm,
  tokenRatio,
  unclippedTerm,
  type Branch,
} from "../../../rl/surrogate";
import type { Config } from "../../../schema/config";
import { METHODS } from "../../../schema/plugins/registry";
import type { CreditedEpisode, TokenTerm, UpdateView } from "../../../schema/messages/views";

export type Group = UpdateView["groups"][number];

export interface Working {
  readonly lines: readonly (readonly [label: string, tex: string])[];
  /** In plain words. */
  readonly note?: string;
}

export interface Subject {
  readonly config: Config;
  readonly groups: readonly Group[];
  readonly group: Group;
  readonly index: number;
  readonly episode: CreditedEpisode;
}

const raw = String.raw;
/** Three figures, with no trailing zeros and no exponent. */
const n = (value: number): string =>
  value.toLocaleString("en", { maximumSignificantDigits: 3, useGrouping: false, signDisplay: "negative" });
const factor = (value: number): string => (value < 0 ? `(${n(value)})` : n(value));
/** A plugin's title, without the characters that TeX would obey. */
const asText = (title: string): string => title.replace(/[\\{}$&#^_%~]/g, " ");
const MOST_LISTED = 8;

function listed(values: readonly number[], separator: string): string {
  return [
    ...values.slice(0, MOST_LISTED).map(factor),
    ...(values.length > MOST_LISTED ? [raw`\dots`] : []),
  ].join(separator);
}

const DROPPED: Working = {
  lines: [],
  note: "The filter dropped this episode, so it has no term in the loss, not even for the entropy bonus.",
};

export function rollOut({ episode: { turns } }: Subject): Working {
  const byTurn = turns.map(({ tokens }) => sum(tokens.map(({ logProb }) => logProb)));
  const total = sum(byTurn);
  const parts = turns.length > 1 ? `${listed(byTurn, "+")} =` : "";
  return {
    lines: [["Its likelihood", raw`\log \pi(\text{episode}) = \sum_t \log \pi(y_t) = ${parts} ${n(total)}`]],
    note: "Each token, be it a phrase, a piece of a word or an action, is drawn given the problem and the tokens before it.",
  };
}

export function score({ config, group, index, episode }: Subject): Working {
  const task = sum(episode.turns.map(({ reward }) => reward));
  const penalty = config["reward.perTurn"] ? 0 : sum(episode.turns.map((turn) => turn.penalty));
  const parts = [
    { name: "task", weight: config["reward.taskWeight"], value: task },
    { name: "format", weight: 1, value: penalty },
    ...episode.terms,
  ].filter(({ weight }) => weight !== 0);
  const terms = parts.map(
    ({ name, weight, value }) =>
      raw`${weight === 1 ? "" : raw`${factor(weight)} \cdot`} \underbrace{${factor(value)}}_{\text{${asText(name)}}}`,
  );
  const total = sum(parts.map(({ weight, value }) => weight * value));
  const normalised = config["reward.normalization"] !== "identity";
  return {
    lines: [
      ["Its score", `R = ${terms.join("+")} = ${n(total)}`],
      ...(normalised ? [["Normalised", raw`R \leftarrow ${n(group.scores[index])}`] as const] : []),
    ],
    note: episode.terms.length === 0 ? "Nothing here asks whether the reasoning was true." : undefined,
  };
}

export function measure({ group: { scores, rewardStd } }: Subject): Working {
  return {
    lines: [
      ["The group's mean", raw`\mu = \operatorname{mean}(${listed(scores, ",")}) = ${n(mean([...scores]))}`],
      ["Its spread", raw`\sigma = \sqrt{\tfrac{1}{G-1} \textstyle\sum_i (R_i - \mu)^2} = ${n(rewardStd)}`],
    ],
    note:
      rewardStd > 0
        ? "Some tries did better than others, so this prompt has something to teach."
        : "Every try scored the same, so none can be told to be better.",
  };
}

const GAE = raw`A_t = \operatorname{whiten}\Bigl(\textstyle\sum_{k \ge 0} (\gamma\lambda)^k \delta_{t+k}\Bigr), \quad \delta_t = r_t + \gamma V_{t+1} - V_t`;

export function credit({ config: { advantage }, group, episode }: Subject): Working {
  if (!episode.tokens) return DROPPED;
  const given = episode.tokens.map((token) => token.advantage);
  const [low, high] = [Math.min(...given), Math.max(...given)];
  const range = n(low) === n(high) ? `A = ${n(low)}` : raw`${n(low)} \le A_t \le ${n(high)}`;
  if (advantage === "gae" || advantage === "bilevel-gae") {
    const turns = advantage === "gae" ? "" : " Bi-level GAE does this first over turns, then within each.";
    return {
      lines: [
        ["Advantage", GAE],
        ["This episode", raw`V_0 = ${n(episode.tokens[0].value)}, \quad ${range}`],
      ],
      note: `The critic's guess V stands in for the group, so even tied episodes get a push.${turns}`,
    };
  }
  if (advantage === "reinforce++" || advantage === "reinforce++-baseline") {
    const inner = advantage === "reinforce++" ? raw`\textstyle\sum_{k \ge 0} \gamma^k r_{t+k}` : raw`R - \mu`;
    return {
      lines: [
        ["Advantage", raw`A_t = \operatorname{whiten}\bigl(${inner}\bigr)`],
        ["This episode", range],
      ],
      note: "Whitening gives the tokens of the whole batch a mean of 0 and a spread of 1.",
    };
  }
  if (advantage !== "grpo" && advantage !== "dr-grpo" && advantage !== "rloo")
    return { lines: [["This episode", range]], note: METHODS.advantage.get(advantage)?.summary };
  const kept = group.episodes.filter(({ tokens }) => tokens);
  const returns = kept.map(({ tokens }) => sum(tokens!.map(({ reward }) => reward)));
  const place = kept.indexOf(episode);
  const plain = groupAdvantages(returns, advantage)[place];
  const gap = `${n(returns[place])} - ${factor(mean(returns))}`;
  const formula = {
    grpo: raw`\frac{R - \mu}{\sigma + 10^{-6}} = \frac{${gap}}{${n(groupStd(returns))} + 10^{-6}}`,
    "dr-grpo": raw`R - \mu = ${gap}`,
    rloo: raw`\frac{G}{G-1}(R - \mu) = \frac{${kept.length}}{${kept.length - 1}}(${gap})`,
  }[advantage];
  const reweighted = given.some((value) => Math.abs(value - plain) > 1e-4);
  return {
    lines: [
      ["Advantage", `A = ${formula} = ${n(plain)}`],
      ...(reweighted ? [["Reweighted", range] as const] : []),
    ],
    note: reweighted
      ? "A setting such as AReW or loss scaling then changes the advantage that each token gets."
      : plain === 0
        ? "With no advantage, only the regularisers act on this episode's tokens."
        : "Every token of the episode gets this one number, whether it helped or not.",
  };
}

export interface PolicyTerm {
  readonly ratio: number;
  readonly unclipped: number;
  readonly clipped: number;
  readonly loss: number;
  readonly branch: Branch;
}

/** One token's term of the clipped loss. As in verl, GSPO shares the episode's ratio and has no dual clip. */
export function policyTerm(
  config: Config,
  tokens: readonly TokenTerm[],
  { logProb, oldLogProb, advantage }: TokenTerm,
): PolicyTerm {
  const gspo = config.loss === "gspo";
  const ratio = gspo
    ? sequenceRatio(
        tokens.map((token) => token.logProb),
        tokens.map((token) => token.oldLogProb),
      )
    : tokenRatio(logProb, oldLogProb);
  const clip = { ...config, dualClip: gspo ? Infinity : config.dualClip };
  return {
    ratio,
    unclipped: unclippedTerm(ratio, advantage),
    clipped: clippedTerm(ratio, advantage, clip),
    loss: surrogateTerm(ratio, advantage, clip),
    branch: bindingBranch(ratio, advantage, clip),
  };
}

function push({ advantage }: TokenTerm, { branch }: PolicyTerm): string {
  if (advantage === 0) return "With A = 0, the task does not push this token.";
  if (branch !== "unclipped")
    return `The ${branch === "clipped" ? "clip" : "dual clip"} binds, so the task pushes this token no further.`;
  return `The task pushes this token ${advantage > 0 ? "up" : "down"}.`;
}

/** PPO's and GSPO's term, step by step. */
function clippedLoss(config: Config, tokens: readonly TokenTerm[], token: TokenTerm): Working {
  const term = policyTerm(config, tokens, token);
  const { advantage, logProb, oldLogProb } = token;
  const r = config.loss === "gspo" ? "s" : raw`\rho`;
  const ratio =
    config.loss === "gspo"
      ? raw`s = \exp\bigl(\operatorname{mean}_t \log \tfrac{\pi(y_t)}{\pi_\text{old}(y_t)}\bigr)`
      : raw`\rho = \pi / \pi_\text{old} = ${n(Math.exp(logProb))} / ${n(Math.exp(oldLogProb))}`;
  const clipped = raw`\max\bigl(-A${r},\, -A \operatorname{clip}(${r}, ${n(1 - config.clipLow)}, ${n(1 + config.clipHigh)})\bigr)`;
  const loss =
    term.branch === "dual-clip"
      ? raw`\min\bigl(${clipped},\, -${n(config.dualClip)}A\bigr)`
      : raw`${clipped} = \max(${n(term.unclipped)}, ${n(term.clipped)})`;
  return {
    lines: [
      ["Its numbers", raw`A = ${n(advantage)}, \quad ${ratio} = ${term.ratio.toFixed(3)}`],
      ["Task term", raw`\ell = ${loss} = ${n(term.loss)}`],
    ],
    note: push(token, term),
  };
}

/** Any other loss, by the numbers that it gave. */
function givenLoss(
  config: Config,
  { advantage, logProb, oldLogProb, taskLoss, taskGradient }: TokenTerm,
): Working {
  const direction =
    taskGradient === 0 ? "does not push this token" : `pushes this token ${taskGradient < 0 ? "up" : "down"}`;
  return {
    lines: [
      [
        "Its numbers",
        raw`A = ${n(advantage)}, \quad \rho = \pi / \pi_\text{old} = ${tokenRatio(logProb, oldLogProb).toFixed(3)}`,
      ],
      ["Task term", raw`\ell = ${n(taskLoss)}, \quad \partial L / \partial \log \pi = ${n(taskGradient)}`],
    ],
    note: `${METHODS.loss.get(config.loss)?.summary} The task ${direction}.`,
  };
}

export function update({ config, episode: { tokens } }: Subject, token?: TokenTerm): Working {
  if (!tokens || !token) return DROPPED;
  const task = ["ppo", "gspo"].includes(config.loss)
    ? clippedLoss(config, tokens, token)
    : givenLoss(config, token);
  const { logProb, oldLogProb, refLogProb, entropy, newLogProb } = token;
  const kl =
    refLogProb !== undefined && config.klIn === "loss"
      ? klEstimate(logProb, refLogProb, config.klType)
      : undefined;
  const bonus = raw`-c_H H = -${n(config.entropyCoef)} \cdot ${n(entropy)} = ${n(-config.entropyCoef * entropy)}`;
  const anchor = kl === undefined ? "" : raw`, \quad c_\text{KL} \text{KL} = ${n(config.klCoef * kl)}`;
  const [before, after] = [oldLogProb, newLogProb].map((value) => `${n(100 * Math.exp(value))}%`);
  return {
    lines: [...task.lines, ["Regularisers", bonus + anchor]],
    note: `${task.note} With every other token's term acting on the same weights, its probability went from ${before} to ${after}.`,
  };
}
