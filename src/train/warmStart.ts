import { BLANK, type Environment, type Random } from "../../envs/contract";
import { isOver, playReply } from "../../envs/turn";
import { initialWeights, type Engine } from "../model/engine";
import { freshState, type Turn } from "../model/policy";
import { stream } from "../rl/random";
import { shapeOf } from "./shape";

const SEED = 0;
const BATCH = 256;
const PEAK_RATE = 6e-3;
const NO_COSTS = { stepCost: 0, formatPenalty: 0 };

/** The teacher's replies, without end: on states that the environment picks, or else in its own episodes. */
function* demonstrations(env: Environment, random: Random): Generator<Turn, never> {
  for (;;) {
    let state = env.teachingState?.(random) ?? env.start("train", random);
    let actionsLeft = env.horizon.actions;
    for (let turn = 0; turn < env.horizon.turns; turn++) {
      const reply = env.teach(state, random);
      yield { observation: env.observe(state), reply };
      if (env.teachingState) break;
      const played = playReply(env, state, reply, actionsLeft, NO_COSTS, random);
      if (isOver(played)) break;
      ({ state, actionsLeft } = played);
    }
  }
}

/**
 * The one-cycle schedule (Smith and Topin 2017): the rate climbs for 30% of the steps and then falls to
 * nothing, while momentum does the opposite. The curve is a cubic, since engines round cosines differently.
 */
function oneCycle(progress: number): { learningRate: number; beta1: number } {
  const rising = progress < 0.3;
  const x = rising ? progress / 0.3 : (1 - progress) / 0.7;
  const height = x * x * (3 - 2 * x);
  const floor = rising ? PEAK_RATE / 25 : 0;
  return { learningRate: floor + (PEAK_RATE - floor) * height, beta1: 0.95 - 0.1 * height };
}

/** Trains a base policy to imitate the environment's noisy teacher, as pre-training does a language model. */
export async function warmStart(
  engine: Engine,
  env: Environment,
  steps: number,
  onProgress?: (done: number, total: number) => void,
): Promise<Float32Array> {
  const shape = shapeOf(env);
  const policy = engine(shape, freshState(initialWeights(shape, stream(SEED, "initial-weights"))));
  const source = demonstrations(env, stream(SEED, "teacher"));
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
        { ...oneCycle(step / steps), criticLearningRate: 0, beta2: 0.999, weightDecay: 0, maxGradNorm: 1000 },
      );
      onProgress?.(step + 1, steps);
    }
    return (await policy.save()).weights;
  } finally {
    policy.dispose();
  }
}
