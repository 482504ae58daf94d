import { groupAdvantages } from "../../src/rl/advantages";

const times = (name, factor) => ({
  name,
  estimate: ({ scores }) => groupAdvantages(scores, "grpo").map((advantage) => factor * advantage),
});

/** GRPO with nothing changed but the size of its advantages. */
export default [times("louder", 10), times("quieter", 0.1)];
