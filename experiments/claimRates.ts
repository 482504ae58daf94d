// The pilot that chooses a learning rate for each of RAGEN's tasks. It trains the baseline alone, on pilot seeds.
import { mean } from "simple-statistics";
import { RAGEN, GAE, SUCCESS, THREE_TASKS } from "../claims/setups";
import type { Claim } from "../src/analysis/claims/claim";
import { curveOf, jobOf } from "../src/analysis/claims/runs";
import { evaluate, final, peak, start } from "../src/analysis/claims/statistics";
import type { Job } from "../src/schema/sweeps/sweep";
import { cachedReports, fillCache } from "./runCache";
import { figure, table } from "./tables";

const PILOT_SEEDS = [1, 2, 3];
const RATES = [0.002, 0.004, 0.008];
const USUAL_RATE = 0.001;
const ARM = "PPO";

type Pilot = Pick<Claim, "setup" | "arms">;

const pilotsOf = (task: Claim["arms"][string]): Pilot[] =>
  RATES.map((learningRate) => ({ setup: RAGEN, arms: { [ARM]: { ...task, ...GAE, learningRate } } }));
const jobsOf = (pilot: Pilot): Job[] => PILOT_SEEDS.map((seed) => jobOf(pilot, ARM, seed));

const PILOT_JOBS: readonly Job[] = Object.values(THREE_TASKS).flatMap(pilotsOf).flatMap(jobsOf);

/** The start, peak and end of success, averaged over the seeds. A run that diverged has none left. */
function course(pilot: Pilot): number[] {
  const curves = jobsOf(pilot).map((job) => curveOf(pilot, ARM, SUCCESS, cachedReports(job)));
  const averaged = curves[0].map((_, point) => mean(curves.map((curve) => curve[point] ?? 0)));
  return [start, peak, final].map((take) => evaluate(take(ARM, SUCCESS), () => averaged, RAGEN.every));
}

const risesAndFalls = ([first, top, last]: number[]): boolean => top >= first + 0.1 && last <= 0.8 * top;

/** A task takes the lowest rate at which the baseline rises and then falls, or else the usual rate. */
export async function rates(): Promise<string> {
  await fillCache(PILOT_JOBS, { fresh: false });
  const rows = Object.entries(THREE_TASKS).map(([name, task]) => {
    const courses = pilotsOf(task).map(course);
    const chosen = RATES[courses.findIndex(risesAndFalls)] ?? USUAL_RATE;
    return [name, ...courses.map((each) => each.map((value) => figure(value)).join(" → ")), `${chosen}`];
  });
  return table(["Task", ...RATES.map((rate) => `At ${rate}`), "Chosen"], rows);
}
