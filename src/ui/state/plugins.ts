/** Brings the user's plugins into the page, and the open run up to date when one of them has been edited. */
import { tried } from "../../config/errors";
import type { Experiment } from "../../formats/experiment";
import { parseExperiment } from "../../formats/parseExperiment";
import { loadPlugin } from "../../config/plugins/module";
import type { Path } from "../../config/settings";
import type { PluginSource } from "../../config/plugins/source";
import type { Lab } from "./createLab";
import { pluginsOf, presetExperiment } from "./experiments";
import type { LabState } from "./types";
import { withPlugin } from "../../config/plugins/register";
import { settingOf, withRegistry, type Registry } from "../../config/registry";

/**
 * An experiment for the settings that there are now. Those that have gone are left out, and one that stood at its
 * default follows an edit of that default. Throws an InputError if what is left cannot run.
 */
function refitted(experiment: Experiment, registry: Registry): Experiment {
  const exists = (path: string): boolean => Object.hasOwn(registry.settings, path);
  const values = Object.entries(experiment.config).filter(([path, value]) => {
    const [old, now] = [settingOf(experiment.config, path as Path), registry.settings[path as Path]];
    return exists(path) && (old.default === now.default || value !== old.default);
  });
  const arms = experiment.arms.map((arm) => ({
    ...arm,
    changes: arm.changes.filter(({ path }) => exists(path)),
  }));
  return parseExperiment({ ...experiment, config: Object.fromEntries(values), arms }, registry);
}

/** The step that a run was begun again for, in case the edited code fails on the way there. */
const aims = new WeakMap<Lab, { runId: LabState["runId"]; step: number }>();

/** Steps that the old code trained would not replay, so the run begins again and trains to where it was. */
function trainAgain(lab: Lab, file: string, experiment: Experiment): void {
  const { answers, selected, cursor, head, fault, runId } = lab.store.getState();
  const aim = aims.get(lab);
  const last = fault && aim?.runId === runId ? Math.max(cursor, aim.step) : cursor;
  const { step, speed } = lab.coordinator.player.goal ?? { step: last, speed: "max" };
  lab.begin(experiment, answers);
  aims.set(lab, { runId: lab.store.getState().runId, step: last });
  lab.select(selected);
  const again = " Training begins again with the new code; the earlier run is under Open.";
  lab.say(`Reloaded ${file}.${head > 0 ? again : ""}`);
  if (step > 0) void lab.runTo(step, speed);
}

/** Loads a module in place of any earlier version of its file. If it cannot, it throws and changes nothing. */
export async function adoptPlugin(lab: Lab, source: PluginSource): Promise<void> {
  const { file } = source;
  const isUsed = (experiment: Experiment): boolean =>
    pluginsOf(experiment).some((each) => each.file === file);
  const plugin = await loadPlugin(source);
  const { experiment, runId, registry: before } = lab.store.getState();
  const registry = withPlugin(before, plugin);
  lab.store.setState({ registry });
  if (!runId) return;
  const renewed = { ...experiment, config: withRegistry(experiment.config, registry) };
  if (!isUsed(experiment) && !isUsed(renewed)) {
    lab.coordinator.edit(renewed);
    // The run may come to use it, so its workers need the new code too.
    for (const session of lab.coordinator.sessions.values()) session.replaceWorker();
    return lab.say(`Reloaded ${file}.`);
  }
  const { refusal } = tried(() => trainAgain(lab, file, refitted(experiment, registry)));
  if (!refusal) return;
  const { backend, locked, questions } = experiment;
  lab.begin(
    { ...presetExperiment(experiment.preset), backend, locked, questions },
    lab.store.getState().answers,
  );
  const [cause] = refusal.split(" Links and runs");
  lab.say(`The run that was open does not fit the new ${file}, and is kept under Open. ${cause}`, "error");
}
