/** What the network is compared with transformers and PEFT on, and how. The tests and `npm run check:lm` share it. */
import { gaussian, stream } from "../../rl/random";
import { freshState } from "../policy";
import type { AdapterShape, Architecture, Choice, LanguageModel, Passage, WeightedPassage } from "./contract";
import { adapterLayout, initialAdapter } from "./layout";

export interface Case {
  readonly shape: AdapterShape;
  readonly weights: Float32Array;
  readonly temperature: number;
  readonly passages: readonly Required<WeightedPassage>[];
}

/** The scores of all passages' tokens end to end, and the gradient. */
export type Numbers = Record<
  "logProbs" | "entropies" | "values" | "referenceLogProbs" | "gradient",
  number[]
>;

/** An adapter as after some training, with B and the value head of size `spread`, and a random loss. */
export function caseOf(
  architecture: Architecture,
  shape: AdapterShape,
  passages: readonly Required<Passage>[],
  { spread, temperature }: { spread: number; temperature: number },
): Case {
  const random = stream(0, "comparison");
  const weights = initialAdapter(architecture, shape, random).map(
    (weight) => weight || spread * gaussian(random),
  );
  const weighted = passages.map(({ prompt, tokens, choices }) => {
    const slopes = (size: number): number[] => tokens.map(() => size * gaussian(random));
    return { prompt, tokens, choices, byLogProb: slopes(1), byEntropy: slopes(0.3), byValue: slopes(1) };
  });
  return { shape, weights, temperature, passages: weighted };
}

/** Two groups of two episodes after one instruction, of two or three turns, with replies of unequal length. */
export function tinyCase(architecture: Architecture): Case {
  const random = stream(0, "episodes");
  const draw = (count: number): number[] =>
    Array.from({ length: count }, () => Math.floor(random() * architecture.vocabSize));
  const instruction = draw(150);
  const passages = [draw(7), draw(4)].flatMap((problem) =>
    [2, 3].flatMap((turns) => {
      let prompt = [...instruction, ...problem];
      return Array.from({ length: turns }, () => {
        const tokens = draw(4 + Math.floor(random() * 6));
        const choices = tokens.map((token, i): Choice => {
          const others = [1, 2, 40].map((step) => (token + step) % architecture.vocabSize);
          return (
            [{ except: others }, "forced" as const, { among: [...others, token] }][tokens.length - 3 - i] ??
            "any"
          );
        });
        const passage = { prompt, tokens, choices };
        prompt = [...prompt, ...tokens, ...draw(15)];
        return passage;
      });
    }),
  );
  return caseOf(architecture, { trainedBlocks: 2, rank: 3, scale: 2 }, passages, {
    spread: 0.1,
    temperature: 0.8,
  });
}

export async function numbersOf(
  model: LanguageModel,
  { shape, weights, temperature, passages }: Case,
): Promise<Numbers> {
  const network = model.adapt(shape, freshState(weights.map(() => 0)));
  network.load(freshState(weights));
  const scores = await network.score(passages, { temperature });
  const reference = await network.score(passages, { temperature, reference: true });
  return {
    logProbs: scores.flatMap(({ logProbs }) => logProbs),
    entropies: scores.flatMap(({ entropies }) => entropies),
    values: scores.flatMap(({ values }) => values),
    referenceLogProbs: reference.flatMap(({ logProbs }) => logProbs),
    gradient: [...(await network.gradient(passages, { temperature }))],
  };
}

/** The largest difference in each score, and the largest of ‖ours − theirs‖ / ‖theirs‖ among the gradient's matrices. */
export function differences(
  architecture: Architecture,
  shape: AdapterShape,
  ours: Numbers,
  theirs: Numbers,
): Record<keyof Numbers, number> {
  const gaps = (name: keyof Numbers): number[] =>
    theirs[name].map((value, i) => Math.abs(value - ours[name][i]));
  const largest = (name: keyof Numbers): number => Math.max(...gaps(name));
  const { matrices, critic, size } = adapterLayout(architecture, shape);
  const edges = [...matrices.map(({ offset }) => offset), critic, size];
  const lengths = (values: number[]): number[] =>
    edges.slice(1).map((end, i) => Math.hypot(...values.slice(edges[i], end)));
  const sizes = lengths(theirs.gradient);
  return {
    logProbs: largest("logProbs"),
    entropies: largest("entropies"),
    values: largest("values"),
    referenceLogProbs: largest("referenceLogProbs"),
    gradient: Math.max(...lengths(gaps("gradient")).map((gap, i) => gap / sizes[i])),
  };
}
