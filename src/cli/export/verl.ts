/** A run as Parquet files, and as overrides of verl's `ppo_trainer.yaml`. */
import type { ParquetWriteOptions } from "hyparquet-writer";
import { range } from "../../../envs/chance";
import type { Split } from "../../../envs/contract";
import type { Config } from "../../config";
import { usesCritic } from "../../config/algorithms";
import { datasetOf } from "../../config/environment";
import { MAX_STEPS } from "../../config/run";
import { TARGET_MODULES } from "../../hub/peft";
import { rowsOf, type Plan, type Target } from "./plan";

const ADVANTAGES: Readonly<Record<string, string>> = {
  grpo: "grpo",
  "dr-grpo": "grpo",
  rloo: "rloo",
  gae: "gae",
  "reinforce++": "reinforce_plus_plus",
  "reinforce++-baseline": "reinforce_plus_plus_baseline",
  passk: "grpo_passk",
};
const LOSSES: Readonly<Record<string, string>> = {
  ppo: "vanilla",
  gspo: "gspo",
  cispo: "cispo",
  "clip-cov": "clip_cov",
  "kl-cov": "kl_cov",
};

/** As Hydra reads it literally: quoted, with nothing left to interpolate. */
function quoted(text: string): string {
  const escaped = text.replace(/(\\*)\$\{/g, "$1$1\\${").replace(/(\\*)"/g, '$1$1\\"');
  return `"${escaped.replace(/\\+$/, "$&$&")}"`;
}

const here = (name: string): string => `\${oc.env:PWD}/${name}`;
const within = (prefix: string, values: object): object =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [`${prefix}.${key}`, value]));

/** verl makes no batch of fewer prompts than a step takes. */
const groupsOf = (config: Config): number => Math.min(config.groups, datasetOf(config)!.splits.train.length);

/** In prompts. A minibatch must hold whole groups, and divide the batch. */
function minibatchOf(config: Config): number | undefined {
  const prompts = config.minibatchSize / config.groupSize || groupsOf(config);
  return Number.isInteger(prompts) && groupsOf(config) % prompts === 0 ? prompts : undefined;
}

function modelOf({ model, adapter, shape, layers }: Plan): object {
  const frozen = range(layers - shape.trainedBlocks);
  return {
    path: quoted(model),
    lora_rank: shape.rank,
    lora_alpha: shape.rank * shape.scale,
    target_modules: `[${TARGET_MODULES}]`,
    ...(frozen.length > 0 && { exclude_modules: quoted(`.*layers[.](${frozen.join("|")})[.].*`) }),
    ...(adapter && { lora_adapter_path: quoted(adapter) }),
  };
}

function actorOf(config: Config): object {
  return {
    ppo_mini_batch_size: minibatchOf(config) ?? groupsOf(config),
    ppo_epochs: config.epochs,
    use_dynamic_bsz: true,
    "policy_loss.loss_mode": LOSSES[config.loss] ?? LOSSES.ppo,
    loss_agg_mode:
      config.loss === "gspo" ? "seq-mean-token-mean" : config.aggregation.replace("-per-seq", ""),
    clip_ratio_low: config.clipLow,
    clip_ratio_high: config.clipHigh,
    clip_ratio_c: config.dualClip,
    entropy_coeff: config.entropyCoef,
    ...(config.klCoef > 0 &&
      config.klIn === "loss" && {
        use_kl_loss: true,
        kl_loss_coef: config.klCoef,
        kl_loss_type: config.klType,
      }),
    "optim.lr": config.learningRate,
    "optim.betas": `[${[config["adam.beta1"], config["adam.beta2"]].map((beta) => beta || "0.0")}]`,
    "optim.weight_decay": config["adam.weightDecay"],
    "optim.clip_grad": config.maxGradNorm,
  };
}

function algorithmOf(config: Config): object {
  return {
    adv_estimator: ADVANTAGES[config.advantage] ?? ADVANTAGES.grpo,
    norm_adv_by_std_in_grpo: config.advantage !== "dr-grpo",
    gamma: config.gamma,
    lam: config.lambda,
    ...(config.klCoef > 0 &&
      config.klIn === "reward" && {
        use_kl_in_reward: true,
        "kl_ctrl.kl_coef": config.klCoef,
        kl_penalty: config.klType,
      }),
    ...(config["filter.enabled"] && { "filter_groups.enable": true }),
  };
}

function overridesOf(plan: Plan): object {
  const { config, seed, steps } = plan;
  return {
    ...within("data", {
      train_files: here("train.parquet"),
      val_files: here("test.parquet"),
      train_batch_size: groupsOf(config),
      // A prompt of fewer letters may have more tokens.
      max_prompt_length: 2 * plan.longestPrompt,
      max_response_length: config["lm.maxTokens"],
      seed,
    }),
    "reward.custom_reward_function.path": here("reward.py"),
    "reward.custom_reward_function.name": "compute_score",
    ...within("algorithm", algorithmOf(config)),
    ...within("actor_rollout_ref.model", modelOf(plan)),
    ...within("actor_rollout_ref.actor", actorOf(config)),
    ...within("actor_rollout_ref.rollout", {
      name: "vllm",
      load_format: "safetensors",
      tensor_model_parallel_size: 1,
      n: config.groupSize,
      temperature: config.temperature,
    }),
    ...(config.advantage === "gae" && {
      "critic.model.path": quoted(plan.model),
      "critic.cliprange_value": config.valueClip,
    }),
    ...within("trainer", {
      n_gpus_per_node: 1,
      total_training_steps: steps,
      total_epochs: MAX_STEPS,
      test_freq: config["metrics.validateEvery"] || -1,
      save_freq: steps,
      logger: "[console]",
      project_name: "collapse-lab",
      experiment_name: "exported",
    }),
  };
}

function script(plan: Plan, notCarriedOver: readonly string[]): string {
  const word = (text: string): string =>
    /^[\w.=/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
  return [
    "#!/usr/bin/env bash",
    "# Trains with verl as a run of Collapse Lab did. Further overrides may follow, as in:",
    "#   bash train.sh trainer.n_gpus_per_node=8 trainer.total_training_steps=1000",
    ...notCarriedOver.map((line) => `# Not carried over: ${line}`),
    'cd "$(dirname "$0")" || exit',
    "exec python3 -m verl.trainer.main_ppo \\",
    ...Object.entries(overridesOf(plan)).map((override) => `  ${word(override.join("="))} \\`),
    '  "$@"\n',
  ].join("\n");
}

type SchemaElement = NonNullable<ParquetWriteOptions["schema"]>[number];

const text = (name: string): SchemaElement => ({
  name,
  type: "BYTE_ARRAY",
  converted_type: "UTF8",
  repetition_type: "REQUIRED",
});
const group = (name: string, num_children: number): SchemaElement => ({
  name,
  num_children,
  repetition_type: "REQUIRED",
});

/** Parquet lists its nested fields depth first. */
const SCHEMA: SchemaElement[] = [
  { name: "root", num_children: 4 },
  text("data_source"),
  { ...group("prompt", 1), converted_type: "LIST" },
  { ...group("list", 1), repetition_type: "REPEATED" },
  ...[group("element", 2), text("role"), text("content")],
  ...[group("reward_model", 2), text("style"), text("ground_truth")],
  ...[
    group("extra_info", 2),
    { name: "index", type: "INT32", repetition_type: "REQUIRED" } as const,
    text("row"),
  ],
];

async function parquet(plan: Plan, split: Split): Promise<Uint8Array> {
  const { parquetWriteBuffer } = await import("hyparquet-writer");
  const rows = rowsOf(plan, split);
  const columnData = [
    { name: "data_source", data: rows.map(() => "collapse-lab") },
    { name: "prompt", data: rows.map(({ prompt }) => prompt) },
    { name: "reward_model", data: rows.map(({ answer }) => ({ style: "rule", ground_truth: answer })) },
    { name: "extra_info", data: rows.map(({ row }, index) => ({ index, row })) },
  ];
  return new Uint8Array(parquetWriteBuffer({ columnData, schema: SCHEMA }));
}

export const verl: Target = {
  command: ["bash", "train.sh"],
  carried: [
    ...[
      "groupSize",
      "epochs",
      "temperature",
      "clipLow",
      "clipHigh",
      "dualClip",
      "gamma",
      "lambda",
      "valueClip",
    ],
    ...["entropyCoef", "klCoef", "klType", "klIn", "learningRate"],
    ...["adam.beta1", "adam.beta2", "adam.weightDecay", "maxGradNorm"],
  ] as Target["carried"],
  unmet: ({ config }) => ({
    "filter.enabled":
      config["filter.enabled"] &&
      "verl's own filter stands in, which drops only groups that tie, and so keeps those that differ by a penalty",
    groups: groupsOf(config) < config.groups && "the file has fewer prompts",
    minibatchSize:
      !minibatchOf(config) && "it does not divide the batch into whole groups, so the batch is one update",
    advantage: !ADVANTAGES[config.advantage] && "GRPO's stands in",
    loss: !LOSSES[config.loss] && "PPO's stands in",
    aggregation:
      config.aggregation === "seq-mean-token-sum-norm" && "verl now divides by the number of episodes too",
    criticLearningRate: usesCritic(config) && "verl's critic is a whole second model, with a rate of its own",
    "lm.model":
      config["lm.model"].includes("@") && "verl takes no revision; download it, and name its folder",
  }),
  files: async (plan, notCarriedOver) => ({
    "train.sh": script(plan, notCarriedOver),
    "train.parquet": await parquet(plan, "train"),
    "test.parquet": await parquet(plan, "heldOut"),
  }),
};
