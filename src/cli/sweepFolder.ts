/** The folder of a sweep or a comparison holds that one study, which its manifest names. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import { otherWork, type Output } from "../node/outputs";
import { InputError } from "../config/errors";
import { checkVersion, parseShape } from "../formats/parseExperiment";
import { changedModel } from "../sweeps/plan/modules";
import type { Plan } from "../sweeps/plan/runs";
import { commandOf, isComparison, parseStudy, type Study } from "../sweeps/plan/study";
import { BUILT_IN_REGISTRY, registryOf } from "../config/registry";
import { readJson, type RunFolder } from "./runFolder";

/** The second version added comparisons, and the third their learning rates. A sweep is still written as the first. */
const VERSIONS = { sweep: 1, comparison: 3 };
const MANIFEST = "sweep.json";
/** The manifest may hold the user's own levels and arms. */
const MANIFEST_MEGABYTES = 20;
/** It says into how many shards the study was last split. */
export const SHARDS = "shards.txt";

/** The files that a study writes, by folder. Nothing else is ever replaced or removed. */
const OURS = {
  ".": /^(sweep\.json|shards\.txt|(differences|outcomes|steps|runs|summary)\.csv)$/,
  runs: /^\d{4}(\.failed)?\.json\.gz$/,
  unfinished: /^[\da-f]{16}\.json$/,
  figures: /^(curves|finals|map|differences)(-\d+)?\.svg$/,
};

export function studyOutput(path: string): Output {
  return { flag: "--out", path, entries: new RegExp(`${OURS["."].source}|^(runs|unfinished|figures)$`) };
}

export interface Manifest {
  readonly sweep: Study;
  /** The distinct fingerprints of its language models. Older folders have none, and are taken at their word. */
  readonly models?: readonly string[];
}

const CONTENT = z.object({ version: z.int(), sweep: z.unknown(), models: z.optional(z.array(z.string())) });

export async function readManifest(
  folder: string,
  registry = BUILT_IN_REGISTRY,
): Promise<Manifest | undefined> {
  const path = join(folder, MANIFEST);
  try {
    const json = await readJson(path, MANIFEST_MEGABYTES);
    if (json === undefined) return undefined;
    const { version, sweep, models } = parseShape(CONTENT, json);
    checkVersion(version, VERSIONS.comparison);
    return { sweep: parseStudy(sweep, registry), models };
  } catch (cause) {
    throw new InputError(`${JSON.stringify(path)} cannot be opened. ${(cause as Error).message}`, { cause });
  }
}

/** What a folder holds, in words, if its runs could not stand beside those that are wanted. */
export function otherStudy(found: Manifest, wanted: Manifest): string | undefined {
  const command = commandOf(found.sweep);
  if (command !== commandOf(wanted.sweep)) return `a different sweep (${command})`;
  if (JSON.stringify(found.sweep) !== JSON.stringify(wanted.sweep))
    return "this sweep on another version of its task or of your module";
  const part = wanted.models && changedModel(found.models, wanted.models);
  return part && `this sweep from before a change to the model's ${part}`;
}

/** Makes the folder this study's. Other work in it is refused, or with `force` removed. */
export async function claimFolder(
  folder: RunFolder<Plan<Study>>,
  models: Manifest["models"],
  force = false,
): Promise<void> {
  const { sweep } = folder.plan;
  const present: string[] = [];
  for (const [inner, names] of Object.entries(OURS)) {
    const all = await readdir(join(folder.path, inner)).catch(() => []);
    present.push(...all.filter((name) => names.test(name)).map((name) => join(inner, name)));
  }
  const found = await readManifest(folder.path, registryOf(folder.plan.sweep.set)).catch((error) =>
    force ? undefined : Promise.reject(error),
  );
  const other = found
    ? otherStudy(found, { sweep, models })
    : present.length > 0 && `${JSON.stringify(present[0])}, but is no sweep's folder`;
  if (other && !force) throw otherWork(studyOutput(folder.path), other);
  if (found && !other && (found.models || !models)) return;
  // The old manifest goes only with the last of its runs, so that a kill cannot pass those off as ours.
  const old = other ? present.filter((name) => name !== MANIFEST) : [];
  const version = isComparison(sweep) ? VERSIONS.comparison : VERSIONS.sweep;
  await folder.put({
    ...Object.fromEntries(old.map((name) => [name, undefined])),
    [MANIFEST]: `${JSON.stringify({ version, command: commandOf(sweep), sweep, models }, null, 2)}\n`,
  });
}
