/** The run file, adapter and rollouts of `train`. They are saved together, so they always stand at one step. */
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { ADAPTER_ENTRIES, CARD_FILE } from "../hub/card";
import { adapterOf } from "../node/adapter";
import { contentHash, otherWork, takeOutputs, type Output } from "../node/outputs";
import type { Recorder } from "../node/recorder";
import { writeTogether, type Contents } from "../node/write";
import { policyOf } from "../config/environment";
import { InputError } from "../config/errors";
import type { Recording } from "../formats/history";
import { timeline, type RunSpec } from "../config/run";
import { MAX_FILE_BYTES } from "../formats/runFile";
import type { EpisodeText } from "../train/run/rollouts";
import type { Run } from "../train/run/run";
import { inputsOf } from "./inputs";
import type { OwnOptions } from "./own";
import type { Resumed } from "./resume";
import { verlLines } from "./rolloutDump";

export interface OutputFlags {
  readonly out?: string;
  readonly rollouts?: string;
  readonly adapterOut?: string;
  readonly force?: boolean;
}

interface Folder extends Output {
  readonly entries: RegExp;
  /** What it holds, in a word. */
  readonly held: "adapter" | "rollouts";
}

/** Lies hidden in a folder, and says which run wrote there, up to which step, and the digests of its last files. */
interface Label {
  readonly work: string;
  readonly step: number;
  readonly digests: Readonly<Record<string, string>>;
}

/** Where a run with no `--out` is kept, in the first of its folders. */
const HIDDEN_RUN = ".collapse-lab-run.json";
/** The metrics of more steps than this could pass the size that can be read back. */
const MAX_SAVED_STEPS = 100_000;
/** A weight and its two moments, in base64. */
const BYTES_A_WEIGHT = 16;
const LIMITS = `A run file holds at most ${MAX_SAVED_STEPS.toLocaleString("en")} steps and ${MAX_FILE_BYTES / BYTES_A_WEIGHT / 1e6} million trained weights`;

const headOf = (recording?: Pick<Recording, "history">): number => recording?.history.head ?? -1;
const labelPath = ({ path, held }: Folder): string => join(path, `.collapse-lab-${held}.json`);

function foldersOf({ adapterOut, rollouts }: OutputFlags, spec: RunSpec): Folder[] {
  const folders: Folder[] = [];
  if (adapterOut !== undefined) {
    if (!policyOf(spec.config).can.exportAdapter)
      throw new InputError("--adapter-out needs a language model; add --model NAME or --preset lm-collapse.");
    folders.push({ flag: "--adapter-out", path: adapterOut, entries: ADAPTER_ENTRIES, held: "adapter" });
  }
  if (rollouts !== undefined) {
    if (timeline(spec).every(({ config }) => config["metrics.probeEvery"] === 0))
      throw new InputError("--rollouts writes at the steps that probe, but metrics.probeEvery is 0.");
    folders.push({ flag: "--rollouts", path: rollouts, entries: /^\d+\.jsonl$/, held: "rollouts" });
  }
  return folders;
}

function labelOf(folder: Folder): Promise<Label | undefined> {
  return readFile(labelPath(folder), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
}

/** The folder's files of its kind, and up to which step they go if one of these runs wrote them. */
async function contentsOf(
  folder: Folder,
  works: readonly unknown[],
): Promise<{ names: string[]; step?: number }> {
  const names = (await readdir(folder.path)).filter((name) => folder.entries.test(name));
  const label = await labelOf(folder);
  if (!label || !works.includes(label.work)) return { names };
  for (const name of names.filter((each) => label.digests?.[each]))
    if (contentHash(await readFile(join(folder.path, name))) !== label.digests[name]) return { names };
  return { names, step: label.step };
}

/** Whether the folder has a README that somebody else has written or edited. */
async function hasOwnCard(folder: Folder): Promise<boolean> {
  const card = await readFile(join(folder.path, CARD_FILE)).catch(() => undefined);
  return card !== undefined && contentHash(card) !== (await labelOf(folder))?.digests?.[CARD_FILE];
}

async function adapterIn(
  folder: Folder,
  run: Run,
  { history }: Recorder,
): Promise<Record<string, Uint8Array>> {
  const files = await adapterOf(run, history.reports(run.step));
  if (await hasOwnCard(folder)) delete files[CARD_FILE];
  return files;
}

export class TrainOutputs {
  private rollouts: Record<string, Uint8Array> = {};
  /** Other work, which `--force` lets the first save remove. */
  private replaced: string[] = [];

  private constructor(
    readonly flags: OutputFlags,
    private readonly folders: readonly Folder[],
    private runFile: string | undefined,
    private readonly resumed?: Resumed,
  ) {}

  /** Finds out, before the policy is even loaded, whether the outputs can be written. There may be none. */
  static async take(
    flags: OutputFlags & OwnOptions,
    spec: RunSpec,
    resumed?: Resumed,
  ): Promise<TrainOutputs | undefined> {
    const folders = foldersOf(flags, spec);
    const { out } = flags;
    if (out === undefined && folders.length === 0) return undefined;
    const isInPlace = resumed && out && (await realpath(out).catch(() => undefined)) === resumed.path;
    if (isInPlace && resumed.stored.experiment.arms.length * resumed.stored.experiment.seeds > 1) {
      throw new InputError(
        "--out would replace the file's other arms and seeds with this one; name another file.",
      );
    }
    const { paths } = await takeOutputs(
      out === undefined ? folders : [...folders, { flag: "--out", path: out }],
      [...inputsOf(flags, [spec.config]), isInPlace ? undefined : flags.resume],
    );
    if (isInPlace && (await stat(out)).mtimeMs !== resumed.savedAt)
      throw new InputError(`Another command has just saved ${JSON.stringify(out)}; run this one again.`);
    return new TrainOutputs(flags, folders, paths[folders.length] ?? join(paths[0], HIDDEN_RUN), resumed);
  }

  /** Refuses outputs that hold other work. Gives the furthest that this run has come, in any try of the command. */
  async check(run: Run, recorder: Recorder, steps: number): Promise<Recording | undefined> {
    const { resumed, flags } = this;
    const { weights } = await run.checkpoint();
    if (steps > MAX_SAVED_STEPS || weights.length * BYTES_A_WEIGHT > MAX_FILE_BYTES) {
      if (flags.out !== undefined) throw new InputError(`${LIMITS}; train fewer, or leave out --out.`);
      console.error(`warning: ${LIMITS}, so this run cannot be resumed.`);
      this.runFile = undefined;
    }
    const found = await Promise.all(
      this.folders.map((each) => contentsOf(each, [recorder.work, resumed?.work])),
    );
    const written = found.flatMap(({ names, step }) => (step === undefined ? [] : names));
    const tried = await this.earlierTry(recorder, steps, written);
    const head = Math.max(headOf(tried), headOf(resumed));

    for (const [place, folder] of this.folders.entries()) {
      const { names, step = Infinity } = found[place];
      if (folder.held === "adapter" && (await hasOwnCard(folder)))
        console.error(
          `warning: ${join(folder.path, CARD_FILE)} is not as train wrote it, so no model card replaces it.`,
        );
      if (names.length === 0 || step <= head) continue;
      const whose = step < Infinity ? `this run up to step ${step}` : "another run";
      if (!flags.force) throw otherWork(folder, `the ${folder.held} of ${whose}`);
      const others = names.filter((name) => !(written.includes(name) && parseInt(name) <= head));
      this.replaced.push(...others.map((name) => join(folder.path, name)));
    }
    return headOf(tried) > headOf(resumed) ? tried : resumed;
  }

  /** `written` are the files that the folders have of this run. */
  private async earlierTry(
    recorder: Recorder,
    steps: number,
    written: string[],
  ): Promise<Recording | undefined> {
    const { runFile, resumed, flags } = this;
    if (!runFile || runFile === resumed?.path || !(await stat(runFile).catch(() => undefined))?.size) return;
    const tried = await recorder.recordingIn(runFile);
    const probed = tried?.history.columns.get("probe/mi")?.steps.filter((step) => step > headOf(resumed));
    let held = "another run, or something else";
    if (headOf(tried) > steps) held = `this run up to step ${headOf(tried)}, which is past --steps`;
    else if (flags.rollouts && probed?.some((step) => !written.includes(`${step}.jsonl`)))
      held = "this run, whose rollouts would have to be trained again";
    else if (tried) return tried;
    // A hidden one stands or falls with its folder.
    if (!flags.force && flags.out !== undefined) throw otherWork({ flag: "--out", path: flags.out }, held);
  }

  addRollouts(step: number, episodes: readonly EpisodeText[]): void {
    this.rollouts[`${step}.jsonl`] = Buffer.from(verlLines(step, episodes));
  }

  async save(run: Run, recorder: Recorder, isBroken = false): Promise<void> {
    const files: [string, Contents | undefined][] = this.replaced.map((path) => [path, undefined]);
    const labels: typeof files = [];
    for (const folder of this.folders) {
      if (isBroken && folder.held === "adapter") continue;
      const fresh = Object.entries(
        folder.held === "adapter" ? await adapterIn(folder, run, recorder) : this.rollouts,
      );
      for (const [name, bytes] of fresh) files.push([join(folder.path, name), bytes]);
      const digests = Object.fromEntries(fresh.map(([name, bytes]) => [name, contentHash(bytes)]));
      const label: Label = { work: recorder.work, step: recorder.history.head, digests };
      labels.push([labelPath(folder), JSON.stringify(label)]);
    }
    if (this.runFile) files.push([this.runFile, await recorder.text(isBroken)]);
    await writeTogether([...files, ...labels]);
    recorder.saved();
    [this.rollouts, this.replaced] = [{}, []];
  }

  /** The last save, also after an error. A run that has no step replaces nothing. */
  async finish(run: Run, recorder: Recorder, isBroken = false): Promise<void> {
    if (headOf(recorder) < 0) return;
    await this.save(run, recorder, isBroken);
    if (this.flags.out) console.error(`Saved the run at step ${headOf(recorder)} in ${this.flags.out}.`);
  }
}
