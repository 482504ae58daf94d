import { integer } from "../../../envs/settingBuilders";
import type { Setup } from "../contract";

const FIXED = { live: false } as const;

/** The compact policy ignores the sizes. Any transformer but the default one is warm-started on the spot. */
export const TRANSFORMER = {
  "transformer.depth": integer(2, [1, 64], {
    label: "Depth",
    help: "How many layers the transformer has, each of attention and then an MLP.",
    ...FIXED,
  }),
  "transformer.width": integer(64, [8, 8192], {
    label: "Width",
    help: "How many numbers stand for each token. It must be a multiple of 8. Twice the width is about four times the work.",
    ...FIXED,
  }),
  "transformer.heads": integer(4, [1, 128], {
    label: "Attention heads",
    help: "How many things a token can attend to at once. Each head's share of the width must be a multiple of 4.",
    ...FIXED,
  }),
  "transformer.warmStartSteps": integer(0, [0, 100_000], {
    label: "Warm-start steps",
    help: "How long the transformer imitates the teacher before RL. At 0 it is three times what the compact policy takes in that environment.",
    ...FIXED,
  }),
};

export type PhraseSetup = Setup<typeof TRANSFORMER>;
