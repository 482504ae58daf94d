// Builds what is missing or out of date. `node scripts/build.mjs [kernels|cli|page|types]...` builds the
// first three by default, since only the package needs the types.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

function newest(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.mtimeMs;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => newest(join(path, name))));
}

function isStale(output, sources) {
  const built = join(ROOT, output);
  return !existsSync(built) || sources.some((source) => newest(join(ROOT, source)) > statSync(built).mtimeMs);
}

/** Written whole or not at all, so that commands running side by side never read half a file. */
function writeAtomically(path, contents, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode });
  renameSync(`${path}.${process.pid}`, path);
}

/** Progress goes to stderr, since stdout may be a stream of results. */
export function install() {
  if (
    existsSync(join(ROOT, "node_modules/.package-lock.json")) &&
    existsSync(join(ROOT, "node_modules/vite"))
  )
    return;
  console.error("Installing dependencies…");
  const options = { cwd: ROOT, stdio: ["ignore", 2, 2], shell: true };
  const { status } = spawnSync(
    "npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund",
    options,
  );
  if (status !== 0) process.exit(status ?? 1);
}

/** Compiles the SIMD routines twice: for TensorFlow.js's memory, and for one that threads share. */
export async function kernels() {
  const [source, output] = ["src/model/wasm/assembly", "src/model/wasm/kernels.generated.ts"];
  if (!isStale(output, [source])) return;
  const { main } = await import("assemblyscript/asc");
  const flags = "-O3 --enable simd --runtime stub --importMemory --noExportMemory --noAssert -o kernels.wasm";
  const builds = {
    UNSHARED: flags,
    SHARED: `${flags} --enable threads --sharedMemory --maximumMemory 65536`,
  };
  let text = "// Built from assembly/.\n";
  for (const [name, options] of Object.entries(builds)) {
    const { error, stderr } = await main([`${source}/index.ts`, "--baseDir", ROOT, ...options.split(" ")], {
      writeFile(_, binary) {
        text += `export const ${name}_BASE64: string = "${Buffer.from(binary).toString("base64")}";\n`;
      },
    });
    if (error) throw new Error(`The SIMD kernels did not compile:\n${stderr}`);
  }
  writeAtomically(join(ROOT, output), text);
}

/** Node's `import` scans all of a CommonJS package for its exports, which for TensorFlow.js takes 0.2 s. */
const REQUIRED = {
  name: "required",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^@tensorflow\/tfjs-(core|backend-wasm)$/ }, ({ path }) => ({
      path,
      namespace: "required",
    }));
    esbuild.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = requirePackage(${JSON.stringify(path)});`,
    }));
  },
};
const REQUIRE_PACKAGE = `import { createRequire as requireFrom } from "node:module";
const requirePackage = requireFrom(import.meta.url);`;

/** Bundles a program for Node, and returns its path. Packages stay outside the bundle. */
export async function bundle(entry, output) {
  await kernels();
  const { build } = await import("esbuild");
  // TensorFlow.js ships its gradients and its bare WebGPU backend only as modules that Node cannot load, so those are bundled.
  const packages = (esbuild) =>
    esbuild.onResolve({ filter: /^[^./]/ }, ({ path, kind, importer }) =>
      kind === "entry-point" ||
      /register_all_gradients|backend_webgpu/.test(path) ||
      (path === "long" && importer.includes("tfjs"))
        ? undefined
        : { path, external: true },
    );
  // A user's own bundler must still see what the library imports.
  const isCommand = !entry.startsWith("src/api/");
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`./${entry}`],
    plugins: [...(isCommand ? [REQUIRED] : []), { name: "packages", setup: packages }],
    banner: { js: isCommand ? REQUIRE_PACKAGE : "" },
    bundle: true,
    loader: { ".py": "text" },
    platform: "node",
    format: "esm",
    target: "node20",
    write: false,
  });
  writeAtomically(join(ROOT, output), outputFiles[0].contents, 0o755);
  return join(ROOT, output);
}

/** The command and the package's entry points. `define.js` is `collapse-lab` as a module of the user's gets it. */
export async function cli() {
  for (const name of ["index", "define", "maths"]) await bundle(`src/api/${name}.ts`, `dist/${name}.js`);
  return bundle("src/cli/main.ts", "dist/cli.js");
}

export async function types() {
  if (!isStale("dist/types/src/api/index.d.ts", ["src", "envs", "scripts/types.mjs"])) return;
  const { declarations } = await import("./types.mjs");
  rmSync(join(ROOT, "dist/types"), { recursive: true, force: true });
  for (const [path, text] of declarations(ROOT)) writeAtomically(join(ROOT, `dist/types/${path}.d.ts`), text);
}

export async function page() {
  await kernels();
  if (
    !isStale("dist/page/index.html", [
      "src",
      "claims",
      "envs",
      "examples",
      "public",
      "index.html",
      "vite.config.ts",
      "package.json",
    ])
  )
    return;
  console.error("Building the page…");
  const { build } = await import("vite");
  await build({ root: ROOT, logLevel: "warn" });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const targets = { kernels, cli, page, types };
  install();
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["kernels", "cli", "page"])
    await targets[name]();
}
