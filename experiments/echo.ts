import { mean } from "simple-statistics";
import { sparse } from "./arms";
import { arm, FAILURE_ARMS, IDENTICAL, meanOver } from "./failures";
import { freshSeeds, trainArms, type Arm, type Reports } from "./runs";
import { figure, table, withInterval, withRange } from "./tables";

/** StarPO-S against StarPO, which is what `echo-trap` trains with, over each run's last 100 steps. */
export async function starpo(): Promise<string> {
  const arms = { plain: FAILURE_ARMS.echo, stabilised: arm("echo-trap", ["algorithm=starpo-s"]) };
  const runs = await trainArms(arms, freshSeeds(20));
  const measures = {
    "Identical groups": IDENTICAL,
    Entropy: "probe/entropy",
    "True claims": "probe/grounded",
    Success: "val/success",
  };
  const rows = Object.entries(measures).map(([name, key]) => {
    const [plain, stabilised] = [runs.plain, runs.stabilised].map((each) =>
      each.map((run) => meanOver(run, key, 100)),
    );
    return [name, withRange(plain), withRange(stabilised), withInterval(stabilised, plain)];
  });
  return table(["Measure", "StarPO", "StarPO-S", "Difference [95% interval]"], rows);
}

const SOKOBAN = ["env=sokoban", "stepCost=0.1"];
const REUSED = ["rolloutReuse=5", "learningRate=0.002"];

/** Changes to `echo-trap`, other than the claims' higher learning rate, that might bring about RAGEN's fall in reward. */
const PROVOCATIONS: readonly [name: string, set: string[], steps: number][] = [
  ["Bandit, rollouts used 5 times, rate 0.002", REUSED, 80],
  ["Sokoban, rollouts used 5 times, rate 0.002", [...SOKOBAN, ...REUSED], 80],
  ["Bandit, longer", [], 1500],
];

const SPAN = 10;

/** Training success, averaged over 10 steps. A run has fallen if it ends under half its peak. */
function course(run: Reports): { peak: number; end: number; fellAt?: number } {
  const smooth = run.map(({ step }) => meanOver(run, "train/success", SPAN, step));
  const peak = Math.max(...smooth.slice(Math.min(SPAN, run.length) - 1));
  const end = smooth.at(-1)!;
  const top = smooth.indexOf(peak);
  return {
    peak,
    end,
    fellAt: end < peak / 2 ? smooth.findIndex((value, step) => step > top && value < peak / 2) : undefined,
  };
}

/** Looks for a fall in reward, and for GRPO failing before PPO. The two differ only in their advantages. */
export async function echoSearch(): Promise<string> {
  const rows: string[][] = [];
  for (const [name, set, steps] of PROVOCATIONS) {
    const using = (advantage: string): Arm =>
      sparse({ preset: "echo-trap", set: [...set, `advantage=${advantage}`], steps }, 0);
    const arms = await trainArms({ GRPO: using("grpo"), PPO: using("gae") }, freshSeeds(3));
    for (const [algorithm, runs] of Object.entries(arms)) {
      const courses = runs.map(course);
      const perSeed = (steps: (number | false | undefined)[]): string =>
        steps.map((step) => step || "–").join(", ");
      rows.push([
        algorithm === "GRPO" ? `${name}, ${steps} steps` : "",
        algorithm,
        `${figure(mean(courses.map(({ peak }) => peak)))} → ${figure(mean(courses.map(({ end }) => end)))}`,
        figure(mean(runs.map((run) => meanOver(run, IDENTICAL, SPAN)))),
        perSeed(runs.map((run) => run.find(({ step }) => meanOver(run, IDENTICAL, SPAN, step) >= 0.3)?.step)),
        perSeed(courses.map(({ fellAt }) => fellAt)),
        perSeed(runs.map((run) => run.length <= steps && run.length)),
      ]);
    }
  }
  return table(
    [
      "Setup",
      "Advantage",
      "Success, peak → end",
      "Identical groups at the end",
      "Repeating from",
      "Fell at",
      "Diverged at",
    ],
    rows,
  );
}
