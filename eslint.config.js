import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import tseslint from "typescript-eslint";

/** What each layer may import. Everything else of ours is refused. */
const LAYERS = {
  envs: [],
  rl: [],
  model: ["rl"],
  methods: ["rl", "envs"],
  agents: ["rl", "envs", "model"],
  config: ["rl", "envs", "methods", "agents"],
  messages: ["envs", "agents", "config"],
  formats: ["agents", "config", "messages"],
  hub: ["rl", "model", "agents", "config"],
  analysis: ["rl", "config", "messages", "formats"],
  sweeps: ["rl", "agents", "config", "messages", "formats", "analysis"],
  train: ["envs", "rl", "model", "methods", "agents", "config", "messages", "formats"],
  bench: ["model", "agents", "config", "messages", "analysis", "train"],
  node: [
    "envs",
    "rl",
    "model",
    "methods",
    "agents",
    "config",
    "messages",
    "formats",
    "hub",
    "analysis",
    "train",
  ],
  worker: ["model", "agents", "config", "messages", "hub", "analysis", "train", "bench"],
  cli: [
    "envs",
    "rl",
    "methods",
    "agents",
    "config",
    "messages",
    "formats",
    "hub",
    "analysis",
    "sweeps",
    "train",
    "bench",
    "node",
  ],
  api: ["envs", "rl", "methods", "config", "train", "node"],
  ui: ["envs", "rl", "methods", "config", "messages", "formats", "hub", "analysis", "sweeps"],
};

/** The same for the folders of the page, which are named after what a user does there. */
const PAGE = {
  kit: [],
  state: ["kit"],
  lab: ["kit", "state"],
  learn: ["kit", "state", "lab"],
  diagnose: ["kit", "state", "lab"],
  experiments: ["kit", "state", "lab"],
  papers: ["kit", "state", "lab", "experiments"],
};

/** A pattern that refuses relative imports from those of `all` that `own` may not use. */
function onlyFrom(own, allowed, all) {
  const refused = all.filter((other) => other !== own && !allowed.includes(other));
  return {
    regex: `^(\\.\\./)+(src/)?(${refused.join("|")})(/|$)`,
    message: `${own} may import only: ${allowed.join(", ") || "itself"}.`,
  };
}

function layerPatterns(layer, allowed = LAYERS[layer]) {
  const tensors = { regex: "^@tensorflow/", message: "Tensors never leave model." };
  return [onlyFrom(layer, allowed, Object.keys(LAYERS)), ...(layer === "model" ? [] : [tensors])];
}

const restrict = (folder, patterns) => ({
  files: [`${folder}/**/*.{ts,tsx}`],
  ignores: ["**/*.test.{ts,tsx}"],
  rules: { "no-restricted-imports": ["error", { patterns }] },
});

const oneWayImports = [
  ...Object.keys(LAYERS).map((layer) =>
    restrict(layer === "envs" ? layer : `src/${layer}`, layerPatterns(layer)),
  ),
  restrict("claims", layerPatterns("claims", ["sweeps"])),
  ...Object.entries(PAGE).map(([folder, allowed]) =>
    restrict(`src/ui/${folder}`, [
      ...layerPatterns("ui"),
      onlyFrom(folder, allowed, [...Object.keys(PAGE), "app"]),
    ]),
  ),
];

export default tseslint.config(
  { ignores: ["dist", ".cache", "test-results", "playwright-report", "**/*.generated.ts"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      "no-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        { object: "Math", property: "random", message: "Draw from a seeded stream." },
      ],
    },
  },
  {
    files: ["{envs,src,claims,experiments}/**/*.{ts,tsx}"],
    ignores: ["**/*.test.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  {
    files: ["src/ui/**/*.{ts,tsx}"],
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  ...oneWayImports,
);
