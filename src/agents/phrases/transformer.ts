import type { PolicyShape } from "../../model/policy";
import { TRANSFORMER, type PhraseSetup } from "./settings";
import { shapeOf } from "./shape";

/** The most memory that one run's transformer may need. */
export const MAX_MODEL_BYTES = 2 ** 30;

/**
 * How many times over a run holds its weights: with Adam's two moments for the policy, the reference, an
 * update in progress and the page's 16 checkpoints, and a few times more as gradients and on their way.
 */
const COPIES = 64;

/** How many turns the policy reads, the current one included. */
function contextTurns({ config, env: { horizon } }: PhraseSetup): number {
  const turns = { current: 1, "last-k": config["context.turns"], transcript: Infinity }[
    config["context.mode"]
  ];
  return Math.min(turns, horizon.turns);
}

export function transformerShape(setup: PhraseSetup): PolicyShape {
  const {
    "transformer.depth": layers,
    "transformer.width": width,
    "transformer.heads": heads,
  } = setup.config;
  return { ...shapeOf(setup.env), transformer: { layers, width, heads, turns: contextTurns(setup) } };
}

export interface TransformerCost {
  readonly weights: number;
  /** In the longest context, with its reply. */
  readonly tokens: number;
  readonly bytes: number;
}

/** An upper estimate from the settings alone, so that a model can be refused before any of it exists. */
export function transformerCost(setup: PhraseSetup): TransformerCost {
  const { config, env } = setup;
  const { "transformer.depth": depth, "transformer.width": width, "transformer.heads": heads } = config;
  const turns = contextTurns(setup);
  const values = env.fields.reduce((sum, { size }) => sum + size + 1, 0);
  const phrases = env.grammar.reduce((sum, { tokens }) => sum + tokens.length + 8, 0);
  const weights = 8 * depth * width ** 2 + (values + 2 * phrases + turns + 9) * width + phrases;
  const tokens = turns * (env.fields.length + env.grammar.length + 2);
  const activations = (depth + 2) * (10 * tokens * width + (tokens ** 2 / 2) * (heads + 3)) + 3 * phrases;
  return { weights, tokens, bytes: 4 * (COPIES * weights + activations) };
}

/** What tells this config's transformer from the default one, as parts of its base policy's name. */
export function transformerOptions(setup: PhraseSetup): string[] {
  const { config } = setup;
  const sizes = (["depth", "width", "heads", "warmStartSteps"] as const).flatMap((name) => {
    const value = config[`transformer.${name}`];
    return value === TRANSFORMER[`transformer.${name}`].default ? [] : `${name}${value}`;
  });
  const turns = contextTurns(setup);
  return ["transformer", ...sizes, ...(turns > 1 ? [`turns${turns}`] : [])];
}

const gigabytes = (bytes: number): string =>
  `${(Math.ceil((10 * bytes) / 2 ** 30) / 10).toLocaleString("en")} GB`;

export function transformerConflict(setup: PhraseSetup): string | undefined {
  const { "transformer.width": width, "transformer.heads": heads } = setup.config;
  if (width % 8 !== 0) return `transformer.width must be a multiple of 8; got ${width}.`;
  if (width % (4 * heads) !== 0)
    return `transformer.heads must cut the width into multiples of 4, and ${heads} heads do not do that to ${width}.`;
  const { weights, tokens, bytes } = transformerCost(setup);
  if (bytes <= MAX_MODEL_BYTES) return undefined;
  return `This transformer is too large for memory: with about ${Number(weights.toPrecision(2)).toLocaleString("en")} weights and a context of ${tokens.toLocaleString("en")} tokens, a run needs ${gigabytes(bytes)}, and the limit is ${gigabytes(MAX_MODEL_BYTES)}. Lower transformer.width or transformer.depth, or shorten the context.`;
}
