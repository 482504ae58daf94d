import type { Environment } from "../../envs/contract";
import { SETTINGS, type Config } from "./settings";

/** The most memory that one run's transformer may need. */
export const MAX_MODEL_BYTES = 2 ** 30;

/**
 * How many times over a run holds its weights: with Adam's two moments for the policy, the reference, an
 * update in progress and the page's 16 checkpoints, and a few times more as gradients and on their way.
 */
const COPIES = 64;

/** How many turns the policy reads, the current one included. */
export function contextTurns(config: Config, { horizon }: Environment): number {
  const turns = { current: 1, "last-k": config["context.turns"], transcript: Infinity }[
    config["context.mode"]
  ];
  return Math.min(turns, horizon.turns);
}

export interface TransformerCost {
  readonly weights: number;
  /** In the longest context, with its reply. */
  readonly tokens: number;
  readonly bytes: number;
}

/** An upper estimate from the settings alone, so that a model can be refused before any of it exists. */
export function transformerCost(config: Config, env: Environment): TransformerCost {
  const { "transformer.depth": depth, "transformer.width": width, "transformer.heads": heads } = config;
  const turns = contextTurns(config, env);
  const values = env.fields.reduce((sum, { size }) => sum + size + 1, 0);
  const phrases = env.grammar.reduce((sum, { tokens }) => sum + tokens.length + 8, 0);
  const weights = 8 * depth * width ** 2 + (values + 2 * phrases + turns + 9) * width + phrases;
  const tokens = turns * (env.fields.length + env.grammar.length + 2);
  const activations = (depth + 2) * (10 * tokens * width + (tokens ** 2 / 2) * (heads + 3)) + 3 * phrases;
  return { weights, tokens, bytes: 4 * (COPIES * weights + activations) };
}

/** What tells this config's transformer from the default one, as parts of its base policy's name. */
export function transformerOptions(config: Config, env: Environment): string[] {
  const sizes = (["depth", "width", "heads", "warmStartSteps"] as const).flatMap((name) => {
    const value = config[`transformer.${name}`];
    return value === SETTINGS[`transformer.${name}`].default ? [] : `${name}${value}`;
  });
  const turns = contextTurns(config, env);
  return ["transformer", ...sizes, ...(turns > 1 ? [`turns${turns}`] : [])];
}
