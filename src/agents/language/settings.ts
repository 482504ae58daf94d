import { choice, integer, number, text } from "../../../envs/settingBuilders";
import type { Setup } from "../contract";

export const DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

const FIXED = { live: false } as const;

export const LANGUAGE_MODEL = {
  "lm.model": text(DEFAULT_MODEL, 1000, {
    label: "Model",
    help: "A name on Hugging Face, or a folder. It must be a Llama, Qwen2 or Qwen3 model in safetensors, with a chat template.",
  }),
  "lm.adapter": text("", 1000, {
    label: "Adapter to start from",
    help: "The folder of a LoRA adapter from PEFT or from --adapter-out. It brings its own blocks and rank, and takes the place of a warm start.",
  }),
  "lm.trainedBlocks": integer(6, [1, 256], {
    label: "Trained blocks",
    help: "How many of the model's top blocks get a LoRA adapter, on all their matrices. An update takes longer with each.",
    ...FIXED,
  }),
  "lm.rank": integer(8, [1, 256], {
    label: "LoRA rank",
    help: "The rank of each adapter. Its alpha is twice the rank.",
    ...FIXED,
  }),
  "lm.warmStartSteps": integer(0, [0, 10_000], {
    label: "Warm-start steps",
    help: "Supervised steps before RL, each on 16 replies of the environment's teacher or 16 worked solutions. They are the same for every seed, so their result is kept and used again.",
    ...FIXED,
  }),
  "lm.warmStartRate": number(0.003, [1e-6, 1], {
    label: "Warm-start learning rate",
    help: "Adam's rate at the start of the warm start. It then falls to nothing.",
    ...FIXED,
  }),
  "lm.maxTokens": integer(20, [1, 4096], {
    label: "Longest reasoning",
    help: "The reasoning ends with its line, and a free reply with its message. Either is cut off after this many tokens.",
    ...FIXED,
  }),
  "lm.cutOffPenalty": number(0, [0, 10], {
    label: "Cut-off penalty",
    help: "Reward lost for a turn whose reasoning, or free reply, is cut off.",
    ...FIXED,
  }),
  "lm.minWords": integer(0, [0, 1000], {
    label: "Fewest words of reasoning",
    help: "Above 0, a reply is well formed only if its reasoning is a finished line of at least this many words. One that is shorter or cut off gets no answer, and pays the format penalty.",
    ...FIXED,
  }),
  "lm.action": choice(["drawn", "written", "named-first", "number", "free"], {
    label: "The action is",
    help: "Drawn from the legal ones, where the task lists them; or written freely, with the format penalty for a bad answer; or the legal one that the reasoning names first, so that the reward needs the reasoning; or a number, written after an “Answer:” that is put there for the model, and taken as far as it gets; or a free reply: the model's whole message, after any reasoning in <think> tags, with no label put there.",
    ...FIXED,
  }),
  "lm.maxAnswerTokens": integer(12, [3, 1024], {
    label: "Longest answer",
    help: "The most tokens in a written answer, with the word “Answer:” where the model writes that.",
    ...FIXED,
  }),
  "lm.instruction": text("", 4000, {
    label: "Instruction",
    help: "The system message. If it is empty, the environment's own is used. With free replies, the word “none” gives none.",
  }),
  "lm.examples": text("", 8000, {
    label: "Examples",
    help: "Worked examples, each a problem, a line that begins “Think:” and a line that begins “Answer:”. If it is empty, the environment's own are used, and the word “none” gives none.",
  }),
};

export type LanguageSetup = Setup<typeof LANGUAGE_MODEL>;

/** An adapter to start from has had its training, perhaps under these very settings. */
export function isWarmStarted(config: LanguageSetup["config"]): boolean {
  return config["lm.warmStartSteps"] > 0 && !config["lm.adapter"];
}

export function repliesFreely(config: Pick<LanguageSetup["config"], "lm.action">): boolean {
  return config["lm.action"] === "free";
}
