import { withCompanions, type Accompanied } from "../../schema/companions";
import { configure, differences, parseOverrides, type Overrides } from "../../schema/config";
import { InputError } from "../../schema/errors";
import { cleanName, type Experiment } from "../../schema/experiment";
import { SETTINGS } from "../../schema/settings";
import { armConfig, armOf, changeArm, forkArm, replaceFuture, withoutArm, withRandomControl } from "./arms";
import { withoutOldBundle } from "./bundles";
import type { Coordinator } from "./coordinator";
import { needsRestart, withConfig } from "./experiments";
import { describeValues, remedyName } from "./names";
import { isRemedyOn, remedySettings } from "./remedy";
import type { Session } from "./session";
import type { LabActions } from "./types";

type ArmActions = Pick<
  LabActions,
  "set" | "setRemedy" | "fork" | "forkRandomControl" | "select" | "renameArm" | "removeArm" | "recover"
>;

function renamed(experiment: Experiment, armId: number, name: string): Experiment {
  return { ...experiment, arms: experiment.arms.map((arm) => (arm.id === armId ? { ...arm, name } : arm)) };
}

/** The actions that change, fork and remove arms. */
export function armActions(coordinator: Coordinator): ArmActions {
  let lastId = 0;
  /** The arms that a change of setting made, without a fork being asked for. */
  const unasked = new WeakSet<Session>();

  function requireLive(armId: number): void {
    const { name } = armOf(coordinator.state.experiment, armId);
    const session = coordinator.sessions.get(armId);
    if (session?.ended && coordinator.edge >= session.head) {
      throw new InputError(
        `“${name}” ended at step ${session.head}. Move the cursor back to go on from an earlier step.`,
      );
    }
  }

  /** Adds the arm that `make` forks under a new id, and gives it its parent's past. */
  function add(make: (id: number) => Experiment): number {
    const id = Math.max(lastId, ...coordinator.state.experiment.arms.map((arm) => arm.id)) + 1;
    const experiment = make(id);
    const { fork } = armOf(experiment, id);
    const past = fork && coordinator.sessions.get(fork.parent)?.pastUntil(fork.step);
    lastId = id;
    coordinator.edit(experiment, { selected: id }, past && { [id]: past });
    return id;
  }

  /** `given`, and what must come with it on this arm's next step. */
  function accompanied(armId: number, given: Overrides): Accompanied {
    const { experiment } = coordinator.state;
    const [arm, step] = [armOf(experiment, armId), coordinator.edge + 1];
    return withCompanions(armConfig(experiment, arm, step), withoutOldBundle(experiment, arm, step, given));
  }

  function fork(given: Overrides, name?: string, parent = coordinator.state.selected): number {
    const { experiment } = coordinator.state;
    requireLive(parent);
    const { overrides, note } = accompanied(parent, given);
    name ||= describeValues(parseOverrides(given));
    const id = add((id) =>
      forkArm(experiment, { id, fork: { parent, step: coordinator.edge }, name }, overrides),
    );
    if (note) coordinator.say(note);
    return id;
  }

  function forkUnasked(overrides: Overrides, name?: string): void {
    const id = fork(overrides, name);
    unasked.add(coordinator.sessions.get(id)!);
  }

  function forkRandomControl(): number {
    const { experiment, selected } = coordinator.state;
    const { edge } = coordinator;
    requireLive(selected);
    const id = add((id) => withRandomControl(experiment, id, selected, edge));
    const from = armOf(coordinator.state.experiment, id).fork?.step ?? edge;
    if (from < edge)
      coordinator.say(
        `The control leaves at step ${from}, where the filter came on, and catches up from there.`,
      );
    const rule = armConfig(experiment, armOf(experiment, selected), edge + 1)["filter.strategy"];
    if (rule !== "top-p" && rule !== "random")
      coordinator.say(
        `The control keeps as many groups as the rule top-p would, which may not be as many as ${rule}.`,
      );
    return id;
  }

  /** Changes the selected arm's next step. An unasked fork that is thereby its parent again goes away. */
  function changeNext({ overrides, note }: Accompanied): void {
    const { experiment: before, selected } = coordinator.state;
    const step = coordinator.edge + 1;
    const experiment = changeArm(before, selected, step, overrides);
    const { fork } = armOf(before, selected);
    const configOf = (id: number) => armConfig(experiment, armOf(experiment, id), step);
    const isUndone =
      unasked.has(coordinator.sessions.get(selected)!) &&
      fork?.step === step - 1 &&
      differences(configOf(selected), configOf(fork.parent)).length === 0;
    if (isUndone) coordinator.edit(withoutArm(before, selected), { selected: fork.parent });
    else coordinator.edit(experiment);
    if (note) coordinator.say(note);
  }

  function restartWith(overrides: Overrides): true {
    const { experiment: before, head } = coordinator.state;
    const { experiment, dropped } = withConfig(before, overrides);
    coordinator.restart(experiment);
    if (head > 0)
      coordinator.say("That setting cannot change during a run, so training starts again from step 0.");
    for (const path of dropped)
      coordinator.say(
        `“${SETTINGS[path].label}” is now ${experiment.config[path]}, since it cannot work otherwise here.`,
      );
    return true;
  }

  function set(overrides: Overrides, forkName?: string): true {
    const { experiment, selected } = coordinator.state;
    if (needsRestart(experiment.config, overrides)) return restartWith(overrides);
    const { edge } = coordinator;
    const arm = armOf(experiment, selected);
    const current = armConfig(experiment, arm, edge + 1);
    const change = accompanied(selected, overrides);
    if (differences(current, configure(current, change.overrides)).length === 0) return true;
    requireLive(selected);
    const past = `“${arm.name}” has already trained past step ${edge}`;
    if ((coordinator.sessions.get(selected)?.claimed ?? 0) <= edge) {
      changeNext(change);
    } else if (experiment.locked.includes("arms")) {
      throw new InputError(`${past}, and this link locks forking. Move the time cursor to the end first.`);
    } else {
      forkUnasked(overrides, forkName);
      coordinator.say(`${past}, so the change went to a new arm.`);
    }
    return true;
  }

  function setRemedy(on: boolean): true {
    const { experiment, selected } = coordinator.state;
    const { preset, arms } = experiment;
    const arm = armOf(experiment, selected);
    const current = armConfig(experiment, arm, coordinator.edge + 1);
    if (isRemedyOn(preset, current) === on) return true;
    const settings = remedySettings(preset, on);
    const name = remedyName(preset, { ...current, ...settings });
    if (arms.length > 1) return set(settings, name);
    forkUnasked(settings, name);
    return true;
  }

  return {
    set: (overrides, report) => coordinator.attempt(() => set(overrides), report) ?? false,
    setRemedy: (on) => coordinator.attempt(() => setRemedy(on)) ?? false,
    fork: (overrides = {}, { name, from } = {}) => coordinator.attempt(() => fork(overrides, name, from)),
    forkRandomControl: () => coordinator.attempt(forkRandomControl),

    select(armId) {
      if (coordinator.sessions.has(armId)) coordinator.publish({ selected: armId });
    },

    renameArm(armId, name) {
      if (cleanName(name)) coordinator.edit(renamed(coordinator.state.experiment, armId, cleanName(name)));
      else coordinator.say("An arm's name cannot be empty.", "error");
    },

    removeArm: (armId) =>
      coordinator.attempt(() => {
        const { experiment: before, selected } = coordinator.state;
        const experiment = withoutArm(before, armId);
        lastId = Math.max(lastId, armId);
        coordinator.edit(experiment, {
          selected: selected === armId ? experiment.arms.at(-1)?.id : selected,
        });
      }),

    recover() {
      const { fault, experiment } = coordinator.state;
      if (fault?.kind !== "diverged") return coordinator.retry();
      const { armId, goodStep } = fault;
      const changes = armOf(experiment, armId).changes.filter(({ step }) => step <= goodStep);
      const past = coordinator.sessions.get(armId)?.pastUntil(goodStep);
      coordinator.player.release();
      coordinator.edit(
        replaceFuture(experiment, armId, goodStep, changes),
        { fault: undefined, selected: armId, cursor: goodStep },
        past && { [armId]: past },
      );
      coordinator.say(`Back at step ${goodStep}, with the settings of that step.`);
    },
  };
}
