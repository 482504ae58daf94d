/** What a sample of groups would teach under a run's settings. */
import { extent, sum } from "simple-statistics";
import { SMALL } from "../../analysis/rollouts/ties";
import { configure, type Overrides } from "../../config";
import { methodsInUse } from "../../config/methods";
import { allTied } from "../../rl/stats";
import { aside, type StepContext } from "../../train/step/context";
import { credit } from "../../train/step/credit";
import type { Episode } from "../../train/step/episode";
import type { ScoredEpisode, ScoredGroup } from "../../train/step/scoring";
import { select } from "../../train/step/selection";

/** The groups of each step. */
export type Batches = readonly (readonly ScoredGroup[])[];

/** A cost of actions teaches little, but it does not bear on what the reasoning says, so it is told from a penalty. */
export type GroupKind = "signal" | "penaltyOnly" | "actionsOnly" | "tied";

const actionCount = ({ turns }: Episode): number => sum(turns.map(({ played }) => played.moves.length));

function spanOf(values: number[]): number {
  const [low, high] = extent(values);
  return high - low;
}

/** What the task paid, before the cost of its steps and any penalty. */
export function taskReward({ config }: StepContext, episode: Episode): number {
  return episode.reward + config.stepCost * actionCount(episode);
}

/** A penalty may also hide inside a reward function. As in a diagnosis, it is then known by being small. */
export function groupKinds(context: StepContext, batches: Batches): Map<ScoredGroup, GroupKind> {
  const earned = (episode: ScoredEpisode): number =>
    taskReward(context, episode) + sum(episode.terms.map(({ weight, value }) => weight * value));
  const earnings = ({ episodes }: ScoredGroup): number[] => episodes.map(earned);
  const scale = Math.max(1, spanOf(batches.flat().flatMap(earnings)));
  function kindOf(group: ScoredGroup): GroupKind {
    if (allTied(group.scores)) return "tied";
    const alike = (of: (episode: Episode) => number): boolean => allTied(group.episodes.map(of));
    if (!alike(({ solved }) => Number(solved)) || spanOf(earnings(group)) > SMALL * scale) return "signal";
    const actsOnce = context.task.horizon.actions === 1;
    return actsOnce || alike(actionCount) || !alike(({ penalty }) => penalty) ? "penaltyOnly" : "actionsOnly";
  }
  return new Map(batches.flat().map((group) => [group, kindOf(group)]));
}

/**
 * The share of the update that comes from groups that differ only by a penalty, by Σ|advantage| over their tokens.
 * It takes the run's own filter and advantages, with `changes` on top. It is 0 where nothing pushes at all.
 */
export async function penaltyPush(
  run: StepContext,
  batches: Batches,
  changes: Overrides = {},
): Promise<number> {
  // The base policy is its own reference, so a KL term would only cost time.
  const config = configure(run.config, { ...changes, klCoef: 0 });
  const context = { ...aside(run), config, methods: methodsInUse(config) };
  const penalised = new Set<Episode>(
    [...groupKinds(run, batches)].flatMap(([{ episodes }, kind]) => (kind === "penaltyOnly" ? episodes : [])),
  );
  let [part, whole] = [0, 0];
  for (const groups of batches) {
    const { samples } = await credit(context, select(context, groups).kept);
    for (const { episode, advantages } of samples) {
      const push = sum(advantages.map(Math.abs));
      whole += push;
      if (penalised.has(episode)) part += push;
    }
  }
  return whole > 0 ? part / whole : 0;
}
