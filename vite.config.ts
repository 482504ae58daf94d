import { basename } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

export default defineConfig({
  // Relative addresses, so that the built page works under any sub-path of any static host.
  base: "./",
  envPrefix: "LAB_PUBLIC_",
  build: { outDir: "dist/page", emptyOutDir: true, chunkSizeWarningLimit: 1000 },
  // A class is named after its sheet, as in `says_task`, which can be read in a browser's tools and in tests.
  css: { modules: { generateScopedName: (name, file) => `${basename(file, ".module.css")}_${name}` } },
  worker: {
    format: "es",
    // Lazy chunks must not import from a worker's entry, which a browser may then run a second time.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [{ name: "core", tags: ["$initial"], test: (id) => !id.includes("/src/worker/") }],
        },
      },
    },
  },
  plugins: [
    react(),
    {
      // KaTeX lists each font in three formats, and every browser that runs the lab reads the first.
      name: "katex-woff2-only",
      enforce: "pre",
      transform: (css, id) =>
        id.endsWith("katex.min.css") ? css.replace(/,url\([^)]+\) format\("(woff|truetype)"\)/g, "") : null,
    },
    {
      // Under the C locale WebKit reports the language "C". uPlot hands that to Intl as it loads, which throws.
      name: "uplot-in-english",
      transform: (code, id) => (id.endsWith("uPlot.esm.js") ? code.replace("nav.language", '"en"') : null),
    },
    {
      // By this the service worker tells the built lab from another program at the same address.
      name: "mark-the-page",
      apply: "build",
      transformIndexHtml: () => [
        { tag: "meta", attrs: { name: "application-name", content: "Collapse Lab" }, injectTo: "head" },
      ],
    },
    VitePWA({
      strategies: "injectManifest",
      srcDir: "src/worker",
      filename: "sw.ts",
      // The page registers the service worker itself, after the first step, and a new version waits.
      registerType: "prompt",
      injectRegister: false,
      manifest: {
        name: "Collapse Lab",
        short_name: "Collapse Lab",
        description: "Train a reasoning agent in the browser, watch it collapse, and rescue it.",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
      injectManifest: {
        globPatterns: ["**/*.{html,js,css,wasm,bin,json,svg,png,woff2,gz}"],
        maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
        rollupFormat: "iife",
        buildPlugins: { vite: [{ name: "quiet", config: () => ({ logLevel: "warn" }) }] },
      },
    }),
  ],
});
