import { freshSeeds, trainArms } from "./runs";
import { table, valuesAt, withRange } from "./tables";

const STEPS = 200;
const SEEDS = 3;

const CASES: readonly [task: string, algorithm: string, preset: string, modes: readonly string[]][] = [
  ["Diagnosis", "grpo", "self-locking", ["as"]],
  ["Diagnosis", "ppo", "self-locking", ["off", "as+bt"]],
  ["Diagnosis", "gspo", "self-locking", ["off", "as+bt"]],
  ["Preference", "grpo", "preference", ["off", "as+bt"]],
];

const KEYS = ["val/success", "val/success_blanked", "probe/as", "probe/absorbed"];

/** AReW with queries critiqued alone, under other algorithms, and on the other task. */
export async function arew(): Promise<string> {
  const sparse = [`metrics.validateEvery=${STEPS}`, "metrics.probeEvery=0", "metrics.informationEvery=0"];
  const rows: string[][] = [];
  for (const [task, algorithm, preset, modes] of CASES) {
    for (const mode of modes) {
      const arm = { preset, set: [`algorithm=${algorithm}`, `arew.mode=${mode}`, ...sparse], steps: STEPS };
      const runs = (await trainArms({ arm }, freshSeeds(SEEDS))).arm;
      rows.push([
        task,
        algorithm.toUpperCase(),
        `\`${mode}\``,
        ...KEYS.map((key) => withRange(valuesAt(runs, key))),
      ]);
    }
  }
  return table(
    [
      "Task",
      "Algorithm",
      "`arew.mode`",
      "Success",
      "Replies withheld",
      "Informative queries",
      "Replies absorbed",
    ],
    rows,
  );
}
