import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { BaseStore } from "../train/base";

// These paths are relative to the bundle, which lies in `dist`.
export const PAGE_FOLDER = fileURLToPath(new URL("page", import.meta.url));
const CHECKOUT_BASES = new URL("../public/base/", import.meta.url);
const BUILT_BASES = new URL("page/base/", import.meta.url);

export const baseStore: BaseStore = {
  read: (file) => readFile(new URL(file, existsSync(CHECKOUT_BASES) ? CHECKOUT_BASES : BUILT_BASES)),
  onWarmStart(done, total) {
    if (done === 1)
      console.error(`No base policy is shipped for these settings. Warm-starting one (${total} steps)…`);
  },
};
