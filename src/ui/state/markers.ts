/** What the charts and figures say about each change of setting. */
import type { Config } from "../../config";
import type { Arm, Experiment } from "../../formats/experiment";
import type { Change } from "../../config/run";
import { settingOf } from "../../config/registry";
import { controllerChanges, controllerTitles, settingsAt, type Recorded } from "./controlled";
import { describeChange, describeValue, impliedBy } from "./names";
import type { Marker, Series } from "./types";

/** A controller's changes of one setting that are at most this many steps apart share a marker. */
const PAUSE_STEPS = 10;

interface Mark extends Pick<Change, "step" | "path"> {
  /** Empty where another change of the same step tells it. */
  readonly label: string;
}

function userMarks({ config }: Experiment, { changes }: Arm): Mark[] {
  return changes.map((change) => {
    const algorithm = changes.find(({ step, path }) => step === change.step && path === "algorithm");
    const implied = algorithm && impliedBy(config, algorithm.value as Config["algorithm"])[change.path];
    return {
      ...change,
      label: implied === change.value && !change.ramp ? "" : describeChange(config, change),
    };
  });
}

function controllerMarks({ config, seeds }: Experiment, { changes, fork }: Arm, recorded: Recorded): Mark[] {
  const schedule = { config, changes };
  return controllerChanges(schedule, recorded).flatMap((all) => {
    const made = all.filter(({ step }) => step > (fork?.step ?? 0));
    const follows = (index: number): boolean => made[index]?.step - made[index - 1]?.step <= PAUSE_STEPS;
    return made.flatMap(({ step, path, value }, index) => {
      if (follows(index)) return [];
      const who = controllerTitles(settingsAt(schedule, recorded, step - 1));
      const what = follows(index + 1)
        ? `${settingOf(config, path).label} keeps changing`
        : describeValue(config, path, value, 3);
      return { step, path, label: `${what} (by ${who}${seeds > 1 ? ", in the first seed" : ""})` };
    });
  });
}

/** Each arm's changes, a marker for each step. With `series`, they include those that controllers have made so far. */
export function markersOf(experiment: Experiment, series?: (armId: number, key: string) => Series): Marker[] {
  return experiment.arms.flatMap((arm) => {
    const own = userMarks(experiment, arm).filter(({ step }) => step > (arm.fork?.step ?? 0));
    const marks = [...own, ...(series ? controllerMarks(experiment, arm, (key) => series(arm.id, key)) : [])];
    const steps = [...new Set(marks.map(({ step }) => step))].sort((a, b) => a - b);
    return steps.map((step) => {
      const together = marks.filter((mark) => mark.step === step);
      const label = together.flatMap((mark) => mark.label || []).join(", ");
      return { armId: arm.id, step, label, paths: together.map(({ path }) => path) };
    });
  });
}
