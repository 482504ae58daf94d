export interface Entry {
  readonly name: string;
  /** In plain words. */
  readonly meaning: string;
  /** The formula, or the name in the papers. */
  readonly detail?: string;
}

const entry = (name: string, meaning: string, detail?: string): Entry => ({ name, meaning, detail });

const TRAINING = {
  policy: entry(
    "Policy",
    "The network being trained. It looks at a problem, writes some reasoning one token at a time, and then answers.",
    "π",
  ),
  basePolicy: entry(
    "Base policy",
    "The policy at step 0. It has imitated a sloppy teacher, as a language model has been pre-trained, but has never seen a reward.",
    "π_ref",
  ),
  token: entry(
    "Token",
    "One choice that the policy makes while writing. For a small policy it is a whole phrase or one action, and for a language model a piece of a word.",
  ),
  episode: entry(
    "Episode",
    "One try at one problem, from the first turn to the last.",
    "Also: trajectory, rollout",
  ),
  group: entry(
    "Group",
    "Several episodes of the same problem. The differences between their rewards are what the policy learns from.",
    "P groups of G episodes a step",
  ),
  step: entry(
    "Step",
    "One round of training: play a batch of groups, score them, and update the weights.",
    "Also: iteration",
  ),
  advantage: entry(
    "Advantage",
    "How much better an episode did than was to be expected. Tokens with a positive advantage become likelier, and those with a negative one rarer.",
    "A",
  ),
  grpo: entry(
    "GRPO",
    "Takes an episode's advantage from its own group: reward less the group's mean, divided by the group's spread.",
    "A = (R − μ) / σ",
  ),
  drGrpo: entry(
    "Dr. GRPO",
    "GRPO without the division by the spread, so a small difference in reward stays a small push.",
    "A = R − μ",
  ),
  ppo: entry(
    "PPO",
    "Takes advantages from a critic, a second output that guesses the reward to come, and clips each token's push so that one batch cannot move the policy far.",
  ),
  regulariser: entry(
    "Regulariser",
    "A part of the loss that ignores the reward: the entropy bonus or the KL penalty. It pushes equally hard on every prompt.",
  ),
  entropyBonus: entry(
    "Entropy bonus",
    "A small reward for being unpredictable, meant to keep the policy exploring.",
  ),
  formatPenalty: entry(
    "Format penalty",
    "A small loss of reward for a reply that is badly formed, such as one that is cut off before its answer.",
  ),
  kl: entry(
    "KL penalty",
    "A pull back towards the base policy. The k1 estimator, used as a loss, averages to no pull at all; k3 does anchor.",
    "KL(π ‖ π_ref)",
  ),
  outOfReach: entry(
    "Out of reach",
    "A problem that the policy cannot solve, such as a board that needs more moves than it has. Every try fails alike.",
  ),
  arm: entry(
    "Arm",
    "One line of a comparison. Arms share their past up to a fork, and then differ only in the settings being compared.",
  ),
  seed: entry(
    "Seed",
    "The number that all of a run's luck comes from. The same seed gives the same run; another shows how much was chance.",
  ),
};

const MEASURES = {
  entropy: entry(
    "Entropy",
    "How varied the reasoning is for one problem. It cannot tell variety that follows the problem from variety that ignores it.",
    "H(Z | X), in nats a token",
  ),
  mi: entry(
    "Mutual information",
    "How much the reasoning tells you about which problem it was written for. At zero, the words would fit any problem equally well.",
    "MI, I(X; Z) = H(Z) − H(Z | X), in nats",
  ),
  nat: entry(
    "Nat",
    "A unit of information. Each 0.69 nats is one bit, and halves the number of problems that a reasoning could belong to.",
  ),
  retrieval: entry(
    "Retrieval accuracy",
    "How often a reasoning is likelier under its own problem than under any other: the matching game, played by the policy.",
  ),
  grounded: entry(
    "True claim",
    "A phrase that says something about this problem and is right. The environment checks each one. In a language model's free text, it checks those that it can find.",
    "Their share: groundedness",
  ),
  generic: entry(
    "Generic phrase",
    "A phrase that sounds like reasoning and would fit any problem. A reply made of them is a template.",
  ),
  fluency: entry(
    "Fluency",
    "How likely a language model's reasoning is under the model of step 0, with the problem hidden. A template stays likely, and word salad does not.",
    "The mean log-probability of a token",
  ),
  success: entry(
    "Success",
    "The share of held-out problems within reach that the policy solves. It never trains on those.",
  ),
  rewardVariance: entry(
    "Reward variance",
    "How much the rewards of one group differ. Without any, no episode is better than another, and the task has nothing to teach on that prompt.",
    "RV",
  ),
  snr: entry(
    "Signal-to-noise ratio",
    "The part of a prompt's gradient that points to better answers, against sampling noise and the regulariser. RAGEN-2 argues that it falls with reward variance.",
    "SNR",
  ),
  phi: entry(
    "Confidence Φ",
    "How sure the policy is of its next token, from 0 when all are equally likely to 1 when only one is possible.",
    "Φ = 1 − H / log V",
  ),
  as: entry("Action selection", "Whether the agent asks questions that could tell it something new.", "AS"),
  bt: entry("Belief tracking", "Whether the agent's belief takes in the replies that it gets.", "BT"),
};

const FAILURES = {
  templateCollapse: entry(
    "Template collapse",
    "The reasoning stays fluent and varied but stops depending on the problem. Entropy misses it, and mutual information sees it.",
    "RAGEN-2, arXiv:2604.06268",
  ),
  filter: entry(
    "Filter",
    "Learns only from the groups whose rewards vary most, and drops the rest after they have been played. Top-p keeps groups until they hold a share p of all the spread.",
    "SNR-aware filtering",
  ),
  echoTrap: entry(
    "Echo trap",
    "Training narrows to a few phrasings that were once rewarded, until the episodes of a group are copies of each other.",
    "RAGEN, arXiv:2504.20073",
  ),
  selfLocking: entry(
    "Self-locking",
    "An agent that ignores replies gains nothing from good questions, and one that asks bad questions has nothing to listen to. Each weakness keeps the other from being trained.",
    "arXiv:2603.12109",
  ),
  arew: entry(
    "AReW",
    "Judges each query and each belief update as helpful or not, and moves credit from an episode's bad steps to its good ones. The reward itself is unchanged.",
    "Advantage reweighting",
  ),
  coherence: entry(
    "Coherence reward",
    "Pays a reply for being confident and steady from token to token, whether or not it is right.",
    "CARL, Desai et al. 2026",
  ),
  coherenceTrap: entry(
    "Coherence trap",
    "Paid for confidence, the policy becomes certain of one wrong answer. Its groups are then identical, so no gradient is left to free it.",
    "CARL, Desai et al. 2026",
  ),
  diversity: entry(
    "Diversity reward",
    "Pays each episode for differing from the rest of its group. One number shared by the whole group would cancel out of every advantage.",
  ),
};

const RAGEN = {
  starpo: entry(
    "StarPO",
    "RAGEN's way of training on a whole multi-turn episode, reasoning and actions alike. Every step here is a StarPO step: see one in Slow motion. The Algorithm picker's StarPO sets the paper's own clip and KL term.",
    "State-Thinking-Actions-Reward Policy Optimization, once called reason-interaction chain optimisation (RICO)",
  ),
  starpoS: entry(
    "StarPO-S",
    "StarPO made steadier: no KL term, a higher upper clip, and only the quarter of groups whose rewards vary most. It is in the Algorithm picker.",
  ),
  environmentManager: entry(
    "Environment Manager",
    "RAGEN's part that resets many environments and steps them. Here: the environment's rules, and the turn that runs an answer's actions and charges the format penalty.",
    "envs/play/turn.ts",
  ),
  contextManager: entry(
    "Context Manager",
    "RAGEN's part that turns history into a prompt and parses the reply. Here: the observation's fields, the reply grammar, and the parser that reads what you type in Try it.",
    "envs/play/reply.ts",
  ),
  agentProxy: entry(
    "Agent Proxy",
    "RAGEN's part that passes turns between model and environments until the episodes end. Here: the rollout, the first stage of each step.",
    "src/train/step/rollout.ts",
  ),
};

export const SECTIONS: readonly { title: string; entries: readonly Entry[] }[] = [
  { title: "Failures and remedies", entries: Object.values(FAILURES) },
  { title: "What is measured", entries: Object.values(MEASURES) },
  { title: "Training", entries: Object.values(TRAINING) },
  { title: "RAGEN's terms, and ours", entries: Object.values(RAGEN) },
];

const ALL = { ...TRAINING, ...MEASURES, ...FAILURES, ...RAGEN };

export type TermId = keyof typeof ALL;
export const GLOSSARY: Readonly<Record<TermId, Entry>> = ALL;

export function isTermId(id: string): id is TermId {
  return Object.hasOwn(GLOSSARY, id);
}

/** Splits text in which a term is written `[its words](id)`. A term keeps the punctuation `mark` after it. */
export function splitTerms(text: string): { words: string; id?: string; mark: string }[] {
  return text.split(/(\[[^\]]+\]\(\w+\)[.,:;?]?)/).map((piece) => {
    const [, words = piece, id, mark = ""] = /^\[(.+)\]\((\w+)\)(.?)$/.exec(piece) ?? [];
    return { words, id, mark };
  });
}

export function withoutTerms(text: string): string {
  return splitTerms(text)
    .map(({ words, mark }) => words + mark)
    .join("");
}
