import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { kernels, ROOT } from "../../scripts/build.mjs";
import { host } from "../support/host.mjs";

/** Chromium's flags for WebGPU on SwiftShader, which needs no graphics card. */
export const SOFTWARE_ADAPTER = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

/** Builds the harness in a temporary folder, and serves it with the base policies. */
export async function hostHarness() {
  await kernels();
  const folder = await mkdtemp(join(tmpdir(), "collapse-lab-webgpu-"));
  await build({
    entryPoints: [join(ROOT, "e2e/webgpu/harness.ts")],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    loader: { ".wasm": "file" },
  });
  await cp(join(ROOT, "public/base"), join(folder, "base"), { recursive: true });
  await writeFile(join(folder, "index.html"), "<!doctype html><title>WebGPU harness</title>");
  const server = await host(folder);
  return {
    /** A fresh module worker, in which `harness` is a global. */
    async open(page) {
      await page.goto(server.address);
      const [worker] = await Promise.all([
        page.waitForEvent("worker"),
        page.evaluate(
          () =>
            new Promise((resolve, reject) => {
              globalThis.worker = Object.assign(new Worker("harness.js", { type: "module" }), {
                onmessage: () => resolve(),
                onerror: ({ message }) => reject(new Error(message)),
              });
            }),
        ),
      ]);
      return worker;
    },
    async close() {
      server.close();
      await rm(folder, { recursive: true });
    },
  };
}
