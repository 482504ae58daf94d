import { access, constants, mkdir, readdir, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { InputError } from "../schema/errors";
import { configAt, type RunSpec } from "../schema/formats/run";
import type { EpisodeText } from "../train/run/rollouts";
import { writeWhole } from "./files";
import { onFile } from "./resume";

const STEP_FILE = /^(\d+)\.jsonl$/;

/**
 * Makes the folder for `--rollouts`, and finds out before training whether it can be used. It may hold only
 * the steps up to `head`, which a resumed run has behind it, so no file is replaced and no two runs are mixed.
 */
export async function openDump(folder: string, spec: RunSpec, head: number, out?: string): Promise<void> {
  if (folder.trim() === "") throw new InputError("--rollouts must name a folder; it is empty.");
  const probes = [0, ...spec.changes.map(({ step }) => step)].some(
    (step) => configAt(spec, step)["metrics.probeEvery"] > 0,
  );
  if (!probes)
    throw new InputError("--rollouts writes at the steps that probe, but metrics.probeEvery is 0.");
  const names = await onFile("write to", folder, async () => {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    return readdir(folder);
  });
  const taken = names.find((name) => Number(STEP_FILE.exec(name)?.[1]) > head);
  if (taken) {
    throw new InputError(
      `${JSON.stringify(folder)} already holds rollouts, such as ${taken}; give --rollouts another folder.`,
    );
  }
  if (out && STEP_FILE.test(basename(out)) && (await realpath(dirname(out))) === (await realpath(folder)))
    throw new InputError("--out names one of the files that --rollouts writes; give it another name.");
}

/** A step's episodes, a line each, as verl writes them. */
export function verlLines(step: number, episodes: readonly EpisodeText[]): string {
  const rows = episodes.map(({ prompt, reply, reward }) => ({
    input: prompt,
    output: reply,
    gts: null,
    score: reward,
    step,
  }));
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

export async function dumpEpisodes(
  folder: string,
  step: number,
  episodes: readonly EpisodeText[],
): Promise<void> {
  const path = join(folder, `${step}.jsonl`);
  await onFile("write", path, () => writeWhole(path, verlLines(step, episodes)));
}
