import { execFileSync } from "node:child_process";

/** Runs the built `collapse-lab train`, and gives its lines. */
export function train(...flags) {
  const output = execFileSync(process.execPath, ["dist/cli.js", "train", ...flags], {
    encoding: "utf8",
    stdio: "pipe",
  });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The gradient norms of the specs' small experiment with no changes, from the command line. */
export function plainCurve(steps) {
  const lines = train("--set", "groups=8", "--set", "metrics.probeEvery=0", "--steps", String(steps));
  return lines.map((line) => line["actor/grad_norm"] ?? null);
}
