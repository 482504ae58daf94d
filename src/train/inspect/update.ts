/** The run's next update, for the page. Nothing here changes the run. */
import type { MechanismView, TokenTerm, UpdateView, WhyView } from "../../schema/messages/views";
import { forecast } from "../measure/batch";
import { gradientBuckets, gradientSizes } from "../measure/gradients";
import { probe } from "../measure/probe";
import { groupSummaries } from "../run/record";
import type { Run } from "../run/run";
import type { StepContext } from "../step/context";
import { credit, rescore } from "../step/credit";
import type { Episode } from "../step/episode";
import { gather, trainStep } from "../step/step";
import type { Update } from "../step/update";
import { episodeView } from "./replies";

const coming = (run: Run): StepContext => run.contextAt(Math.max(run.step, 0) + 1);

/** The groups of the next update, and the parts of its gradient. */
export async function viewWhy(run: Run): Promise<WhyView> {
  const context = coming(run);
  const batch = await gather(context);
  const { samples } = await credit(context, batch.selected.kept);
  const gradient = await gradientSizes(context, samples);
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
  { agent }: StepContext,
  updates: readonly Update[],
): Promise<Map<Episode, TokenTerm[]>> {
  const lastUse = new Map(
    updates.flatMap((update) => update.samples.map(({ episode }, i) => [episode, { update, i }] as const)),
  );
  const after = await rescore(agent, [...lastUse.keys()]);
  return new Map(
    [...lastUse].map(([episode, { update, i }], n) => {
      const { old, rewards, advantages, refLogProbs } = update.samples[i];
      const where = episode.turns.flatMap(({ logProbs }, turn) =>
        logProbs.map((_, index) => ({ turn, index })),
      );
      const terms = where.map((place, t) => ({
        ...place,
        reward: rewards[t],
        value: old.values[t],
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
    const { report, batch, updates } = await trainStep(context);
    const terms = await tokenTerms(context, updates);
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
