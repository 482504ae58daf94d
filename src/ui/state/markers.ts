/** What the charts and figures say about each change of setting. */
import type { Config } from "../../schema/config";
import type { Arm, Experiment } from "../../schema/formats/experiment";
import type { Change } from "../../schema/formats/run";
import { settingOf } from "../../schema/registry";
import { controllerChanges, controllerTitles, settingsAt, type Recorded } from "./controlled";
import { describeChange, describeValue, impliedBy } from "./names";
import type { Marker, Series } from "./types";

/** A controller's changes of one setting that are at most this many steps apart share a marker. */
const PAUSE_STEPS = 10;

type Mark = Omit<Marker, "armId">;

function userMarks(config: Config, changes: readonly Change[]): Mark[] {
  return [...new Set(changes.map(({ step }) => step))].map((step) => {
    const together = changes.filter((change) => change.step === step);
    const algorithm = together.find(({ path }) => path === "algorithm")?.value as
      Config["algorithm"] | undefined;
    const implied = algorithm ? impliedBy(config, algorithm) : {};
    const labels = together
      .filter(({ path, value, ramp }) => ramp || implied[path] !== value)
      .map((change) => describeChange(config, change));
    return { step, label: labels.join(", "), paths: together.map(({ path }) => path) };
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
      return { step, label: `${what} (by ${who}${seeds > 1 ? ", in the first seed" : ""})`, paths: [path] };
    });
  });
}

/** Each arm's changes, a marker for each step. With `series`, they include those that controllers have made so far. */
export function markersOf(experiment: Experiment, series?: (armId: number, key: string) => Series): Marker[] {
  return experiment.arms.flatMap((arm) => {
    const marks = [
      ...userMarks(
        experiment.config,
        arm.changes.filter(({ step }) => step > (arm.fork?.step ?? 0)),
      ),
      ...(series ? controllerMarks(experiment, arm, (key) => series(arm.id, key)) : []),
    ];
    return [...new Set(marks.map(({ step }) => step))]
      .sort((a, b) => a - b)
      .map((step) => {
        const together = marks.filter((mark) => mark.step === step);
        const label = together.map((mark) => mark.label).join(", ");
        return { armId: arm.id, step, label, paths: together.flatMap(({ paths }) => paths) };
      });
  });
}
