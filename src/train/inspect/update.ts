/** The run's next update, for the page. Nothing here changes the run. */
import type { MechanismView, TokenTerm, UpdateView, WhyView } from "../../messages/views";
import { forecast } from "../measure/batch";
import { gradientBuckets, gradientSizes } from "../measure/gradients";
import { probe } from "../measure/probe";
import { groupSummaries } from "../run/record";
import type { Run } from "../run/run";
import type { StepContext } from "../step/context";
import { credit, rescore } from "../step/credit";
import type { Episode } from "../step/episode";
import { atGrpoScale } from "../step/scale";
import { shaped } from "../step/shaping";
import { gather, trainStep, type StepResult } from "../step/step";
import { episodeView } from "./replies";

const coming = (run: Run): StepContext => run.contextAt(Math.max(run.step, 0) + 1);

/** The groups of the next update, and the parts of its gradient. */
export async function viewWhy(run: Run): Promise<WhyView> {
  const context = coming(run);
  const batch = await gather(context);
  const { samples } = await credit(context, batch.selected.kept);
  const gradient = await gradientSizes(context, atGrpoScale(context, batch.groups, samples));
  return { step: context.step, groups: groupSummaries(context, batch), gradient };
}

/** The next update's gradient, by reward-variance bucket. */
export async function viewMechanism(run: Run): Promise<MechanismView> {
  const context = coming(run);
  const batch = await gather(context);
  return {
    step: context.step,
    groups: groupSummaries(context, batch),
    buckets: await gradientBuckets(context, batch.groups),
    forecast: forecast(batch.groups),
  };
}

/** Each episode's token terms, from the last update that used it. */
async function tokenTerms(
  context: StepContext,
  { batch, updates }: StepResult,
): Promise<Map<Episode, TokenTerm[]>> {
  const lastUse = new Map(
    updates.flatMap((update) => update.samples.map(({ episode }, i) => [episode, { update, i }] as const)),
  );
  const { kept } = batch.selected;
  const uses = kept.flatMap(({ episodes }) => episodes.map((episode) => lastUse.get(episode)!));
  const samples = uses.map(({ update, i }) => update.samples[i]);
  const after = await rescore(
    context.agent,
    samples.map(({ episode }) => episode),
  );
  // Reweighting is linear, so what it makes of 0 and of 1 gives its bonus and its factor.
  const allRewards = samples.map(({ rewards }) => rewards);
  const [ofZero, ofOne] = [0, 1].map((value) =>
    shaped(
      context,
      kept,
      allRewards,
      allRewards.map((row) => row.map(() => value)),
    ),
  );
  const { grpo = 0, own = 0 } = context.memory.pushes ?? {};
  const scale = context.config.matchScale && grpo > 0 && own > 0 ? grpo / own : 1;
  return new Map(
    uses.map(({ update, i }, n) => {
      const { episode, old, rewards, estimates, advantages, refLogProbs } = samples[n];
      const where = episode.turns.flatMap(({ logProbs }, turn) =>
        logProbs.map((_, index) => ({ turn, index })),
      );
      const terms = where.map((place, t) => ({
        ...place,
        reward: rewards[t],
        value: old.values[t],
        estimate: estimates[t],
        factor: scale * (ofOne[n][t] - ofZero[n][t]),
        bonus: scale * ofZero[n][t],
        advantage: advantages[t],
        oldLogProb: old.logProbs[t],
        logProb: update.now[i].logProbs[t],
        entropy: update.now[i].entropies[t],
        refLogProb: refLogProbs?.[t],
        taskLoss: update.taskTerms[i][t],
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
  const { step, config, agent } = context;
  const before = await agent.save();
  try {
    const result = await trainStep(context);
    const { report, batch } = result;
    const terms = await tokenTerms(context, result);
    const groups = groupSummaries(context, batch).map((summary, p) => ({
      ...summary,
      episodes: batch.groups[p].episodes.map((episode) => ({
        ...episodeView(context, episode),
        terms: episode.terms,
        tokens: terms.get(episode),
      })),
    }));
    return { step, config, groups, metrics: { ...report.metrics, ...(await probe(context)).metrics } };
  } finally {
    agent.load(before);
  }
}
