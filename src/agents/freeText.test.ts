// A kind of policy that knows no fields, places or grammar, to show that nothing above an agent needs them.
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { createRegistry } from "../config/registry";
import { BUILT_IN_POLICIES } from ".";
import { ask, viewPolicy } from "../train/inspect/replies";
import { viewMechanism, viewUpdate, viewWhy } from "../train/inspect/update";
import { advanceTo, testRun } from "../train/testing";
import { Phrases } from "../ui/lab/drawing/Phrases";

const WORDS = ["hmm", "so", "well", "maybe", "."];
const [STOP, LONGEST] = [WORDS.length - 1, 6];
const PROMPTS = 64;
/** A row of logits for reasoning and one for the answer, for each class of prompt. */
const WEIGHTS = PROMPTS * (WORDS.length + 2);

/** Writes words until it writes a full stop, and then names the first or the second thing that it may do. */
function babbler(base) {
  const weights = base.slice();
  const rowOf = (prompt, part) =>
    part === "think" ? [prompt * WORDS.length, WORDS.length] : [PROMPTS * WORDS.length + 2 * prompt, 2];
  const classOf = (text) =>
    [...text].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) % 9973, 0) % PROMPTS;
  function chances(from, prompt, part) {
    const [first, length] = rowOf(prompt, part);
    const odds = [...from.slice(first, first + length)].map(Math.exp);
    return odds.map((each) => each / odds.reduce((a, b) => a + b));
  }
  const scores = (from, { tokens }, prompt) => ({
    logProbs: tokens.map(({ part, id }) => Math.log(chances(from, prompt, part)[id])),
    entropies: tokens.map(
      ({ part }) => -chances(from, prompt, part).reduce((sum, p) => sum + p * Math.log(p), 0),
    ),
    values: tokens.map(() => 0),
  });
  function write(task, state, random) {
    const prompt = classOf(task.describe(state));
    const draw = (part) => {
      let left = random();
      return Math.max(
        0,
        chances(weights, prompt, part).findIndex((p) => (left -= p) < 0),
      );
    };
    const tokens = [];
    while (tokens.length < LONGEST - 1 && tokens.at(-1)?.id !== STOP) {
      const id = draw("think");
      tokens.push({ id, part: "think", text: WORDS[id] });
    }
    const id = draw("answer");
    const action = task.choices(state)[id];
    const reasoningLength = tokens.length;
    tokens.push({ id, part: "answer", text: action });
    const [tokenIds, text] = [tokens.map((token) => token.id), tokens.map((token) => token.text).join(" ")];
    const reply = {
      tokens,
      tokenIds,
      text,
      reasoningLength,
      actions: [action],
      noted: state,
      promptKey: String(prompt),
    };
    return { ...reply, ...scores(weights, reply, prompt) };
  }
  async function gradient(weighted) {
    const total = new Float32Array(WEIGHTS);
    for (const { reply, byLogProb = [] } of weighted) {
      byLogProb.forEach((by, t) => {
        const [{ part, id }, prompt] = [reply.tokens[t], Number(reply.promptKey)];
        chances(weights, prompt, part).forEach(
          (p, i) => (total[rowOf(prompt, part)[0] + i] += by * (Number(i === id) - p)),
        );
      });
    }
    return total;
  }
  const zeros = new Float32Array(WEIGHTS);
  return {
    vocabularySize: WORDS.length + 2,
    longestReply: LONGEST,
    entropyCeiling: Math.log(WORDS.length),
    reasoningSize: { lines: 1, letters: 30 },
    appearance: (task, state) => task.describe(state),
    reply: async (task, histories, random) => histories.map(({ state }) => write(task, state, random)),
    score: async (replies, under) =>
      replies.map((reply) => scores(under === "policy" ? weights : base, reply, Number(reply.promptKey))),
    crossScore: async (replies, prompted) =>
      replies.map((reply) =>
        prompted.map(({ promptKey }) =>
          scores(weights, reply, Number(promptKey))
            .logProbs.slice(0, -1)
            .reduce((a, b) => a + b),
        ),
      ),
    gradient,
    async update(weighted, { learningRate }) {
      const slopes = await gradient(weighted);
      slopes.forEach((slope, i) => (weights[i] -= 20 * learningRate * slope));
      return { gradientNorm: Math.hypot(...slopes), criticGradientNorm: 0 };
    },
    save: async () => ({ weights: weights.slice(), firstMoments: zeros, secondMoments: zeros, updates: 0 }),
    load: (state) => weights.set(state.weights),
    dispose() {},
  };
}

const BABBLER = {
  name: "babbler",
  title: "Babbler",
  summary: "Writes free text.",
  can: {
    replay: true,
    startUnasked: true,
    writePhrases: false,
    readEarlierTurns: false,
    exportAdapter: false,
  },
  settings: {},
  baseOptions: () => ["babbler"],
  weightCount: () => WEIGHTS,
  warmStart: async () => new Float32Array(WEIGHTS),
  open: (_setup, _networks, weights) => babbler(weights),
};
const registry = createRegistry([], [...BUILT_IN_POLICIES, BABBLER]);
const babbling = (settings) => testRun("unstaged", settings, [], 1, registry);

const SETTINGS = {
  policy: "babbler",
  env: "bandit",
  algorithm: "dr-grpo",
  learningRate: 5,
  groups: 16,
  groupSize: 8,
};

it("learns through the one step, and is measured as any policy is", async () => {
  const reports = await advanceTo(await babbling({ ...SETTINGS, "metrics.informationEvery": 40 }), 80);
  const success = (from) =>
    reports.slice(from, from + 10).reduce((sum, { metrics }) => sum + metrics["train/success"], 0) / 10;
  expect(success(71)).toBeGreaterThan(success(0) + 0.1);
  const [{ metrics: first }, { metrics: last }] = [reports[0], reports[80]];
  expect(first["probe/mi"]).toBeCloseTo(0, 9);
  expect(first["probe/entropy"]).toBeCloseTo(Math.log(WORDS.length), 9);
  expect(last["probe/mi"]).toBeGreaterThan(0);
  expect(last["probe/grounded"]).toBeNull();
  expect(last["collapse_first_turn_sample/mi_estimate"]).toEqual(expect.any(Number));
});

it.each([
  { algorithm: "ppo", minibatchSize: 32, klCoef: 0.1, klType: "k3" },
  { algorithm: "gspo", epochs: 2, "filter.enabled": true, lengthWeighting: true },
  { algorithm: "kl-cov", "carl.weight": 1, "carl.diversityWeight": 1, "metrics.gradientsEvery": 1 },
])("trains with %j", async (settings) => {
  const [, { metrics }] = await advanceTo(await babbling({ ...SETTINGS, ...settings }), 1);
  expect(metrics["actor/grad_norm"]).toBeGreaterThan(0);
  expect(Object.values(metrics).filter((value) => value !== null && !Number.isFinite(value))).toEqual([]);
});

it("answers the page's questions in tokens, which the page shows as they are", async () => {
  const run = await babbling(SETTINGS);
  await advanceTo(run, 1);
  const { groups, probe } = await viewPolicy(run);
  expect(new Set(probe.rows.map(({ reasoning }) => reasoning.split(" ").length)).size).toBeGreaterThan(3);
  const [{ state, tokens, actions }] = groups[0].episodes[0].turns;
  const shown = renderToStaticMarkup(createElement(Phrases, { tokens, actions })).replace(/<[^>]*>/g, "");
  expect(shown).toBe(tokens.map(({ text }) => text).join(" "));
  expect((await ask(run, state, 0)).turns).toHaveLength(1);
  expect((await viewWhy(run)).gradient.task).toBeGreaterThan(0);
  expect((await viewMechanism(run)).buckets).not.toEqual([]);
  for (const episode of (await viewUpdate(run)).groups.flatMap((group) => group.episodes))
    expect(episode.tokens.map(({ oldLogProb }) => oldLogProb)).toEqual(
      episode.turns[0].tokens.map(({ logProb }) => logProb),
    );
});
