// Packs `collapse-lab bench --backend webgpu` with this Node, Dawn and a Vulkan loader, for a Linux machine that has
// the same kind of processor and nothing but a graphics driver.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { build } from "esbuild";
import { kernels, ROOT } from "./build.mjs";

const MOST_MIB = 64;
const BASES = ["sokoban-v1.bin", "sokoban-v1-transformer.bin"];
const RUN = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
LD_LIBRARY_PATH="$here/lib\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" exec "$here/node" "$here/dist/bench.mjs" "$@"
`;
/** What the CommonJS packages in the bundle expect. */
const BANNER = `import { createRequire as requireFrom } from "node:module";
const [require, __dirname] = [requireFrom(import.meta.url), import.meta.dirname];`;

const command = new Command("pack-gpu-bench")
  .argument("[archive]", "the file to write", "dist/gpu-bench.tar.gz")
  .option("--loader <file>", "a libvulkan.so.1, such as the one beside Chromium (default: the system's)")
  .parse();
const archive = resolve(command.processedArgs[0]);
if (process.platform !== "linux")
  command.error("error: The pack holds this Node, so it must be made on Linux.");
const loader =
  command.opts().loader ?? /libvulkan\.so\.1 .*=> (.*)/.exec(execFileSync("/sbin/ldconfig", ["-p"]))?.[1];
if (!existsSync(loader ?? ""))
  command.error(
    "error: No Vulkan loader was found. Install libvulkan1, or name a libvulkan.so.1 with --loader.",
  );

const scratch = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const folder = join(scratch, "gpu-bench");
const copy = (from, to, filter) =>
  cpSync(from, join(folder, to), { recursive: true, dereference: true, filter });
try {
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const install = ["install", `webgpu@${peerDependencies.webgpu}`, "--prefix", scratch, "--ignore-scripts"];
  execFileSync("npm", [...install, "--no-audit", "--no-fund"], { stdio: ["ignore", 2, 2] });
  const isOurs = (path) =>
    !path.endsWith(".dll") && (!path.endsWith(".node") || path.includes(`linux-${process.arch}`));
  copy(join(scratch, "node_modules/webgpu"), "node_modules/webgpu", isOurs);
  copy(process.execPath, "node");
  copy(loader, "lib/libvulkan.so.1");
  for (const base of BASES) copy(join(ROOT, "public/base", base), `public/base/${base}`);
  const simd = "tfjs-backend-wasm-simd.wasm";
  copy(join(ROOT, "node_modules/@tensorflow/tfjs-backend-wasm/dist", simd), `dist/${simd}`);
  writeFileSync(join(folder, "run"), RUN, { mode: 0o755 });
  await kernels();
  await build({
    entryPoints: [join(ROOT, "experiments/gpuBench.ts")],
    outfile: join(folder, "dist/bench.mjs"),
    bundle: true,
    platform: "node",
    format: "esm",
    banner: { js: BANNER },
    external: ["esbuild", "@jax-js/jax"],
  });
  mkdirSync(join(archive, ".."), { recursive: true });
  execFileSync("tar", ["-czf", archive, "-C", scratch, "gpu-bench"]);
} finally {
  rmSync(scratch, { recursive: true });
}

const mib = statSync(archive).size / 2 ** 20;
console.log(`${archive} has ${mib.toFixed(1)} MiB. Unpack it with tar, and start gpu-bench/run.`);
if (mib > MOST_MIB) command.error(`error: That is over ${MOST_MIB} MiB. An older Node is smaller.`);
