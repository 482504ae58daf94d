// The pilot that chooses a learning rate for each of RAGEN's tasks. It trains the baseline alone, on pilot seeds.
import { mean } from "simple-statistics";
import { RAGEN, GAE, SUCCESS, THREE_TASKS } from "../claims/setups";
import type { Claim } from "../src/sweeps/claims/claim";
import { curveOf, planClaim } from "../src/sweeps/claims/runs";
import { evaluate, final, peak, start } from "../src/sweeps/claims/statistics";
import { recordsOf } from "./studies";
import { figure, table } from "./tables";

const PILOT_SEEDS = [1, 2, 3];
const RATES = [0.002, 0.004, 0.008];
const USUAL_RATE = 0.001;
const ARM = "PPO";

/** The start, peak and end of success, averaged over the seeds. A run that diverged has none left. */
async function course(task: Claim["arms"][string], learningRate: number): Promise<number[]> {
  const pilot = { setup: RAGEN, arms: { [ARM]: { ...task, ...GAE, learningRate } }, seeds: PILOT_SEEDS };
  const curves = (await recordsOf(planClaim(pilot))).map((run) => curveOf(pilot, ARM, SUCCESS, run));
  const averaged = curves[0].map((_, point) => mean(curves.map((curve) => curve[point] ?? 0)));
  return [start, peak, final].map((take) => evaluate(take(ARM, SUCCESS), () => averaged, RAGEN.every));
}

const risesAndFalls = ([first, top, last]: number[]): boolean => top >= first + 0.1 && last <= 0.8 * top;

/** A task takes the lowest rate at which the baseline rises and then falls, or else the usual rate. */
export async function rates(): Promise<string> {
  const rows: string[][] = [];
  for (const [name, task] of Object.entries(THREE_TASKS)) {
    const courses: number[][] = [];
    for (const rate of RATES) courses.push(await course(task, rate));
    const chosen = RATES[courses.findIndex(risesAndFalls)] ?? USUAL_RATE;
    rows.push([name, ...courses.map((each) => each.map((value) => figure(value)).join(" → ")), `${chosen}`]);
  }
  return table(["Task", ...RATES.map((rate) => `At ${rate}`), "Chosen"], rows);
}
