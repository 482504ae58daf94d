/** How slow motion writes a sum, in TeX. Every result follows from the numbers that are shown before it. */
import { mean } from "simple-statistics";
import { klEstimate } from "../../../../rl/kl";
import { groupStd } from "../../../../rl/stats";
import type { Config } from "../../../../config";
import type { CreditedEpisode, TokenTerm, UpdateView } from "../../../../messages/views";
import { cleaned } from "../../../kit/format";

export type Group = UpdateView["groups"][number];
export type Line = readonly [label: string, tex: string];

export interface Working {
  readonly lines: readonly Line[];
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

export const raw = String.raw;
export const DROPPED: Working = {
  lines: [],
  note: "The filter dropped this episode, so it has no term in the loss, not even for the entropy bonus.",
};

/** Four figures by default, with no trailing zeros, and an exponent only below a millionth. */
export function n(value: number, digits = 4): string {
  return String(Number(cleaned(value).toPrecision(digits))).replace(/e\+?(.*)/, raw`\times 10^{$1}`);
}

/** The same, for use after an operator. */
export const operand = (value: number, digits?: number): string =>
  n(value, digits).replace(/^-.*|.*times.*/, "($&)");

export const over = (top: string, bottom: string): string => raw`\frac{${top}}{${bottom} + 10^{-6}}`;

/** The figures that these values need if their differences are to keep four. */
export function digitsFor(values: readonly number[]): number {
  const spread = groupStd(values);
  return 4 + (spread && Math.max(0, Math.floor(Math.log10(Math.abs(mean([...values])) / spread) + 0.5)));
}

/** A chain of equal things, which ends in a number. */
export const line = (label: string, ...sides: (string | number)[]): Line => [
  label,
  sides.map((side) => (typeof side === "number" ? n(side) : side)).join(" = "),
];

/** A group's mean and spread. */
export function groupLines(scores: readonly number[]): Line[] {
  const digits = digitsFor(scores);
  const listed = scores.map((score) => n(score, digits)).join(raw`,\allowbreak `);
  const spread = raw`\sqrt{\tfrac{1}{G-1} \textstyle\sum_i (R_i - \mu)^2}`;
  return [
    line("The group's mean", raw`\mu`, raw`\operatorname{mean}(${listed})`, n(mean([...scores]), digits)),
    line("Its spread", raw`\sigma`, spread, groupStd(scores)),
  ];
}

export const isPenalised = ({ klCoef, klIn }: Config): boolean => klCoef > 0 && klIn === "reward";

const KL_FORMULAS: Record<Config["klType"], (d: string) => string> = {
  k1: (d) => d,
  abs: (d) => `|${d}|`,
  k2: (d) => raw`\frac{${d}^2}{2}`,
  k3: (d) => raw`\min(\exp(-${d}) + ${d} - 1,\, 10)`,
};

/** A token's distance from the base policy, where its log-probability was `logProb`. */
export function klLines({ klType }: Config, logProb: number, { refLogProb = NaN }: TokenTerm): Line[] {
  const [d, digits] = [logProb - refLogProb, digitsFor([logProb, refLogProb])];
  const gap = `${n(logProb, digits)} - ${operand(refLogProb, digits)}`;
  const sides = klType === "k1" ? ["d"] : ["d", operand(d)].map(KL_FORMULAS[klType]);
  return [
    line("From the base policy", "d", raw`\log \pi - \log \pi_\text{base}`, gap, d),
    line("This token's KL", raw`\text{KL}_t`, ...sides, klEstimate(logProb, refLogProb, klType)),
  ];
}
