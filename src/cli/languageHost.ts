/** Where the command line and the library find language models and adapters. */
import { setImmediate } from "node:timers/promises";
import type { LanguageHost, PretrainedModel } from "../agents/language/host";
import { sizeInWords } from "../hub/folder";
import { diskFolder, findModelFiles, type FindOptions } from "../hub/node";
import { readAdapter } from "../hub/peft";
import { openModel } from "../model/lm/open";
import { parseWhole } from "../schema/config/values";

const PROGRESS_LINES = 10;
const MAX_THREADS = 256;

function downloadProgress(name: string): FindOptions["onProgress"] {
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

async function findModel(name: string): Promise<PretrainedModel> {
  const { COLLAPSE_LAB_THREADS: wanted } = process.env;
  const threads = wanted ? parseWhole("COLLAPSE_LAB_THREADS", wanted, 1, MAX_THREADS) : undefined;
  const { architecture, tokenizer, open } = await findModelFiles(name, {
    onProgress: downloadProgress(name),
  });
  const load = remembered(async () => {
    const { tensors, hash } = await open();
    return { model: await openModel(architecture, tensors, { threads }), hash };
  });
  return { architecture, tokenizer, load: () => load(name) };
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
