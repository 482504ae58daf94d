import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { version } from "../../package.json";
import { writeWhole } from "./write";
import type { BaseStore } from "../train/run/base";
import { languageHost } from "./languageHost";

// These paths are relative to the bundle, which lies in `dist`.
const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
export const PAGE_FOLDER = beside("page");
const CHECKOUT_BASES = new URL("../public/base/", import.meta.url);
const BUILT_BASES = new URL("page/base/", import.meta.url);

/** What a module of the user's gets for these imports, whether or not the package is installed beside it. */
export const MODULE_IMPORTS = {
  "collapse-lab": beside("define.js"),
  "collapse-lab/maths": beside("maths.js"),
};

const PROGRESS_LINES = 5;

function cachePath(key: string): string {
  const { COLLAPSE_LAB_CACHE: chosen, XDG_CACHE_HOME: caches } = process.env;
  return join(chosen || join(caches || join(homedir(), ".cache"), "collapse-lab"), version, key);
}

export const baseStore: BaseStore = {
  read: (file) => readFile(new URL(file, existsSync(CHECKOUT_BASES) ? CHECKOUT_BASES : BUILT_BASES)),
  cache: {
    get: (key) => readFile(cachePath(key)).catch(() => undefined),
    async set(key, bytes) {
      const path = cachePath(key);
      try {
        await mkdir(dirname(path), { recursive: true });
        await writeWhole(path, bytes);
      } catch {
        console.error(
          `The base policy cannot be kept in ${dirname(path)}; set COLLAPSE_LAB_CACHE to another folder.`,
        );
      }
    },
  },
  language: languageHost(),
  onWarmStart(done, total, loss) {
    if (done === 1)
      console.error(`No base policy is shipped for these settings. Warm-starting one (${total} steps)…`);
    if (loss !== undefined) console.error(`warm start ${done}/${total}  loss ${loss.toFixed(3)}`);
    else if (done > 1 && done % Math.ceil(total / PROGRESS_LINES) === 0)
      console.error(`warm start ${done}/${total}`);
  },
};
