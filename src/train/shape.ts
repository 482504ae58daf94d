import type { Environment } from "../../envs/contract";
import type { PolicyShape } from "../model/policy";
import type { Config } from "../schema/config";
import { contextTurns } from "../schema/transformer";

/** The shape of the config's policy in this environment. */
export function shapeOf(env: Environment, config: Config): PolicyShape {
  const shape = {
    fields: env.fields.map((field) => field.size),
    next: env.grammar.map((place, t) => place.tokens.map((token) => token.next ?? t + 1)),
  };
  if (config.policy === "compact") return shape;
  const { "transformer.depth": layers, "transformer.width": width, "transformer.heads": heads } = config;
  return { ...shape, transformer: { layers, width, heads, turns: contextTurns(config, env) } };
}
