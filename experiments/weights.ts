/**
 * Rebuilds the shipped base policies: `npm run weights [-- NAME...]`. The same bytes come out every time. The
 * language model's adapter needs a download and many minutes, so it is rebuilt only by its name, `lm-sokoban`.
 */
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { languageModel } from "../src/agents/language/kind";
import { setupOf } from "../src/config/environment";
import { presetConfig } from "../src/config/presets";
import { baseStore } from "../src/node/files";
import { writeWhole } from "../src/node/write";
import { stream } from "../src/rl/random";
import { baseFile, buildBase, SHIPPED } from "../src/train/run/base";

const ADAPTER_PRESET = "lm-sokoban";

/** It is kept in `.cache` until it is finished, so the command goes on after a stop. */
async function rebuildAdapter(): Promise<void> {
  await mkdir(".cache", { recursive: true });
  let made = "";
  await languageModel.open(setupOf(presetConfig(ADAPTER_PRESET)), baseStore.language!, stream(0, "adapter"), {
    cache: {
      get: (file) => readFile(`.cache/${(made = file)}`).catch(() => undefined),
      set: (file, bytes) => writeWhole(`.cache/${file}`, bytes),
    },
    onWarmStart: baseStore.onWarmStart,
  });
  await rename(`.cache/${made}`, `public/base/${made}`);
  console.log(`${made}: it is used once SHIPPED_ADAPTERS lists it`);
}

const wanted = process.argv.slice(2);
const chosen = SHIPPED.filter(
  (config) => wanted.length === 0 || wanted.some((name) => baseFile(config).startsWith(name)),
);
if (wanted.includes(ADAPTER_PRESET)) await rebuildAdapter();
else if (chosen.length === 0) {
  console.error(`No base policy matches. They are ${[...SHIPPED.map(baseFile), ADAPTER_PRESET].join(", ")}.`);
  process.exitCode = 1;
}
for (const config of chosen) {
  const bytes = await buildBase(config);
  await writeFile(new URL(`../public/base/${baseFile(config)}`, import.meta.url), bytes);
  console.log(`${baseFile(config)}: ${(bytes.length / 4).toLocaleString("en")} weights`);
}
