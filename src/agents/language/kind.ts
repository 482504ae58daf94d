import type { Random } from "../../../envs/contract";
import type { AdapterShape, Architecture } from "../../model/lm/contract";
import { initialAdapter } from "../../model/lm/layout";
import { freshState } from "../../model/policy";
import { stream } from "../../rl/random";
import type { BaseFiles, PretrainedKind, StartedAgent } from "../contract";
import { readExamples } from "./examples";
import { hashOfTexts, withAdapter } from "./fingerprint";
import type { Adapter, LanguageHost } from "./host";
import { LanguageAgent } from "./LanguageAgent";
import { checkLengths } from "./length";
import { listsActions, Prompter } from "./prompt";
import { isWarmStarted, LANGUAGE_MODEL, type LanguageSetup } from "./settings";
import { syllabusOf, WARM_START_SEED, WarmStart } from "./warmStart";

const LORA_SCALE = 2;

/** The shape of a run's adapter, unless it starts from one that brings its own. */
export function adapterShapeOf(config: LanguageSetup["config"]): AdapterShape {
  return { trainedBlocks: config["lm.trainedBlocks"], rank: config["lm.rank"], scale: LORA_SCALE };
}

async function startingAdapter(
  { config }: LanguageSetup,
  host: LanguageHost,
  architecture: Architecture,
  random: Random,
): Promise<Adapter> {
  if (config["lm.adapter"]) {
    if (!host.readAdapter)
      throw new Error("lm.adapter names a folder, which only the command line can read.");
    return host.readAdapter(config["lm.adapter"], architecture, random);
  }
  const shape = adapterShapeOf(config);
  if (shape.trainedBlocks > architecture.layers)
    throw new Error(
      `lm.trainedBlocks is ${shape.trainedBlocks}, but the model has only ${architecture.layers} blocks.`,
    );
  return { shape, weights: initialAdapter(architecture, shape, random) };
}

/** All that can be refused is refused before the weights are loaded. */
async function open(
  setup: LanguageSetup,
  host: LanguageHost,
  random: Random,
  files: Partial<BaseFiles> = {},
): Promise<StartedAgent> {
  const { config } = setup;
  const found = await host.findModel(config["lm.model"]);
  const { architecture, tokenizer } = found;
  const prompter = new Prompter(setup, tokenizer);
  const longestReply = await checkLengths(setup, prompter, found, stream(0, "prompt-lengths"));
  const warmStart = isWarmStarted(config) && new WarmStart(setup, await syllabusOf(setup), prompter, found);
  const drawing = warmStart ? stream(WARM_START_SEED, "adapter") : random;
  const { shape, weights } = await startingAdapter(setup, host, architecture, drawing);

  const { model, hash } = await found.load();
  let network = model.adapt(shape, freshState(weights));
  let baseHash = config["lm.adapter"] ? withAdapter(hash, { shape, weights }) : hash;
  if (warmStart) {
    const { hash: taught } = warmStart.syllabus;
    const file = `language-model-${hashOfTexts([withAdapter(hash, { shape, weights })])}-${taught}.bf16`;
    const warmed = await warmStart.weights(network, file, files, { between: () => host.between?.() });
    // The KL term pulls towards this, and RL's Adam begins afresh.
    network = model.adapt(shape, freshState(warmed));
    baseHash += `+teaching:${taught}`;
  }
  const agent = new LanguageAgent(setup, {
    shape,
    architecture,
    tokenizer,
    network,
    prompter,
    longestReply,
    host,
  });
  return { agent, weightCount: weights.length, baseHash };
}

function conflict({ config, env }: LanguageSetup): string | undefined {
  if (!config["lm.model"]) return "lm.model must name a model or a folder; it is empty.";
  if (env.inquiry)
    return "In this environment the phrases of a reply are also the agent's memory, so policy=language-model cannot play it.";
  if (config["lm.action"] === "named-first" && !listsActions(env))
    return "This environment has no list of actions to name, so it needs lm.action=written.";
  try {
    readExamples(config["lm.examples"]);
  } catch (error) {
    return (error as Error).message;
  }
  return undefined;
}

export const languageModel = {
  name: "language-model" as string,
  title: "Language model",
  summary:
    "A pretrained model that reasons in free text, trained through LoRA. It is a download, and a step takes seconds.",
  pretrained: true,
  can: {
    replay: false,
    startUnasked: false,
    writePhrases: false,
    readEarlierTurns: true,
    exportAdapter: true,
  },
  settings: LANGUAGE_MODEL,
  // Sizes at which a step takes seconds, and the measurements add less than a third to that.
  brings: {
    "context.mode": "transcript",
    groups: 8,
    groupSize: 4,
    learningRate: 0.002,
    "metrics.probeEvery": 10,
    "metrics.validateEvery": 10,
    "metrics.probePrompts": 8,
    "metrics.probeSamples": 2,
    "metrics.validationSize": 8,
    "metrics.informationEvery": 0,
  },
  conflict,
  baseOptions: () => ["language-model"],
  open,
} satisfies PretrainedKind<typeof LANGUAGE_MODEL>;
