import type { EnvironmentName } from "../../../envs/registry";
import { choice, integer, listed, number, text, toggle } from "../../../envs/settingBuilders";

export const MAX_EPISODES = 4096;

export const TASK = {
  env: listed<EnvironmentName>("sokoban", {
    label: "Environment",
    help: "The task that the policy plays.",
    live: false,
  }),
  policy: listed("compact", {
    label: "Policy",
    help: "The network that reasons and acts. The compact one has about 100,000 weights and reads only the current turn. The transformer is slower, and can read its own transcript. A pretrained language model writes free text, and takes seconds a step.",
    live: false,
  }),
  outOfReach: number(0, [0, 1], {
    label: "Out of reach",
    help: "The share of training prompts that the policy cannot solve. Every try at one fails alike, so it teaches nothing. About half of RAGEN-2's groups are like that.",
    paper: 0.5,
  }),
  stepCost: number(0, [0, 1], {
    label: "Step cost",
    help: "Reward lost for each action taken. It makes even failed episodes differ a little.",
    paper: 0.1,
  }),
  formatPenalty: number(0.1, [0, 10], {
    label: "Format penalty",
    help: "Reward lost for a turn whose answer is malformed or names an unknown action. It takes loose format, or a language model whose action is not drawn, to earn it.",
    paper: 0.1,
    upstream: "format_penalty",
  }),
  "reply.earlyEnd": toggle(false, {
    label: "Reasoning may end early",
    help: "Lets the policy stop reasoning at any point, so that training can change its length.",
    live: false,
    changesBase: true,
  }),
  "reply.looseFormat": toggle(false, {
    label: "Loose format",
    help: "Lets the policy write malformed answers, so that the format penalty has something to act on.",
    live: false,
    changesBase: true,
  }),
  blind: toggle(false, {
    label: "Withhold the observation",
    help: "A control: the policy trains and is tested without seeing the problem. What it still scores needs no looking.",
    live: false,
  }),
};

export const ROLLOUT = {
  groups: integer(32, [1, MAX_EPISODES], {
    label: "Prompts a step",
    help: "How many problems are drawn for each step. Each gets a group of episodes.",
    paper: 8,
    upstream: "env_groups",
  }),
  groupSize: integer(4, [1, MAX_EPISODES], {
    label: "Episodes a prompt",
    help: "How many times each problem is played. The differences between these tries are the learning signal.",
    paper: 16,
    upstream: "group_size",
  }),
  temperature: number(1, [0.05, 10], {
    label: "Temperature",
    help: "Divides the policy's logits, in rollouts, updates and the probe alike. Above 1 its replies vary more. Validation keeps its own temperature of 0.5.",
    paper: 1,
    live: false,
  }),
};

export const REWARD = {
  "reward.functions": text("", 2000, {
    label: "Reward functions",
    help: "The names of the functions that --reward has loaded. Their sum takes the place of a data file's grader, or is added to an environment's reward.",
    upstream: "reward_funcs",
  }),
  "reward.weights": {
    ...text("", 2000, {
      label: "Weights of the reward functions",
      help: "A number for each reward function, as in 1,0.5, or 1/0.5 within a grid or an arm. If it is empty, each has the weight 1.",
      upstream: "reward_weights",
    }),
    varies: true,
  },
  "reward.taskWeight": number(1, [0, 100], {
    label: "Task weight",
    help: "Multiplies the task's reward before coherence and diversity are added to it.",
  }),
  "reward.normalization": choice(["identity", "mean", "mean-std", "asym-clip"], {
    label: "Reward normalisation",
    help: "Leaves scores as they are, centres them, standardises them, or standardises and clamps them to [−1, 3]. The filter sees the result.",
    upstream: "reward_normalization.method",
  }),
  "reward.grouping": choice(["state", "inductive", "batch"], {
    label: "Normalise within",
    help: "Whose scores are normalised together: one prompt's, one environment's, or the whole batch's. A run has one environment, so the last two agree.",
    upstream: "reward_normalization.grouping",
  }),
  "reward.perTurn": toggle(false, {
    label: "Reward each turn",
    help: "Puts each turn's reward on that turn's last token, not all of it on the episode's last. As in RAGEN, the format penalty is then left out.",
    upstream: "use_turn_scores",
  }),
};
