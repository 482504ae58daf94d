/**
 * `npm run bench:lm -- [MODEL]` times our step and then TRL's in f32 and in bf16, on the same model, prompts,
 * batch, adapter and cores. It needs Python with torch, transformers, peft and trl.
 */
import { Prompter } from "../../src/agents/language/prompt";
import { DEFAULT_MODEL } from "../../src/agents/language/settings";
import { Vocabulary } from "../../src/agents/language/vocabulary";
import { benchLanguageModel, languageSpec, languageTable } from "../../src/bench/language";
import { baseStore } from "../../src/node/files";
import { allowWideVectors } from "../../src/node/wideVectors";
import { openModelFiles } from "../../src/hub/node";
import { stream } from "../../src/rl/random";
import { adapterShapeOf, setupOf } from "../../src/config/environment";
import { startBackend } from "../../src/train/run/backend";
import { table } from "../tables";
import { inPython } from "./peer";

const PROMPTS = 64;
const name = process.argv[2] ?? DEFAULT_MODEL;
const settings = { "lm.model": name };

allowWideVectors();
await startBackend("wasm");
const ours = await benchLanguageModel(settings, {
  store: baseStore,
  backend: "wasm",
  now: () => performance.now(),
  peakBytes: () => 1024 * process.resourceUsage().maxRSS,
  onProgress: (task) => console.error(`${task}…`),
});

const { config } = languageSpec(settings);
const setup = setupOf(config);
const { architecture, tokenizer } = await baseStore.language!.findModel(name);
const [prompter, vocabulary] = [new Prompter(setup, tokenizer), new Vocabulary(tokenizer)];
const job = {
  folder: (await openModelFiles(name)).path,
  prompts: Array.from({ length: PROMPTS }, (_, place) => {
    const state = setup.env.start("train", stream(1, "prompts", place));
    return prompter.promptFor(setup.env, { state, earlier: [] }).text;
  }),
  lineEnds: Array.from({ length: architecture.vocabSize }, (_, id) => id).filter((id) =>
    vocabulary.endsLine(id),
  ),
  shape: adapterShapeOf(config),
  groups: config.groups,
  groupSize: config.groupSize,
  maxTokens: config["lm.maxTokens"],
  threads: ours.threads,
};
type Timed = { seconds: number; gflop: number; peakBytes: number; versions: string };
const peers = ["float32", "bfloat16"].map((dtype) => ({
  dtype,
  ...inPython<Timed>("trl_peer.py", { ...job, dtype }),
}));
const [theirs] = peers.toSorted((a, b) => a.seconds - b.seconds);

const phases = languageTable(ours);
const rows = [
  ["Collapse Lab", { ...ours.step, peakBytes: ours.peakBytes }],
  ...peers.map((peer) => [`GRPOTrainer in ${peer.dtype} (${peer.versions})`, peer] as const),
] as const;
console.log([phases.title, table([...phases.header], phases.rows), phases.note].join("\n\n"), "\n");
console.log(
  table(
    ["", "Seconds a step", "GFLOP a step", "GFLOP a second", "Peak memory, GB"],
    rows.map(([who, { seconds, gflop, peakBytes }]) => [
      who,
      seconds.toFixed(1),
      gflop.toFixed(0),
      (gflop / seconds).toFixed(0),
      (peakBytes / 1e9).toFixed(2),
    ]),
  ),
);
const [speed, work] = [theirs.seconds / ours.step.seconds, theirs.gflop / ours.step.gflop];
console.log(
  `\nWe are ${speed.toFixed(1)} times as fast as the faster, ${theirs.dtype}: ${work.toFixed(1)} times less work, at ${(speed / work).toFixed(2)} times the rate.`,
);
