import { spawnSync } from "node:child_process";
import { setFlagsFromString } from "node:v8";
import { beforeFirstShared } from "../model/wasm/device";

const FLAG = "--experimental-wasm-revectorize";
/** V8 calls the flag experimental, so only the versions of Node that gave the same bits with it get it. */
const CHECKED_VERSIONS = [24, 26];

/**
 * Lets V8 join pairs of 128-bit vectors once a language model is opened, which speeds its products by half on a
 * processor with AVX2. The flag holds for the whole process, so this is for the command and never for the library.
 */
export function allowWideVectors(): void {
  const isChosen = process.execArgv.some((flag) => flag.includes("revectorize"));
  if (isChosen || !CHECKED_VERSIONS.includes(parseInt(process.versions.node))) return;
  beforeFirstShared(() => {
    // Builds for other processors lack it, and would print an error.
    if (String(spawnSync(process.execPath, ["--v8-options"]).stdout).includes(FLAG)) setFlagsFromString(FLAG);
  });
}
