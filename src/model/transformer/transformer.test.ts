import { beforeAll, expect, it } from "vitest";
import { gaussian, stream } from "../../rl/random";
import { startWasm } from "../wasm";
import { freshState, type Policy, type PolicyFactory, type ScoredSample } from "../policy";
import { samplePrompts, sampleWeights } from "../samples";
import { Chunker } from "./chunks";
import { transformerLayout } from "./layout";

const SIZE = { layers: 2, width: 32, heads: 2, turns: 3 };
const next = [[1, 1, 2], [2, 2, 2, 4], [3, 3, 3], [4, 4]]; // prettier-ignore
const SHAPE = { fields: [5, 3], next, transformer: SIZE };
const weights = sampleWeights(SHAPE, stream(1, "weights"));

let factory: PolicyFactory;
let policy: Policy;
let turns: ScoredSample[];
beforeAll(async () => {
  factory = await startWasm();
  policy = factory(SHAPE, freshState(weights));
  turns = await policy.sample(samplePrompts(SHAPE, 24, stream(1, "prompts")), stream(1, "noise"));
});

const near = (values: ArrayLike<number>, digits = 5) => Array.from(values, (x) => expect.closeTo(x, digits));
const past = { observation: [1, 2], reply: [0, 1, 2, 1], reward: 0 };
const turn = { observation: [4, 0], reply: [1, 2, 0, 1] };
const logProbsOf = async (changed: object) => (await policy.score([{ ...turn, ...changed }]))[0].logProbs;

it("decodes with its cache what it computes without one, a reply at a time and in one pass", async () => {
  expect(turns.some(({ reply }) => reply.includes(-1))).toBe(true);
  for (const cached of turns) {
    const [uncached] = await policy.score([cached]);
    for (const key of ["logProbs", "entropies", "values"] as const)
      expect(cached[key]).toEqual(near(uncached[key]));
  }
});

it("is causal: a token changes the scores after it, and none before it", async () => {
  const [before, after] = [await logProbsOf({}), await logProbsOf({ reply: [1, 2, 1, 1] })];
  expect(after.slice(0, 2)).toEqual(before.slice(0, 2));
  expect(Math.abs(after[3] - before[3])).toBeGreaterThan(1e-3);
});

it("reads an earlier turn's observation, reply and reward, and their order", async () => {
  const other = { ...past, observation: [2, 2] };
  const pasts = [
    [],
    [past],
    [other],
    [{ ...past, reply: [0, 1, 2, 0] }],
    [{ ...past, reward: 1 }],
    [past, other],
    [other, past],
  ];
  const firsts = [];
  for (const earlier of pasts) firsts.push((await logProbsOf({ earlier }))[0].toFixed(4));
  expect(new Set(firsts).size).toBe(pasts.length);
});

it("forgets the turns that its context does not hold", async () => {
  const oldest = { ...past, observation: [0, 0] };
  expect(await logProbsOf({ earlier: [oldest, past, past] })).toEqual(
    await logProbsOf({ earlier: [past, past] }),
  );
});

it("has the same gradient whether turns share their tokens or are taken alone", async () => {
  const episode = [
    past,
    { ...turn, earlier: [past] },
    { ...turn, reply: [1, 0, 0, 0], earlier: [past] },
    past,
  ];
  const random = stream(1, "derivatives");
  const weighted = episode.map((each) => ({ ...each, byLogProb: next.map(() => gaussian(random)) }));
  const sum = new Float32Array(weights.length);
  for (const alone of weighted) (await policy.gradient([alone])).forEach((g, i) => (sum[i] += g));
  const together = await policy.gradient(weighted);
  expect(Math.max(...sum.map((g, i) => Math.abs(g - together[i])))).toBeLessThan(1e-4);
  expect(Math.max(...sum)).toBeGreaterThan(0.1);
});

it("computes a shared beginning once", () => {
  const tree = new Chunker(transformerLayout(SHAPE));
  const ends = [
    [1, 2, 3],
    [1, 2, 4],
    [1, 2, 3],
  ].map((ids) => ids.reduce((node, id) => tree.child(node, id), tree.root));
  const chunk = tree.chunk(ends);
  expect([chunk.count, chunk.asked, [...chunk.picks]]).toEqual([4, 2, [0, 1, 0]]);
  expect([...chunk.paths.items]).toEqual([2, 3, 0, 2, 3, 1, 2, 2, 3]);
});

it("tells how each place's attention is shared among the tokens before it", async () => {
  const attention = (await policy.attention!({
    observation: [4, 0],
    reply: [2, -1, 0, 1],
    earlier: [past],
  }))!;
  expect([attention.length, attention[0].length]).toEqual([2, 2]);
  for (const places of attention.flat()) {
    // The earlier turn has 8 tokens, and the present one 2 fields and the start.
    expect(places.map((attention) => attention.length)).toEqual([11, 0, 13, 14]);
    expect(places.map((attention) => attention.reduce((a, b) => a + b, 0))).toEqual(near([1, 0, 1, 1]));
  }
  expect(attention[0][0][0]).not.toEqual(near(attention[0][1][0], 2));
});
