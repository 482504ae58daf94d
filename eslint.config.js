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
  hub: ["rl", "model", "schema"],
  analysis: ["rl", "schema"],
  train: ["envs", "rl", "model", "methods", "agents", "schema", "analysis"],
  bench: ["hub", "train", "agents", "model", "analysis", "schema", "rl"],
  worker: ["hub", "agents", "model", "train", "bench", "analysis", "schema"],
  cli: ["hub", "agents", "model", "rl", "train", "bench", "analysis", "schema"],
  api: ["hub", "cli", "train", "schema", "methods", "envs", "rl"],
  ui: ["hub", "analysis", "schema", "methods", "envs", "rl"],
};

const oneWayImports = Object.entries({ ...LAYERS, claims: ["analysis"] }).map(([layer, allowed]) => {
  const refused = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(src/)?(${refused.join("|")})/`,
      message: `${layer} may import only: ${allowed.join(", ") || "itself"}.`,
    },
  ];
  if (layer !== "model") patterns.push({ regex: "^@tensorflow/", message: "Tensors never leave model." });
  return {
    files: [["envs", "claims"].includes(layer) ? `${layer}/**` : `src/${layer}/**`].map(
      (folder) => `${folder}/*.{ts,tsx}`,
    ),
    ignores: ["**/*.test.{ts,tsx}"],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
});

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
