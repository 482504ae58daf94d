/** One token's terms of the loss, on its real numbers. The task's term ends in the value that training used. */
import { sum } from "simple-statistics";
import { klEstimate } from "../../../../rl/kl";
import { clamp } from "../../../../rl/stats";
import { bindingBranch, clippedTerm, sequenceRatio, tokenRatio } from "../../../../rl/surrogate";
import type { Config, Path } from "../../../../config";
import type { TokenTerm } from "../../../../messages/views";
import { registryOf } from "../../../../config/registry";
import { DROPPED, klLines, line, n, operand, raw, type Line, type Subject, type Working } from "./sums";

/** A ratio is near 1, so it needs more figures. */
const RATIO_DIGITS = 5;

/** ρ, its formula and its numbers: the token's own ratio or, under GSPO, its episode's. */
function ratioOf({ loss }: Config, tokens: readonly TokenTerm[], token: TokenTerm): [number, string, string] {
  if (loss !== "gspo") {
    const [now, old] = [token.logProb, token.oldLogProb].map((each) => operand(Math.exp(each), RATIO_DIGITS));
    return [tokenRatio(token.logProb, token.oldLogProb), raw`\pi / \pi_\text{old}`, `${now} / ${old}`];
  }
  const [now, old] = [tokens.map(({ logProb }) => logProb), tokens.map(({ oldLogProb }) => oldLogProb)];
  const formula = raw`\exp\bigl(\tfrac{1}{T} \textstyle\sum_t \log \tfrac{\pi(y_t)}{\pi_\text{old}(y_t)}\bigr)`;
  return [sequenceRatio(now, old), formula, raw`\exp(${n(sum(now) - sum(old))} / ${tokens.length})`];
}

/** The steps from the advantage and the ratio to the task's term. */
function taskSides(config: Config, { advantage, logProb, taskLoss }: TokenTerm, ratio: number): string[] {
  const [A, rho] = [operand(advantage), n(ratio, RATIO_DIGITS)];
  const [low, high] = [1 - config.clipLow, 1 + config.clipHigh];
  const clip = raw`\operatorname{clip}(\rho, ${n(low)}, ${n(high)})`;
  const held = n(clamp(ratio, low, high), RATIO_DIGITS);
  const clipped = [raw`\max(-A\rho,\, -A ${clip})`, raw`\max(-${A} \cdot ${rho},\, -${A} \cdot ${held})`];
  switch (config.loss as string) {
    case "ppo": {
      const cap = n(config.dualClip);
      return bindingBranch(ratio, advantage, config) === "dual-clip"
        ? [raw`\min(${clipped[0]},\, -${cap}A)`, raw`\min(${clipped[1]},\, -${cap} \cdot ${A})`]
        : clipped;
    }
    case "gspo":
      return clipped;
    case "clip-cov":
      return taskLoss === 0 && clippedTerm(ratio, advantage, config) !== 0 ? [raw`\text{left out}`] : clipped;
    case "cispo":
      return [raw`-${clip} \cdot A \cdot \log \pi`, raw`-${held} \cdot ${A} \cdot ${operand(logProb)}`];
    case "kl-cov": {
      const beta = taskLoss === -advantage * ratio ? 0 : config["kl-cov.coefficient" as Path];
      return [raw`-A\rho + \beta |\log \rho|`, raw`-${A} \cdot ${rho} + ${beta} \cdot |\log(${rho})|`];
    }
    default:
      return [];
  }
}

function push({ advantage, taskGradient }: TokenTerm): string {
  if (taskGradient !== 0) return `The task pushes this token ${taskGradient < 0 ? "up" : "down"}.`;
  return advantage === 0
    ? "With A = 0, the task does not push this token."
    : "The loss holds this token back, so the task pushes it no further.";
}

export function descend({ config, episode: { tokens = [] } }: Subject, token?: TokenTerm): Working {
  if (!token) return DROPPED;
  const { advantage, logProb, oldLogProb, refLogProb, entropy, newLogProb } = token;
  const [ratio, ...sides] = ratioOf(config, tokens, token);
  const weighted = (label: string, symbols: string, weight: number, value: number): Line =>
    line(label, symbols, raw`${n(weight)} \cdot ${operand(value)}`, weight * value);
  const anchor = (base: number): Line[] => [
    ...klLines(config, logProb, token),
    weighted("KL term", raw`\beta\, \text{KL}_t`, config.klCoef, klEstimate(logProb, base, config.klType)),
  ];
  const [before, after] = [oldLogProb, newLogProb].map(
    (value) => `${Number((100 * Math.exp(value)).toPrecision(3))}%`,
  );
  return {
    lines: [
      line("Its numbers", raw`A = ${n(advantage)}, \quad \rho`, ...sides, n(ratio, RATIO_DIGITS)),
      line("Task term", raw`\ell`, ...taskSides(config, token, ratio), token.taskLoss),
      weighted("Entropy term", "-c_H H", -config.entropyCoef, entropy),
      ...(refLogProb !== undefined && config.klIn === "loss" ? anchor(refLogProb) : []),
    ],
    note: `${registryOf(config).methods.loss.get(config.loss)?.summary ?? ""} ${push(token)} With every other token's term acting on the same weights, its probability went from ${before} to ${after}.`,
  };
}
