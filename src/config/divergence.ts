import { usesCritic } from "./algorithms";
import { DEFAULTS, type Config } from ".";

/**
 * What to change after a run has diverged with these settings. Adam's step is m / √v times the learning rate,
 * and that ratio has a bound only if β₁² < β₂. Otherwise one step can be far longer than the learning rate.
 */
export function divergenceAdvice(config: Config): string {
  const { "adam.beta1": beta1, "adam.beta2": beta2 } = config;
  if (beta1 > 0 && beta1 ** 2 >= beta2) {
    const least = Number((beta1 ** 2).toPrecision(4));
    return `With adam.beta2=${beta2}, Adam forgets a gradient's size before its direction, so its steps have no bound. Raise adam.beta2 well above ${least}, the square of adam.beta1.`;
  }
  const excess = (path: "learningRate" | "criticLearningRate"): number => config[path] / DEFAULTS[path];
  const ofCritic = usesCritic(config) && excess("criticLearningRate") > excess("learningRate");
  const path = ofCritic ? "criticLearningRate" : "learningRate";
  return `Try a ${path} below ${config[path]}.`;
}
