import { hasPhrases } from "../../../envs/phrases/none";
import type { PolicyShape } from "../../model/policy";
import type { WarmStartedKind } from "../contract";
import { PhraseAgent } from "./PhraseAgent";
import { TRANSFORMER, type PhraseSetup } from "./settings";
import { shapeOf } from "./shape";
import { transformerConflict, transformerOptions, transformerShape } from "./transformer";
import { warmStart } from "./warmStart";

export interface PhraseKind extends WarmStartedKind<typeof TRANSFORMER> {
  shape(setup: PhraseSetup): PolicyShape;
}

const CAN = { replay: true, startUnasked: true, writePhrases: true, exportAdapter: false };

/** The two networks differ in their shape, and in how long they imitate the teacher. */
function onNetwork(
  shape: PhraseKind["shape"],
  warmStartSteps: (setup: PhraseSetup, usual: number) => number,
): Pick<PhraseKind, "settings" | "shape" | "weightCount" | "warmStart" | "open"> {
  return {
    settings: TRANSFORMER,
    shape,
    weightCount: (setup, networks) => networks.weightCount(shape(setup)),
    warmStart: (setup, networks, usual, onProgress) =>
      warmStart(networks, setup.env, shape(setup), warmStartSteps(setup, usual), onProgress),
    open: (setup, networks, weights) => new PhraseAgent(setup, shape(setup), networks, weights),
  };
}

function grammarConflict({ env }: PhraseSetup): string | undefined {
  if (hasPhrases(env)) return undefined;
  return "This environment has no grammar and no teacher, so it needs policy=language-model.";
}

function contextConflict({ config: { "context.mode": mode } }: PhraseSetup): string | undefined {
  if (mode === "current") return undefined;
  return `The compact policy reads only the current turn, so context.mode=${mode} needs policy=transformer.`;
}

export const compact: PhraseKind = {
  name: "compact",
  title: "Compact",
  summary: "A small, quick network that reads only the current turn.",
  can: { ...CAN, readEarlierTurns: false },
  brings: { "context.mode": "current" },
  conflict: (setup) => grammarConflict(setup) ?? contextConflict(setup),
  baseOptions: () => [],
  ...onNetwork(
    ({ env }) => shapeOf(env),
    (_, usual) => usual,
  ),
};

export const transformer: PhraseKind = {
  name: "transformer",
  title: "Transformer",
  summary: "A causal transformer, which can read its own transcript. A step takes several times as long.",
  can: { ...CAN, readEarlierTurns: true },
  conflict: (setup) => grammarConflict(setup) ?? transformerConflict(setup),
  baseOptions: transformerOptions,
  ...onNetwork(transformerShape, ({ config }, usual) => config["transformer.warmStartSteps"] || 3 * usual),
};
