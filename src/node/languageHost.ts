/** Where the command line and the library find language models and adapters. */
import { setImmediate } from "node:timers/promises";
import { withAdapter } from "../agents/language/fingerprint";
import type { LanguageHost, PretrainedModel } from "../agents/language/host";
import { diskFolder } from "../hub/disk";
import type { DownloadOptions } from "../hub/download";
import { sizeInWords } from "../hub/folder";
import { findModelFiles } from "../hub/node";
import { readAdapter } from "../hub/peft";
import { openModel } from "../model/lm/open";
import { stream } from "../rl/random";
import type { Config } from "../config";
import { policyOf } from "../config/environment";
import { parseWhole } from "../config/values";
import { modelBackend } from "./backend";

const PROGRESS_LINES = 10;
const MAX_THREADS = 256;

function downloadProgress(name: string): DownloadOptions["onProgress"] {
  let shown = -1;
  return (doneBytes, totalBytes) => {
    const line = Math.floor((PROGRESS_LINES * doneBytes) / totalBytes);
    if (line === shown) return;
    shown = line;
    console.error(`Downloading ${name}: ${sizeInWords(doneBytes)} of ${sizeInWords(totalBytes)}.`);
  };
}

/** Gives what `make` gave for this key before, unless that failed. */
function remembered<T>(make: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const made = new Map<string, Promise<T>>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    made.get(key)!.catch(() => made.delete(key));
    return made.get(key)!;
  };
}

function findFiles(name: string): ReturnType<typeof findModelFiles> {
  return findModelFiles(name, {
    onProgress: downloadProgress(name),
    onRetry: ({ message }, waitMs) =>
      console.error(`${message.split(". ")[0]}. Trying again in ${waitMs / 1000} s.`),
  });
}

async function findModel(name: string): Promise<PretrainedModel> {
  const { COLLAPSE_LAB_THREADS: wanted } = process.env;
  const threads = wanted ? parseWhole("COLLAPSE_LAB_THREADS", wanted, 1, MAX_THREADS) : undefined;
  const { open, ...settings } = await findFiles(name);
  const load = remembered(async () => {
    const { architecture, tensors, hash } = await open();
    return { model: await openModel(architecture, tensors, { backend: modelBackend(), threads }), hash };
  });
  return { ...settings, load: () => load(name) };
}

/** It loads each model once, for all its runs. */
export function languageHost(): Required<Omit<LanguageHost, "onDrafts">> {
  return {
    findModel: remembered(findModel),
    readAdapter: async (folder, architecture, random) =>
      readAdapter(await diskFolder(folder), architecture, random),
    // Signals and timers are heard only outside the microtask queue.
    between: () => setImmediate(),
  };
}

const openFiles = remembered(async (name) => (await findFiles(name)).open());

/** Of the model and the adapter that runs of this config begin from, if any. It reads a model once, and loads none. */
export async function modelFingerprint(config: Config): Promise<string | undefined> {
  if (!policyOf(config).pretrained) return undefined;
  const { architecture, hash } = await openFiles(config["lm.model"]);
  if (!config["lm.adapter"]) return hash;
  const folder = await diskFolder(config["lm.adapter"]);
  return withAdapter(hash, await readAdapter(folder, architecture, stream(0, "adapter")));
}
