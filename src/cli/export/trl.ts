/** A run as a script for TRL's GRPOTrainer. */
import type { Split } from "../../../envs/contract";
import type { Config } from "../../config";
import { PLAIN_TEMPLATE } from "../../hub/template";
import { TARGET_MODULES } from "../../hub/peft";
import { filled, rowsOf, type Plan, type Target } from "./plan";
import TRAIN from "./train.py?raw";

const LOSS_TYPES: Partial<Record<Config["aggregation"], string>> = {
  "token-mean": "dapo",
  "seq-mean-token-mean": "grpo",
  "seq-mean-token-sum-norm-per-seq": "dr_grpo",
};
const MOST_AT_ONCE = 8;

const episodesOf = (config: Config): number => config.groups * Math.max(2, config.groupSize);

/** TRL's minibatches are all of one size. */
function minibatchOf(config: Config): number {
  return episodesOf(config) % config.minibatchSize === 0 ? config.minibatchSize : episodesOf(config);
}

/** A step of TRL's is one update, where ours is all the updates on one rollout. */
function batching({ config, steps }: Plan): object {
  const minibatch = minibatchOf(config);
  const updates = episodesOf(config) / minibatch;
  let atOnce = MOST_AT_ONCE;
  while (minibatch % atOnce !== 0) atOnce--;
  return {
    max_steps: steps * updates * config.epochs,
    num_generations: Math.max(2, config.groupSize),
    per_device_train_batch_size: atOnce,
    gradient_accumulation_steps: minibatch / atOnce,
    ...(updates > 1 && { steps_per_generation: episodesOf(config) / atOnce }),
    num_iterations: config.epochs,
  };
}

function loss({ loss, aggregation, clipLow, clipHigh }: Config): object {
  const clip = { epsilon: clipLow, epsilon_high: clipHigh };
  if (loss === "cispo") return { loss_type: "cispo", epsilon_high: 1 + clipHigh };
  if (loss === "gspo") return { loss_type: "grpo", importance_sampling_level: "sequence", ...clip };
  return { loss_type: LOSS_TYPES[aggregation] ?? "dapo", ...clip };
}

function settingsOf(plan: Plan): object {
  const { config, shape } = plan;
  return {
    model_name_or_path: plan.model,
    adapter: plan.adapter,
    use_peft: true,
    lora_r: shape.rank,
    lora_alpha: shape.rank * shape.scale,
    lora_dropout: 0,
    lora_target_modules: TARGET_MODULES,
    trained_blocks: shape.trainedBlocks,
    ...batching(plan),
    max_completion_length: config["lm.maxTokens"],
    temperature: config.temperature,
    scale_rewards: ["dr-grpo", "rloo"].includes(config.advantage) ? "none" : "group",
    ...loss(config),
    entropy_coef: config.entropyCoef,
    beta: config.klCoef,
    ...(config.klCoef > 0 && { use_bias_correction_kl: false }),
    learning_rate: config.learningRate,
    lr_scheduler_type: "constant",
    adam_beta1: config["adam.beta1"],
    adam_beta2: config["adam.beta2"],
    weight_decay: config["adam.weightDecay"],
    max_grad_norm: config.maxGradNorm,
    seed: plan.seed,
    logging_steps: 1,
  };
}

export const trl: Target = {
  command: ["python", "train.py"],
  carried: [
    ...["groups", "epochs", "temperature", "clipHigh", "entropyCoef", "klCoef", "learningRate"],
    ...["adam.beta1", "adam.beta2", "adam.weightDecay", "maxGradNorm"],
  ] as Target["carried"],
  unmet: ({ config }) => ({
    "filter.enabled":
      config["filter.enabled"] &&
      "TRL has no filter, and learns from every group. Against groups that differ only by a penalty, add --scale_rewards none",
    groupSize: config.groupSize < 2 && "TRL needs two replies to a prompt",
    minibatchSize:
      minibatchOf(config) > config.minibatchSize &&
      config.minibatchSize > 0 &&
      "it does not divide the batch, which is one update",
    advantage:
      config.advantage === "rloo"
        ? "Dr. GRPO's stands in, which differs by a constant factor"
        : !["grpo", "dr-grpo"].includes(config.advantage) && "GRPO's stands in",
    loss: !["ppo", "gspo", "cispo"].includes(config.loss) && "PPO's stands in",
    aggregation:
      config.loss !== "gspo" &&
      (config.loss === "cispo" ? config.aggregation !== "token-mean" : !LOSS_TYPES[config.aggregation]) &&
      "the mean over tokens stands in",
    clipLow: config.loss === "cispo" && config.clipLow < 1 && "TRL's CISPO has no floor",
    dualClip: "TRL has no dual clip",
    klType: config.klType !== "k3" && "TRL's estimator is k3",
    klIn: config.klIn !== "loss" && "TRL puts the KL term in the loss",
  }),
  async files(plan, notCarriedOver) {
    const lines = (split: Split): Uint8Array =>
      Buffer.concat(rowsOf(plan, split).map((row) => Buffer.from(`${JSON.stringify(row)}\n`)));
    return {
      "train.py": filled(TRAIN, {
        NOT_CARRIED_OVER: notCarriedOver,
        SETTINGS: settingsOf(plan),
        REVISION: plan.revision,
        PLAIN_TEMPLATE,
      }),
      "train.jsonl": lines("train"),
      "test.jsonl": lines("heldOut"),
    };
  },
};
