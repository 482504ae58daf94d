import type { PolicyLoss } from "../rl/losses";
import { stream } from "../rl/random";
import { BUILT_IN } from ".";
import type { StepInfo } from "./contract";

/** What a method is told, for tests that call one alone. */
export function testInfo(config: object = {}, settings: object = {}): StepInfo {
  const info = {
    step: 1,
    random: stream(0, "test"),
    config,
    settings,
    memory: {},
    probing: false,
    vocabularySize: 10,
  };
  return info as StepInfo;
}

export function lossNamed(name: string, config: object, settings?: object): PolicyLoss {
  const loss = BUILT_IN.loss.find((each) => each.name === name)!;
  return { terms: (tokens) => loss.loss(tokens, testInfo(config, settings)), aggregation: loss.aggregation };
}
