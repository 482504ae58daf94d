/** A module of the user's and what it imports, as one piece of code. */
import { stat } from "node:fs/promises";
import { isBuiltin, SourceMap } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, BuildOptions, Message, Plugin as BuildPlugin } from "esbuild";
import { InputError, quote } from "../config/errors";
import type { PluginSource } from "../config/plugins/source";
import { BUILT_IN_REGISTRY } from "../config/registry";
import { MODULE_IMPORTS } from "./files";
import { contentHash } from "./outputs";
import { onFile } from "./write";

const MAX_CODE_BYTES = 20e6;
/** The code says where it and its packages lie, which must not make one module two on two machines. */
const INSTALLED_PATHS =
  /^\/\/ .*(node_modules\/.*|dist\/(define|maths)\.js)$|^.*\/\/ where it lies$|(?<=(from |import |import\(|require\()")(file:|\/|\w:).*node_modules/gm;

const ADVICE: readonly [symptom: RegExp, advice: string][] = [
  [
    /built into node/,
    "The page cannot use Node's modules; train it on the command line, or import data from a .json or .txt file.",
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

/** Without `options`, it is code that Node, the page and their workers all run alike. */
export async function bundle(file: string, flag: string, options?: BuildOptions): Promise<PluginSource> {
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
    ...options,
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

/** Leaves npm packages where they are installed, since they may need their own files or native code. */
const PACKAGES_IN_PLACE: BuildPlugin = {
  name: "packages in place",
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData: again }) => {
      if (again || isBuiltin(path) || Object.hasOwn(MODULE_IMPORTS, path)) return undefined;
      const found = await build.resolve(path, { kind, resolveDir, pluginData: true });
      if (!found.path.includes("node_modules") || !/\.[cm]?js$/.test(found.path)) return undefined;
      return { path: kind === "require-call" ? found.path : pathToFileURL(found.path).href, external: true };
    });
  },
};

/** Code that only Node runs. It is loaded from memory, so it is told where its file lies. */
export function bundleForNode(file: string, flag: string): Promise<PluginSource> {
  const filename = resolve(file);
  const meta = JSON.stringify({ url: pathToFileURL(filename), filename, dirname: dirname(filename) });
  const js = `var { filename: __filename, dirname: __dirname } = Object.assign(import.meta, ${meta}), require = (await import("node:module")).createRequire(__filename); // where it lies`;
  return bundle(file, flag, {
    platform: "node",
    conditions: [],
    banner: { js },
    plugins: [PACKAGES_IN_PLACE],
  });
}
