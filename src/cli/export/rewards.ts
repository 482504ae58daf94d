/** The files that pay an exported run's replies. The user's code is copied, and never run. */
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Config } from "../../config";
import { datasetOf, dataSettingsOf } from "../../config/environment";
import { nameOf } from "../../config/plugins/module";
import { BUILT_IN_REWARD, rewardWeights, splitRewardFlag } from "../../config/rewards";
import { bundle } from "../../node/bundle";
import { isPython } from "../../node/modules";
import { onFile } from "../../node/write";
import GRADERS from "./lab_graders.py?raw";
import { filled, type Files } from "./plan";
import REWARD from "./reward.py?raw";

/** Pays the tries on its input with the function `name` of one of the files, which are named after their default. */
const NODE_SIDE = `// Lets reward.py call a reward function that is written in JavaScript.
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [name, ...files] = process.argv.slice(2);
let reward;
for (const file of files) {
  const { default: usual, ...named } = await import(pathToFileURL(file));
  const isDefault = typeof usual === "function" && basename(file, ".mjs") === name;
  reward ??= isDefault ? usual : { ...usual, ...named }[name];
}
async function pay({ prompt, completion, columns }) {
  const value = await reward({ ...columns, prompt: prompt.at(-1).content ?? prompt, completion });
  if (value !== null && !Number.isFinite(Number(value))) throw new Error(\`The reward \${name} gave \${value}.\`);
  return value === null ? null : Number(value);
}
const values = await Promise.all((await json(process.stdin)).map(pay));
process.stdout.write(JSON.stringify(values), () => process.exit());
`;
const REQUIRE = `var require = (await import("node:module")).createRequire(import.meta.url), __filename = (await import("node:url")).fileURLToPath(import.meta.url), __dirname = require("node:path").dirname(__filename);`;

/** A Python file, and the modules beside it that it imports, by name. */
async function withNeighbours(file: string, found = new Map<string, Uint8Array>()): Promise<typeof found> {
  const bytes = await onFile("read", file, () => readFile(file));
  found.set(basename(file), bytes);
  const imports = String(bytes).matchAll(/^\s*(?:from +(\w+) |import +(.+))/gm);
  for (const name of [...imports].flatMap(([, from, listed]) => from ?? listed.match(/\w+/g) ?? []))
    if (!found.has(`${name}.py`))
      await withNeighbours(join(dirname(file), `${name}.py`), found).catch(() => {});
  return found;
}

/** The first is the file itself. JavaScript takes along all that it imports. */
async function copiesOf(file: string): Promise<[name: string, contents: string | Uint8Array][]> {
  if (isPython(file)) return [...(await withNeighbours(file))];
  const { code } = await bundle(file, "--reward", { platform: "node", banner: { js: REQUIRE } });
  return [[`${nameOf(file) || "reward"}.mjs`, code]];
}

/** `flags` are those of `--reward`. */
export async function rewardFiles(config: Config, flags: readonly string[]): Promise<Files> {
  const files: Files = { "lab_graders.py": GRADERS };
  const sources: (string | null)[][] = [];
  const named = flags.map(splitRewardFlag);
  for (const [place, file] of [...new Set(named.map((each) => each.file))].entries()) {
    const copies = (await copiesOf(file)).map(
      ([name, contents]) => [`rewards/${place + 1}/${name}`, contents] as const,
    );
    Object.assign(
      files,
      Object.fromEntries(copies),
      copies[0][0].endsWith(".mjs") && { "reward.mjs": NODE_SIDE },
    );
    for (const { name = null } of named.filter((each) => each.file === file))
      sources.push([copies[0][0], name]);
  }
  const own = rewardWeights(config);
  const weights = (own.length > 0 ? own : [{ name: BUILT_IN_REWARD, weight: 1 }]).map(({ name, weight }) => [
    name,
    weight * config["reward.taskWeight"],
  ]);
  // With a space in it, the name is no function's of the user's.
  if (config.formatPenalty > 0) weights.push(["format penalty", config.formatPenalty]);
  files["reward.py"] = filled(REWARD, {
    GRADER: dataSettingsOf(config)!["data.grader"],
    CHOICES: datasetOf(config)!.choices,
    WEIGHTS: Object.fromEntries(weights),
    FILES: sources,
  });
  return files;
}
