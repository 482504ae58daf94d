/** The run that `eval` plays: what its flags say, over what an adapter brings of its own training. */
import { DATASET } from "../../../envs/data";
import type { Dataset } from "../../../envs/data/dataset";
import { OR, plain } from "../../../envs/data/graders";
import { promptText } from "../../../envs/data/rows";
import { printable } from "../../analysis/logs/file";
import { configure, type Config } from "../../config";
import { NoColumnError } from "../../config/dataTask";
import { datasetOf, dataSettingsOf, policyOf } from "../../config/environment";
import { InputError, quote } from "../../config/errors";
import { OWN_PRESET, parsePreset, presetConfig } from "../../config/presets";
import { BUILT_IN_REGISTRY } from "../../config/registry";
import type { RunSpec } from "../../config/run";
import { readAdapterOrigin, type AdapterOrigin } from "../../hub/card";
import { diskFolder } from "../../hub/disk";
import { loadData } from "../../node/data";
import { withOwnTask, type OwnOptions } from "../own";
import { settingsOf, specOf } from "../spec";

type Saved = NonNullable<AdapterOrigin["settings"]>;

/** The settings that decide what the model reads and how its reply is taken. The others only steer training. */
const OF_REPLIES =
  /^(lm\.(?!model|adapter|trainedBlocks|rank|warmStart)|context\.|(blind|temperature|formatPenalty|stepCost)$)/;

const warn = (text: string): void => console.error(printable(`warning: ${text}`));

function flagsFrom(saved: Saved, wanted: (path: string) => boolean): string[] {
  return Object.entries(saved).flatMap(([path, value]) => (wanted(path) ? `${path}=${value}` : []));
}

function namesTask(flags: OwnOptions): boolean {
  const { data, env, levels, payoffs, openenv, preset } = flags;
  return (data ?? env ?? levels ?? payoffs ?? openenv ?? preset ?? settingsOf(flags).env) !== undefined;
}

/** A file that is named is all held out, and read as the adapter's was. Otherwise the adapter's own task is played. */
async function loadTask(flags: OwnOptions, saved: Saved): Promise<OwnOptions> {
  const { data, testData = data, set = [] } = flags;
  if (!namesTask(flags)) {
    if (!saved.env)
      throw new InputError("eval needs a task, such as --data FILE, --env FILE or --preset NAME.");
    const task = flagsFrom(saved, (path) => path.startsWith("data."));
    return withOwnTask({ ...flags, set: [...task, ...set] });
  }
  if (data === undefined || saved.env !== DATASET) return withOwnTask({ ...flags, testData });
  const graded = { ...flags, testData, grader: flags.grader ?? String(saved["data.grader"]) };
  const column = [
    ...["prompt", "answer"].map((role) => `${role}=${saved[`data.${role}`]}`),
    ...(flags.column ?? []),
  ];
  return withOwnTask({ ...graded, column }).catch((error: Error) => {
    // This file may call its columns otherwise.
    if (error.cause instanceof NoColumnError) return withOwnTask(graded);
    throw error;
  });
}

function withSavedSettings(flags: OwnOptions, options: OwnOptions, saved: Saved): OwnOptions {
  const given = settingsOf(options);
  const env = given.env ?? (flags.preset ? presetConfig(parsePreset(flags.preset)).env : saved.env);
  if (env !== saved.env) {
    const why = saved.env
      ? `was trained on another task, ${quote(saved.env)}`
      : "does not say how it was trained";
    console.error(`The adapter ${why}, so the prompt is this task's own.`);
    return options;
  }
  const definition = options.registry!.environments[env as Config["env"]];
  if (!definition)
    throw new InputError(`The adapter was trained on ${quote(env)}. Load that task with --env or --openenv.`);
  const isPaidAlike = (given["reward.functions"] ?? "") === saved["reward.functions"];
  if (saved["reward.functions"] && !isPaidAlike)
    warn(
      `The adapter was paid by ${quote(saved["reward.functions"])}, so the reward here is another. Add the --reward flags of its training.`,
    );
  const ofTask = (path: string): boolean =>
    path === "env" ||
    (env !== DATASET && path in definition.settings) ||
    (path === "reward.weights" && isPaidAlike);
  const set = [
    flagsFrom(saved, ofTask),
    options.set,
    flagsFrom(saved, (path) => OF_REPLIES.test(path)),
    flags.set,
  ];
  return { ...options, preset: options.preset ?? OWN_PRESET, set: set.flatMap((part) => part ?? []) };
}

/** A reply must tell all the choices of its training apart, though this file may have fewer. */
function withSavedChoices(config: Config, saved: Saved): Config {
  const data = dataSettingsOf(config);
  if (data?.["data.grader"] !== "choice" || data["data.choices"] || !saved["data.choices"]) return config;
  const choices = new Set([...String(saved["data.choices"]).split(OR), ...datasetOf(config)!.choices]);
  return configure(config, { "data.choices": [...choices].join(OR) });
}

/** Its file is looked for where it was, and then taken to be `judged`. Only one with the same rows will do. */
async function trainingData(saved: Saved, judged: string): Promise<Dataset | undefined> {
  // Beside a test file, every row was trained on.
  const whole = saved["data.testFile"]
    ? { "data.testFile": "", "data.testDigest": "", "data.heldOut": 0 }
    : {};
  const read = async (data: string): Promise<Dataset> =>
    (await loadData({ data }, BUILT_IN_REGISTRY, { given: { ...saved, ...whole } })).dataset;
  return read(String(saved["data.file"]))
    .catch(() => read(judged))
    .catch(() => undefined);
}

async function warnOfTrainingRows(judged: Dataset, file: string, saved: Saved): Promise<void> {
  const trained = await trainingData(saved, file);
  if (!trained)
    return warn(
      `${saved["data.file"]} is not here as the adapter was trained on it, so these rows may be among its training rows.`,
    );
  const asked = ({ row }: Dataset, index: number): string => plain(promptText(row(index).prompt));
  const seen = new Set(trained.splits.train.map((index) => asked(trained, index)));
  const { heldOut } = judged.splits;
  const { length } = heldOut.filter((index) => seen.has(asked(judged, index)));
  if (length > 0)
    warn(
      `The adapter's training rows have ${length} of these ${heldOut.length} prompts, which flatters it. Leave out --data for its held-out rows.`,
    );
}

export async function evalSpec(flags: OwnOptions): Promise<{ spec: RunSpec; options: OwnOptions }> {
  if (flags.at ?? flags.ramp)
    throw new InputError("eval takes no steps, so use --set in place of --at or --ramp.");
  const adapter = settingsOf(flags)["lm.adapter"] ?? flags.adapter;
  const origin = adapter?.trim() ? await readAdapterOrigin(await diskFolder(adapter)) : undefined;
  const saved = origin?.settings ?? {};
  let options = await loadTask({ ...flags, model: flags.model ?? origin?.model ?? undefined }, saved);
  if (origin) options = withSavedSettings(flags, options, saved);
  const spec = specOf(options);
  if (!policyOf(spec.config).pretrained)
    throw new InputError("eval needs a language model; add --model NAME or --adapter FOLDER.");
  if (dataSettingsOf(spec.config)?.["data.grader"] === "none" && !spec.config["reward.functions"])
    throw new InputError("With no grader, only a reward function can tell a right reply; add --reward FILE.");
  const judged = datasetOf(spec.config);
  if (judged && flags.data && saved.env === DATASET) await warnOfTrainingRows(judged, flags.data, saved);
  // Nothing is trained, so the base model is taken as it came, and a new adapter needs no more blocks than it has.
  const config = configure(spec.config, { "lm.warmStartSteps": 0, "lm.trainedBlocks": 1 });
  return { spec: { ...spec, config: withSavedChoices(config, saved) }, options };
}
