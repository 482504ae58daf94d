/** The files that pay an exported run's replies. The user's code is copied, and never run. */
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Config } from "../../config";
import { datasetOf, dataSettingsOf } from "../../config/environment";
import { InputError, quote } from "../../config/errors";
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

type Copy = readonly [name: string, contents: string | Uint8Array];

/** A Python file, and the modules and packages beside it that it imports, by their paths from its folder. */
async function withNeighbours(file: string): Promise<Map<string, Uint8Array>> {
  const folder = dirname(file);
  const beside = await onFile("read", folder, () => readdir(folder, { withFileTypes: true }));
  const found = new Map<string, Uint8Array>();
  // A set goes on to what is added while it is being read.
  const paths = new Set([basename(file)]);
  for (const path of paths) {
    found.set(path, await onFile("read", join(folder, path), () => readFile(join(folder, path))));
    const imports = String(found.get(path)).matchAll(/^\s*(?:from +(\w+)[ .]|import +(.+))/gm);
    const names = [...imports].flatMap(([, from, listed]) => from ?? listed.match(/(?<=^|, *)\w+/g) ?? []);
    for (const entry of beside.filter(({ name }) => names.includes(name.replace(/\.py$/, "")))) {
      const inside = entry.isDirectory()
        ? await readdir(join(folder, entry.name), { recursive: true })
        : [""];
      for (const each of inside.map((name) => join(entry.name, name)).filter(isPython)) paths.add(each);
    }
  }
  return found;
}

/** The script is one Python program, in which a module's name can mean only one thing. */
function checkModules(modules: Map<string, string>, file: string, [, ...imported]: readonly Copy[]): void {
  for (const [name, contents] of imported) {
    if ((modules.get(name) ?? String(contents)) !== String(contents))
      throw new InputError(
        `${quote(file)} imports ${name}, and the exported script has another module of that name. Rename it, and export again.`,
      );
    modules.set(name, String(contents));
  }
}

/** The first is the file itself. JavaScript takes along all that it imports. */
async function copiesOf(file: string): Promise<Copy[]> {
  if (isPython(file)) return [...(await withNeighbours(file))];
  const { code } = await bundle(file, "--reward", { platform: "node", banner: { js: REQUIRE } });
  return [[`${nameOf(file) || "reward"}.mjs`, code]];
}

/** `flags` are those of `--reward`. */
export async function rewardFiles(config: Config, flags: readonly string[]): Promise<Files> {
  const files: Files = { "lab_graders.py": GRADERS };
  const sources: (string | null)[][] = [];
  const modules = new Map([["reward.py", REWARD]]);
  const named = flags.map(splitRewardFlag);
  for (const [place, file] of [...new Set(named.map((each) => each.file))].entries()) {
    const found = await copiesOf(file);
    checkModules(modules, file, found);
    const copies = found.map(([name, contents]) => [`rewards/${place + 1}/${name}`, contents] as const);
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
