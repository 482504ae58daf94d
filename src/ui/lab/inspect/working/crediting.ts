/** How a token gets its advantage: any KL penalty, the method's estimate, whitening, and reweighting. */
import { mean, sum } from "simple-statistics";
import { ranked } from "../../../../rl/filters";
import { klEstimate } from "../../../../rl/kl";
import { groupStd } from "../../../../rl/stats";
import type { Config, Path } from "../../../../schema/config";
import type { TokenTerm } from "../../../../schema/messages/views";
import { METHODS } from "../../../../schema/plugins/registry";
import { SETTINGS } from "../../../../schema/settings";
import { digitsFor, DROPPED, groupLines, klLines, line, n, operand, raw } from "./sums";
import type { Line, Subject, Working } from "./sums";

/** The formula, and the same on the numbers. */
type Sides = readonly string[];

/** An episode's score, the scores of its kept group, their mean and their spread. */
interface Standing extends Record<"R" | "mu" | "sigma", string> {
  readonly scores: readonly number[];
  readonly place: number;
}

const over = (top: string, bottom: string): string => raw`\frac{${top}}{${bottom} + 10^{-6}}`;
const centred = ({ R, mu }: Standing): Sides => [raw`R - \mu`, `${R} - ${mu}`];

/** The advantages that give all tokens of an episode one number. */
const BY_GROUP: Record<string, (standing: Standing) => Sides> = {
  grpo: ({ R, mu, sigma }) => [over(raw`R - \mu`, raw`\sigma`), over(`${R} - ${mu}`, sigma)],
  "dr-grpo": centred,
  "reinforce++-baseline": centred,
  rloo: ({ R, mu, scores: { length } }) => [
    raw`\frac{G}{G-1} \cdot (R - \mu)`,
    raw`\frac{${length}}{${length - 1}} \cdot (${R} - ${mu})`,
  ],
  maxrl: ({ R, mu, scores }) => [
    over(raw`R - \mu`, raw`\mu - \min(0, R_\text{worst})`),
    over(`${R} - ${mu}`, raw`${mu} - \min(0, ${n(Math.min(...scores), digitsFor(scores))})`),
  ],
  passk({ R, sigma, scores, place }) {
    const rival = scores[ranked(scores, "largest").find((other) => other !== place)!];
    return [
      over(raw`\max(0, R - R_\text{best other})`, raw`\sigma`),
      over(raw`\max(0, ${R} - ${operand(rival, digitsFor(scores))})`, sigma),
    ];
  },
};

const klOf = (config: Config, { oldLogProb, refLogProb }: TokenTerm): number =>
  klEstimate(oldLogProb, refLogProb!, config.klType);

function byGroup({ config, group, index, episode }: Subject, token: TokenTerm, isPenalised: boolean): Line[] {
  const kept = group.episodes.filter(({ tokens }) => tokens);
  const scores = kept.map(({ tokens }) => sum(tokens!.map(({ reward }) => reward)));
  const [place, digits] = [kept.indexOf(episode), digitsFor(scores)];
  const [R, mu] = [scores[place], mean(scores)].map((value) => operand(value, digits));
  const penalty = (): Line => {
    const kl = sum(episode.tokens!.map((each) => klOf(config, each)));
    const numbers = raw`${n(group.scores[index], digits)} - ${n(config.klCoef)} \cdot ${operand(kl)}`;
    return line(
      "Less the KL penalty",
      raw`R \leftarrow R - \beta \textstyle\sum_t \text{KL}_t`,
      numbers,
      n(scores[place], digits),
    );
  };
  const sides = BY_GROUP[config.advantage]({ R, mu, sigma: n(groupStd(scores)), scores, place });
  return [
    ...(isPenalised ? [penalty()] : []),
    // Otherwise they are those of the stage Measure.
    ...(isPenalised || kept.length < group.episodes.length ? groupLines(scores) : []),
    line("Advantage", "A", ...sides, token.estimate),
  ];
}

/** The advantages that are worked out backwards, from the token that follows. */
function byToken(
  { config, episode: { tokens = [] } }: Subject,
  token: TokenTerm,
  isPenalised: boolean,
): Line[] {
  const endsTurn = (each: TokenTerm): boolean => each.reward !== 0 || each === tokens.at(-1);
  const leaps = config.advantage === "bilevel-gae" && endsTurn(token);
  const next = tokens.slice(tokens.indexOf(token) + 1).find((each) => !leaps || endsTurn(each));
  const [g, later] = leaps ? [raw`\gamma_\text{turn}`, raw`\text{next end}`] : [raw`\gamma`, "t+1"];
  const gamma = leaps ? config.turnGamma : config.gamma;
  const [r, V, nextV, nextA] = [token.reward, token.value, next?.value, next?.estimate].map((value) =>
    operand(value ?? 0),
  );
  const kl = isPenalised ? klOf(config, token) : 0;
  const penalty = raw`${n(token.reward + config.klCoef * kl)} - ${n(config.klCoef)} \cdot ${operand(kl)}`;
  const reward = isPenalised
    ? line("Less the KL penalty", raw`r_t \leftarrow r_t - \beta\, \text{KL}_t`, penalty, token.reward)
    : line("Its reward", "r_t", token.reward);
  if (config.advantage === "reinforce++")
    return [
      reward,
      line(
        "Reward to come",
        "A_t",
        raw`r_t + \gamma A_{t+1}`,
        raw`${r} + ${n(gamma)} \cdot ${nextA}`,
        token.estimate,
      ),
    ];
  const delta = token.reward + gamma * (next?.value ?? 0) - token.value;
  const carried = raw`${n(delta)} + ${n(gamma)} \cdot ${n(config.lambda)} \cdot ${nextA}`;
  return [
    reward,
    line(
      "Surprise",
      raw`\delta_t`,
      `r_t + ${g} V_{${later}} - V_t`,
      raw`${r} + ${n(gamma)} \cdot ${nextV} - ${V}`,
      delta,
    ),
    line("Advantage", "A_t", raw`\delta_t + ${g} \lambda A_{${later}}`, carried, token.estimate),
  ];
}

/** The estimate once it has the whole batch's mean taken off, in units of that batch's spread. */
function whitened({ groups }: Subject, { estimate }: TokenTerm): { lines: Line[]; value: number } {
  const all = groups.flatMap(({ episodes }) =>
    episodes.flatMap(({ tokens = [] }) => tokens.map((each) => each.estimate)),
  );
  const [mu, sigma, digits] = [mean(all), groupStd(all), digitsFor(all)];
  const value = sigma && (estimate - mu) / Math.sqrt(sigma ** 2 + 1e-8);
  const form = (A: string, m: string, s: string): string => raw`\frac{${A} - ${m}}{\sqrt{${s}^2 + 10^{-8}}}`;
  const numbers = form(n(estimate, digits), operand(mu, digits), operand(sigma));
  const lines: Line[] = [
    [`Over all ${all.length} tokens`, raw`\mu_A = ${n(mu, digits)}, \quad \sigma_A = ${n(sigma)}`],
    line("Whitened", raw`A \leftarrow ${form("A", raw`\mu_A`, raw`\sigma_A`)}`, numbers, value),
  ];
  return { lines, value };
}

const REWEIGHTINGS: Path[] = [
  "filter.lossScaling",
  "filter.softReweight",
  "lengthWeighting",
  "zeroTaskAdvantage",
  "matchScale",
];

export function credit(subject: Subject, token?: TokenTerm): Working {
  if (!token) return DROPPED;
  const { config } = subject;
  const { advantage, estimate, factor, bonus, oldLogProb, refLogProb } = token;
  const { summary = "", whiten } = METHODS.advantage.get(config.advantage)!;
  const isPenalised = refLogProb !== undefined && config.klIn === "reward";
  const work =
    config.advantage in BY_GROUP
      ? byGroup
      : /^((bilevel-)?gae|reinforce\+\+)$/.test(config.advantage) && byToken;
  const { lines, value } = whiten ? whitened(subject, token) : { lines: [], value: estimate };
  const causes = REWEIGHTINGS.filter((path) => config[path] !== SETTINGS[path].default);
  const reweighted = raw`${n(factor)} \cdot ${operand(value)} + ${operand(bonus)}`;
  const isReweighted = causes.length > 0 || config["arew.mode"] !== "off";
  const notes = [
    summary,
    work === byToken && "Choose the next token to see where its numbers come from.",
    work === byGroup &&
      estimate !== 0 &&
      !bonus &&
      "Every token of the episode gets this one number, whether it helped or not.",
    advantage === 0 && "With no advantage, only the regularisers act on this token.",
    causes.length > 0 &&
      `The factor w comes from ${causes.map((path) => `“${SETTINGS[path].label}”`).join(" and ")}.`,
    config["arew.mode"] !== "off" && "The bonus b is AReW's.",
  ];
  return {
    lines: [
      ...(isPenalised ? klLines(config, oldLogProb, token) : []),
      ...(work ? work(subject, token, isPenalised) : [line("Advantage", "A", estimate)]),
      ...lines,
      ...(isReweighted ? [line("Reweighted", raw`A \leftarrow w A + b`, reweighted, advantage)] : []),
    ],
    note: notes.filter(Boolean).join(" "),
  };
}
