import type { PolicyShape } from "../../model/policy";
import type { PolicyKind } from "../contract";
import { PhraseAgent } from "./PhraseAgent";
import { TRANSFORMER, type PhraseSetup } from "./settings";
import { shapeOf } from "./shape";
import { transformerConflict, transformerOptions, transformerShape } from "./transformer";
import { warmStart } from "./warmStart";

export interface PhraseKind extends PolicyKind<typeof TRANSFORMER> {
  shape(setup: PhraseSetup): PolicyShape;
}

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

export const compact: PhraseKind = {
  name: "compact",
  title: "Compact",
  summary: "A small, quick network that reads only the current turn.",
  brings: { "context.mode": "current" },
  conflict: ({ config: { "context.mode": mode } }) =>
    mode === "current"
      ? undefined
      : `The compact policy reads only the current turn, so context.mode=${mode} needs policy=transformer.`,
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
  conflict: transformerConflict,
  baseOptions: transformerOptions,
  ...onNetwork(transformerShape, ({ config }, usual) => config["transformer.warmStartSteps"] || 3 * usual),
};
