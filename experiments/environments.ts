import { mean } from "simple-statistics";
import { sparse } from "./arms";
import { freshSeeds, trainArms, type Arm } from "./runs";
import { figure, table, valuesAt, withInterval, withRange } from "./tables";

/** Every task at the paper's entropy bonus, with nothing out of reach. */
const TASKS: Record<string, Arm> = {
  Sokoban: { preset: "template-collapse", set: ["entropyCoef=0.001", "outOfReach=0"], steps: 300 },
  Bandit: { preset: "bandit-reversed", set: ["bandit.reversed=false"], steps: 100 },
  "Reversed bandit": { preset: "bandit-reversed", steps: 100 },
  Math: { preset: "math-collapse", set: ["entropyCoef=0.001", "outOfReach=0"], steps: 300 },
  FrozenLake: { preset: "frozen-lake", steps: 200 },
  Countdown: { preset: "countdown", steps: 400 },
  Search: { preset: "search", steps: 300 },
  Shop: { preset: "shop", steps: 200 },
  Code: { preset: "code", steps: 200 },
};

const MARGIN = 0.2;
const SOLVED = 0.95;

async function row(name: string, task: Arm): Promise<string[]> {
  const arm = (...set: string[]): Arm => sparse({ ...task, set: [...(task.set ?? []), ...set] }, task.steps);
  const arms = { plain: arm(), filter: arm("filter.enabled=true"), blind: arm("blind=true") };
  const runs = await trainArms(arms, freshSeeds(5));
  const base = mean(valuesAt(runs.plain, "val/success", 0));
  const [plain, filter, blind] = [runs.plain, runs.filter, runs.blind].map((each) =>
    valuesAt(each, "val/success"),
  );
  const end = mean(plain);
  const learned = (end - base >= MARGIN || end > SOLVED) && end - mean(blind) >= MARGIN;
  const figures = [figure(base), ...[plain, filter, blind].map(withRange), withInterval(filter, plain)];
  return [name, String(task.steps), ...figures, learned ? "yes" : "**no**"];
}

/** Held-out success on every environment: without the filter, with it, and with the observation withheld. */
export async function environments(): Promise<string> {
  const rows: string[][] = [];
  for (const [name, task] of Object.entries(TASKS)) rows.push(await row(name, task));
  return table(["Task", "Steps", "Base", "No filter", "Filter", "Blind", "Filter's gain", "Learned"], rows);
}
