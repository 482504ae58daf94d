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
  schema: ["rl", "envs", "methods", "agents"],
  hub: ["agents", "rl", "model", "schema"],
  analysis: ["rl", "schema"],
  train: ["envs", "rl", "model", "methods", "agents", "schema", "analysis"],
  bench: ["hub", "train", "agents", "model", "analysis", "schema", "rl"],
  worker: ["hub", "agents", "model", "train", "bench", "analysis", "schema"],
  node: ["hub", "agents", "model", "rl", "envs", "train", "analysis", "schema"],
  cli: ["node", "hub", "agents", "model", "rl", "train", "bench", "analysis", "schema"],
  api: ["node", "hub", "train", "schema", "methods", "envs", "rl"],
  ui: ["hub", "analysis", "schema", "methods", "envs", "rl"],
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
  restrict("claims", layerPatterns("claims", ["analysis"])),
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
