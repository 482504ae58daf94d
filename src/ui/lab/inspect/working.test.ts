import katex from "katex";
import { sum } from "simple-statistics";
import { expect, it } from "vitest";
import { ALGORITHMS } from "../../../schema/config/algorithms";
import { emptyLab } from "../../state/testing";
import { SLIDES } from "./slides";
import { credit, policyTerm, score } from "./working";

async function updateOf(preset, overrides) {
  const { lab } = emptyLab();
  lab.loadPreset(preset, { overrides: { groups: 6, "metrics.validationSize": 4, ...overrides } });
  return lab.view("update", 0, 0);
}

const subjectsOf = ({ config, groups }) =>
  groups.flatMap((group) =>
    group.episodes.map((episode, index) => ({ config, groups, group, index, episode })),
  );
const resultOf = (tex) => Number(tex.split("=").at(-1));

it.each(["grpo", "ppo", "gspo"])("shows the very term that %s descends, clip and all", async (algorithm) => {
  const moving = { epochs: 4, minibatchSize: 0, learningRate: 0.003, clipLow: 0.05, clipHigh: 0.05 };
  const update = await updateOf("bandit-lock-in", { algorithm, ...moving });
  const episodes = subjectsOf(update).map(({ episode }) => episode.tokens);
  const terms = episodes.flatMap((tokens) =>
    tokens.map((token) => ({ token, ...policyTerm(update.config, tokens, token) })),
  );
  expect([...new Set(terms.map(({ branch }) => branch))]).toEqual(
    expect.arrayContaining(["clipped", "unclipped"]),
  );
  // The bandit's replies are all of one length, so every aggregation weighs each token alike.
  for (const { token, branch, loss } of terms)
    expect(token.taskGradient * terms.length).toBeCloseTo(branch === "unclipped" ? loss : 0, 5);
});

it.each(["grpo", "dr-grpo", "rloo"])("works out the advantage that %s gave", async (algorithm) => {
  const subjects = subjectsOf(await updateOf("bandit-lock-in", { algorithm }));
  expect(sum(subjects.map(({ episode }) => Math.abs(episode.tokens[0].advantage)))).toBeGreaterThan(0);
  for (const subject of subjects) {
    const { lines } = credit(subject);
    expect(lines).toHaveLength(1);
    expect(resultOf(lines[0][1])).toBeCloseTo(subject.episode.tokens[0].advantage, 1);
  }
});

it("adds a score's parts up to the score that was trained on", async () => {
  for (const subject of subjectsOf(await updateOf("coherence-trap", { "carl.diversityWeight": 1 })))
    expect(resultOf(score(subject).lines[0][1])).toBeCloseTo(subject.group.scores[subject.index], 1);
});

it("says when AReW has changed the advantages", async () => {
  const subjects = subjectsOf(await updateOf("self-locking", { "arew.mode": "as+bt" }));
  expect(subjects.some((subject) => credit(subject).lines[1]?.[0] === "Reweighted")).toBe(true);
});

it.each(Object.keys(ALGORITHMS))("typesets every stage of %s", async (algorithm) => {
  const update = await updateOf("template-collapse", {
    algorithm,
    groups: 4,
    outOfReach: 0.25,
    stepCost: 0.1,
  });
  for (const slide of SLIDES) {
    const worked = subjectsOf(update).map((subject) => slide.work(subject, subject.episode.tokens?.[0]));
    const formulas = worked.flatMap(({ lines }) => lines.map(([, tex]) => tex));
    for (const tex of new Set(formulas)) katex.renderToString(tex, { strict: "error" });
    expect([slide.say(update), ...formulas, ...worked.map(({ note }) => note)].join()).not.toMatch(
      /NaN|undefined/,
    );
  }
});
