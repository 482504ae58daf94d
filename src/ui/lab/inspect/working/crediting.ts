/** How a token gets its advantage: any KL penalty, the method's estimate, whitening, and reweighting. */
import { mean, sum } from "simple-statistics";
import { ranked } from "../../../../rl/filters";
import { klEstimate } from "../../../../rl/kl";
import { groupStd } from "../../../../rl/stats";
import type { Config } from "../../../../config";
import type { TokenTerm } from "../../../../messages/views";
import { registryOf } from "../../../../config/registry";
import { digitsFor, DROPPED, groupLines, isPenalised, klLines, line, n, operand, over, raw } from "./sums";
import type { Line, Subject, Working } from "./sums";

/** The formula, and the same on the numbers. */
type Sides = readonly string[];

/** An episode's score, the scores of its kept group, their mean and their spread. */
interface Standing extends Record<"R" | "mu" | "sigma", string> {
  readonly scores: readonly number[];
  readonly place: number;
}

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

/** `rest` is what is left of a reward once β times `kl` has come off. */
function penalty({ klCoef }: Config, formula: string, rest: number, kl: number): Line {
  const digits = digitsFor([rest, rest + klCoef * kl]);
  const numbers = raw`${n(rest + klCoef * kl, digits)} - ${n(klCoef)} \cdot ${operand(kl)}`;
  return line("Less the KL penalty", formula, numbers, n(rest, digits));
}

function byGroup({ config, group, episode }: Subject, token: TokenTerm): Line[] {
  const kept = group.episodes.filter(({ tokens }) => tokens);
  const scores = kept.map(({ tokens }) => sum(tokens!.map(({ reward }) => reward)));
  const [place, digits] = [kept.indexOf(episode), digitsFor(scores)];
  const [R, mu] = [scores[place], mean(scores)].map((value) => operand(value, digits));
  const sides = BY_GROUP[config.advantage]({ R, mu, sigma: n(groupStd(scores)), scores, place });
  const estimate = line("Advantage", "A", ...sides, token.estimate);
  // A whole group with its own scores has the mean and the spread of the stage Measure.
  if (!isPenalised(config))
    return [...(kept.length < group.episodes.length ? groupLines(scores) : []), estimate];
  const kl = sum(episode.tokens!.map((each) => klOf(config, each)));
  const formula = raw`R \leftarrow R - \beta \textstyle\sum_t \text{KL}_t`;
  return [penalty(config, formula, scores[place], kl), ...groupLines(scores), estimate];
}

/** The advantages that are worked out backwards, from the token that follows. */
function byToken({ config, episode: { tokens = [] } }: Subject, token: TokenTerm): Line[] {
  const endsTurn = (each: TokenTerm): boolean => each.reward !== 0 || each === tokens.at(-1);
  const leaps = config.advantage === "bilevel-gae" && endsTurn(token);
  const next = tokens.slice(tokens.indexOf(token) + 1).find((each) => !leaps || endsTurn(each));
  const [g, later] = leaps ? [raw`\gamma_\text{turn}`, raw`\text{next end}`] : [raw`\gamma`, "t+1"];
  const gamma = leaps ? config.turnGamma : config.gamma;
  const discounted = (now: number, then = 0): string => raw`${n(now)} + ${n(gamma)} \cdot ${operand(then)}`;
  const reward = isPenalised(config)
    ? penalty(config, raw`r_t \leftarrow r_t - \beta\, \text{KL}_t`, token.reward, klOf(config, token))
    : line("Its reward", "r_t", token.reward);
  const estimate = (...sides: Sides): Line => line("Advantage", "A_t", ...sides, token.estimate);
  if (config.advantage === "reinforce++")
    return [reward, estimate(raw`r_t + \gamma A_{t+1}`, discounted(token.reward, next?.estimate))];
  const delta = token.reward + gamma * (next?.value ?? 0) - token.value;
  const surprise = `${discounted(token.reward, next?.value)} - ${operand(token.value)}`;
  const carried = raw`${discounted(delta, config.lambda)} \cdot ${operand(next?.estimate ?? 0)}`;
  return [
    reward,
    line("Surprise", raw`\delta_t`, `r_t + ${g} V_{${later}} - V_t`, surprise, delta),
    estimate(raw`\delta_t + ${g} \lambda A_{${later}}`, carried),
  ];
}

const BY_TOKEN = ["gae", "bilevel-gae", "reinforce++"];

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

const REWEIGHTED = "The factor w is that of any reweighting or scaling that is on, and b is AReW's bonus.";

export function credit(subject: Subject, token?: TokenTerm): Working {
  if (!token) return DROPPED;
  const { config } = subject;
  const { advantage, estimate, factor, bonus, oldLogProb } = token;
  const { summary, whiten } = registryOf(config).methods.advantage.get(config.advantage)!;
  const work = config.advantage in BY_GROUP ? byGroup : BY_TOKEN.includes(config.advantage) && byToken;
  const { lines, value } = whiten ? whitened(subject, token) : { lines: [], value: estimate };
  const reweighted = raw`${n(factor)} \cdot ${operand(value)} + ${operand(bonus)}`;
  const isReweighted = factor !== 1 || bonus !== 0;
  const shared = "Every token of the episode gets this one number, whether it helped or not.";
  const notes = [
    summary,
    work === byToken && "Choose the next token to see where its numbers come from.",
    isReweighted ? REWEIGHTED : work === byGroup && advantage !== 0 && shared,
    advantage === 0 && "With no advantage, only the regularisers act on this token.",
  ];
  return {
    lines: [
      ...(isPenalised(config) ? klLines(config, oldLogProb, token) : []),
      ...(work ? work(subject, token) : [line("Advantage", "A", estimate)]),
      ...lines,
      ...(isReweighted ? [line("Reweighted", raw`A \leftarrow w A + b`, reweighted, advantage)] : []),
    ],
    note: notes.filter(Boolean).join(" "),
  };
}
