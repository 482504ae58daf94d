import { stat } from "node:fs/promises";
import { SourceMap } from "node:module";
import { dirname, join, resolve } from "node:path";
import type { BuildFailure, Message } from "esbuild";
import { InputError, quote } from "../config/errors";
import { loadPlugin } from "../config/plugins/module";
import type { PluginSource } from "../config/plugins/source";
import { MODULE_IMPORTS } from "../node/files";
import { contentHash } from "../node/outputs";
import { onFile } from "../node/write";
import { withPlugin } from "../config/plugins/register";
import { BUILT_IN_REGISTRY, type Registry } from "../config/registry";

const MAX_CODE_BYTES = 20e6;
/** The bundle's comments say where packages lie, which must not make one module two on two machines. */
const INSTALLED_PATHS = /^\/\/ .*(node_modules\/.*|dist\/(define|maths)\.js)$/gm;

const ADVICE: readonly [symptom: RegExp, advice: string][] = [
  [
    /built into node/,
    "A plugin runs in the page too, so it cannot use Node's modules; import data from a .json or .txt file.",
  ],
  [/for import "train"/, "A plugin runs in the page too, so call train from another file."],
  [
    /No loader/,
    "A module is JavaScript or TypeScript. For levels or arms as text, use --levels or --payoffs.",
  ],
];

function describe({ text, location, notes }: Message, file: string): string {
  const where = location ? `${join(dirname(file), location.file)}, line ${location.line}` : file;
  const said = [text, ...notes.map((note) => note.text)].join();
  const advice = ADVICE.find(([symptom]) => symptom.test(said))?.[1] ?? "";
  return `Cannot load ${where}: ${text.replace(/\.?$/, ".")} ${advice}`.trim();
}

function placesOf(code: string, map: SourceMap, folder: string): PluginSource["places"] {
  const ours = Object.values(MODULE_IMPORTS);
  const places = code.split("\n").flatMap((text, line) => {
    const entry = map.findEntry(line, text.length);
    if (!("originalSource" in entry) || entry.generatedLine !== line) return [];
    const file = join(folder, decodeURIComponent(entry.originalSource));
    return ours.includes(resolve(file)) ? [] : [[line + 1, `${file}:${entry.originalLine + 1}`]];
  });
  return Object.fromEntries(places);
}

/** The module and what it imports, as one piece of code that Node, the page and their workers all run alike. */
export async function bundle(file: string, flag: string): Promise<PluginSource> {
  if (Object.hasOwn(BUILT_IN_REGISTRY.environments, file))
    throw new InputError(`${flag} takes a file of your own; for ${file}, use --set env=${file}.`);
  if (!(await onFile("read", file, () => stat(file))).isFile())
    throw new InputError(`${flag} must name a JavaScript file, which ${quote(file)} is not.`);
  const folder = resolve(dirname(file));
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [resolve(file)],
    absWorkingDir: folder,
    bundle: true,
    format: "esm",
    alias: MODULE_IMPORTS,
    loader: { ".csv": "text" },
    // Stdout is the stream of results.
    define: { "console.log": "console.warn" },
    outfile: "environment.js",
    sourcemap: "external",
    sourcesContent: false,
    logLevel: "silent",
    write: false,
  }).catch((error: BuildFailure) => {
    throw error.errors?.length ? new InputError(describe(error.errors[0], file), { cause: error }) : error;
  });
  const [map, { text: code, contents }] = outputFiles;
  if (contents.length > MAX_CODE_BYTES)
    throw new InputError(`${file} and its imports are over the limit of ${MAX_CODE_BYTES / 1e6} MB.`);
  const digest = contentHash(Buffer.from(code.replace(INSTALLED_PATHS, "")));
  return { file, code, digest, places: placesOf(code, new SourceMap(JSON.parse(map.text)), dirname(file)) };
}

export interface ModuleFlags {
  readonly env?: readonly string[];
  readonly plugin?: readonly string[];
}

/** The registry with the modules of all these flags, checked. `--env` is `--plugin` for a module with an environment. */
export async function loadModules({ env = [], plugin = [] }: ModuleFlags): Promise<Registry> {
  let registry = BUILT_IN_REGISTRY;
  for (const file of [...env, ...plugin]) {
    const flag = env.includes(file) ? "--env" : "--plugin";
    const loaded = await loadPlugin(await bundle(file, flag), { check: true });
    if (flag === "--env" && !loaded.entries.some(({ kind }) => kind === "environment"))
      throw new InputError(`${file} exports no environment. Load its methods with --plugin.`);
    registry = withPlugin(registry, loaded);
  }
  return registry;
}
