/** Looks into a run for the page. Nothing here changes the run. */
import { BLANK, type Environment, type Reply } from "../../envs/contract";
import { verdicts } from "../../envs/reply";
import { stream } from "../rl/random";
import type {
  BucketView,
  EpisodeView,
  GroupSummary,
  PolicyView,
  PromptView,
  TokenTerm,
  UpdateView,
  WhyView,
} from "../schema/views";
import { phiOf } from "./coherence";
import type { StepContext } from "./context";
import { credit, rescore } from "./credit";
import type { Episode } from "./episode";
import { forecast, rewardStd } from "./measure/batch";
import { gradientBuckets, gradientSizes } from "./measure/gradients";
import { probe } from "./measure/probe";
import { playEpisodes, rollOut } from "./rollout";
import type { Run } from "./run";
import { scoreGroups, type ScoredGroup } from "./scoring";
import { select, type Selected } from "./selection";
import { trainStep } from "./step";
import type { Update } from "./update";

const SHOWN_PROBLEMS = 8;

const present = (run: Run): StepContext => run.contextAt(Math.max(run.step, 0));
const coming = (run: Run): StepContext => run.contextAt(Math.max(run.step, 0) + 1);

function episodeView(env: Environment, { turns, reward, penalty, solved }: Episode): EpisodeView {
  return {
    reward: reward + penalty,
    solved,
    turns: turns.map(({ state, observation, earlier, reply, logProbs, entropies, played }) => ({
      state,
      prompt: { observation, earlier },
      reply,
      verdicts: verdicts(env, state, reply),
      logProbs,
      entropies,
      moves: played.moves,
      after: played.state,
      reward: played.reward,
      penalty: played.penalty,
      critiques: env.inquiry?.critique(state, reply),
    })),
  };
}

async function play(
  run: Run,
  states: readonly unknown[],
  purpose: string,
  attempt = 0,
): Promise<EpisodeView[]> {
  const { stage, policy } = present(run);
  const episodes = await playEpisodes(stage, policy, states, stream(run.spec.seed, purpose, attempt));
  return episodes.map((episode) => episodeView(stage.env, episode));
}

export async function viewPolicy(run: Run): Promise<PolicyView> {
  const context = present(run);
  const episodes = await play(run, context.stage.probeProblems.slice(0, SHOWN_PROBLEMS), "shown");
  return { step: context.step, episodes, cross: (await probe(context)).view };
}

/** Plays any problem once. `attempt` picks the luck. */
export async function ask(run: Run, state: unknown, attempt: number): Promise<EpisodeView> {
  return (await play(run, [state], "ask", attempt))[0];
}

/** The probability of each token at `place`, after the reply's earlier tokens. */
export async function alternatives(
  run: Run,
  prompt: PromptView,
  reply: Reply,
  place: number,
): Promise<number[]> {
  const { stage, policy } = present(run);
  const turns = stage.env.grammar[place].tokens.map((_, token) => ({
    ...prompt,
    reply: reply.with(place, token),
  }));
  return (await policy.score(turns)).map(({ logProbs }) => Math.exp(logProbs[place]));
}

function summaries(
  { stage, random }: StepContext,
  groups: readonly ScoredGroup[],
  selected: Selected,
): GroupSummary[] {
  const filtered = select({ ...stage.config, "filter.enabled": true }, groups, random("filter"));
  return groups.map((group, p) => ({
    outOfReach: group.outOfReach,
    scores: group.episodes.map(({ score }) => score),
    rewardStd: rewardStd(group),
    rank: selected.ranks[p],
    kept: selected.indices.includes(p),
    passesFilter: filtered.indices.includes(p),
  }));
}

/** The groups of the next update, and the parts of its gradient. */
export async function viewWhy(run: Run): Promise<WhyView> {
  const context = coming(run);
  const { groups } = scoreGroups(context, await rollOut(context));
  const selected = select(context.stage.config, groups, context.random("filter"));
  const gradient = await gradientSizes(context, (await credit(context, selected.kept)).samples);
  return {
    step: context.step,
    groups: summaries(context, groups, selected),
    gradient,
    forecast: forecast(groups),
  };
}

/** The next update's gradient, by reward-variance bucket. */
export async function viewBuckets(run: Run): Promise<BucketView[]> {
  const context = coming(run);
  return gradientBuckets(context, scoreGroups(context, await rollOut(context)).groups);
}

/** Each episode's token terms, from the last update that used it. */
async function tokenTerms(
  { policy }: StepContext,
  updates: readonly Update[],
): Promise<Map<Episode, TokenTerm[]>> {
  const lastUse = new Map(
    updates.flatMap((update) => update.samples.map(({ episode }, i) => [episode, { update, i }] as const)),
  );
  const after = await rescore(policy, [...lastUse.keys()]);
  return new Map(
    [...lastUse].map(([episode, { update, i }], n) => {
      const { old, rewards, advantages, refLogProbs } = update.samples[i];
      const places = episode.turns.flatMap(({ reply }, turn) =>
        reply.flatMap((token, place) => (token === BLANK ? [] : { turn, place })),
      );
      const terms = places.map((where, t) => ({
        ...where,
        reward: rewards[t],
        value: old.values[t],
        advantage: advantages[t],
        oldLogProb: old.logProbs[t],
        logProb: update.now[i].logProbs[t],
        entropy: update.now[i].entropies[t],
        refLogProb: refLogProbs?.[t],
        taskGradient: update.derivatives.task[i][t],
        klGradient: update.derivatives.kl[i][t],
        newLogProb: after[n].logProbs[t],
      }));
      return [episode, terms];
    }),
  );
}

/** Takes the next step for real, keeps its numbers, and puts the weights back. */
export async function viewUpdate(run: Run): Promise<UpdateView> {
  const context = coming(run);
  const { env, config } = context.stage;
  const before = await context.policy.save();
  try {
    const { report, groups, selected, updates } = await trainStep(context);
    const terms = await tokenTerms(context, updates);
    const detailed = summaries(context, groups, selected).map((summary, p) => ({
      ...summary,
      episodes: groups[p].episodes.map((episode) => ({
        ...episodeView(env, episode),
        coherence: episode.coherence,
        diversity: episode.diversity,
        phi: phiOf(env.grammar, episode.turns),
        tokens: terms.get(episode),
      })),
    }));
    const metrics = { ...report.metrics, ...(await probe(context)).metrics };
    return { step: context.step, config, groups: detailed, metrics };
  } finally {
    context.policy.load(before);
  }
}
