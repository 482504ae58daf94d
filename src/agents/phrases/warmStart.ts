import { BLANK, type Environment, type Random } from "../../../envs/contract";
import { isOver, playReply } from "../../../envs/play/turn";
import { freshState, type PastSample, type PolicyShape, type Sample } from "../../model/policy";
import { stream } from "../../rl/random";
import type { Networks } from "../contract";

const SEED = 0;
const BATCH = 256;
const PEAK_RATE = 6e-3;
export const NO_COSTS = { stepCost: 0, formatPenalty: 0 };

/**
 * The teacher's replies, without end: on states that the environment picks, or else in its own episodes. For a
 * policy that `remembers`, the teacher plays on from a picked state, so that there are transcripts to read.
 */
function* demonstrations(env: Environment, remembers: boolean, random: Random): Generator<Sample, never> {
  for (;;) {
    let state = env.teachingState?.(random) ?? env.start("train", random);
    let actionsLeft = env.horizon.actions;
    let earlier: readonly PastSample[] = [];
    for (let turn = 0; turn < env.horizon.turns; turn++) {
      const reply = env.teach(state, random);
      const observation = env.observe(state);
      yield { observation, earlier, reply };
      if (env.teachingState && !remembers) break;
      const played = playReply(env, state, reply, actionsLeft, NO_COSTS, random);
      if (isOver(played)) break;
      earlier = [...earlier, { observation, reply, reward: played.reward }];
      ({ state, actionsLeft } = played);
    }
  }
}

/**
 * The one-cycle schedule (Smith and Topin 2017): the rate climbs for 30% of the steps and then falls to
 * nothing, while momentum does the opposite. The curve is a cubic, since engines round cosines differently.
 */
function oneCycle(progress: number, peak: number): { learningRate: number; beta1: number } {
  const rising = progress < 0.3;
  const x = rising ? progress / 0.3 : (1 - progress) / 0.7;
  const height = x * x * (3 - 2 * x);
  const floor = rising ? peak / 25 : 0;
  return { learningRate: floor + (peak - floor) * height, beta1: 0.95 - 0.1 * height };
}

/** Trains a base policy to imitate the environment's noisy teacher, as pre-training does a language model. */
export async function warmStart(
  networks: Networks,
  env: Environment,
  shape: PolicyShape,
  steps: number,
  onProgress?: (done: number, total: number) => void,
): Promise<Float32Array> {
  const weights = networks.initialWeights(shape, stream(SEED, "initial-weights"));
  const policy = networks.create(shape, freshState(weights));
  const source = demonstrations(env, (shape.transformer?.turns ?? 1) > 1, stream(SEED, "teacher"));
  // Adam moves every weight alike, so a wider layer's output moves further unless the rate falls with it.
  const peak = PEAK_RATE * Math.min(1, 64 / (shape.transformer?.width ?? 64));
  try {
    for (let step = 0; step < steps; step++) {
      const batch = Array.from({ length: BATCH }, () => source.next().value);
      const tokens = batch.reduce(
        (sum, { reply }) => sum + reply.filter((token) => token !== BLANK).length,
        0,
      );
      const byLogProb = env.grammar.map(() => -1 / tokens);
      await policy.update(
        batch.map((turn) => ({ ...turn, byLogProb })),
        {
          ...oneCycle(step / steps, peak),
          criticLearningRate: 0,
          beta2: 0.999,
          weightDecay: 0,
          maxGradNorm: 1000,
        },
      );
      onProgress?.(step + 1, steps);
    }
    return (await policy.save()).weights;
  } finally {
    policy.dispose();
  }
}
