import { withCompanions, type Accompanied } from "../../config/companions";
import { configure, differences, type Overrides, type Path } from "../../config";
import { InputError } from "../../config/errors";
import { cleanName, type Experiment } from "../../formats/experiment";
import { MAX_STEPS, parseChange, type Change } from "../../config/run";
import { parseWhole } from "../../config/values";
import { settingOf } from "../../config/registry";
import { armOf, changeArm, forkArm, replaceFuture, scheduleOf, withoutArm, withRandomControl } from "./arms";
import { withoutOldBundle } from "./bundles";
import { addsNothing, frozenAt, mayMove, merged, withoutRamp, withRamp, type Schedule } from "./changes";
import { controlledAt, controllerTitles } from "./controlled";
import type { Coordinator } from "./coordinator";
import { needsRestart, withConfig } from "./experiments";
import { lastSharedStep, nearestFlip, RECORDINGS } from "./recordings";
import { isRemedyOn, remedySettings } from "./remedy";
import type { Session } from "./session";
import type { LabActions, TypedRamp } from "./types";

type ArmActions = Pick<
  LabActions,
  | "set"
  | "addRamp"
  | "removeRamp"
  | "setRemedy"
  | "fork"
  | "forkRandomControl"
  | "select"
  | "renameArm"
  | "removeArm"
  | "recover"
>;

export const USUAL_RAMP_STEPS = 100;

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
    const current = coordinator.settings(armId, step);
    const { overrides, note } = withCompanions(current, withoutOldBundle(experiment, arm, step, given));
    if (!controllerTitles(current) || controllerTitles({ ...current, ...overrides }))
      return { overrides, note };
    // What the last controller leaves behind stays in force, so it is stated for markers and names to tell.
    const left = controlledAt(scheduleOf(experiment, armId), (key) => coordinator.series(armId, key), step);
    return { overrides: { ...left, ...overrides }, note };
  }

  /** Why a change from `step` on needs a fork, if it does. Throws where the link locks that. */
  function reasonToFork(step: number): string | undefined {
    const { experiment, selected } = coordinator.state;
    if ((coordinator.sessions.get(selected)?.claimed ?? 0) < step) return undefined;
    const past = `That arm has already trained past step ${step - 1}`;
    if (!experiment.locked.includes("arms")) return `${past}, so the change went to a new arm.`;
    throw new InputError(`${past}, and this link locks forking. Move the time cursor to the end first.`);
  }

  function fork(given: Overrides, name?: string, parent = coordinator.state.selected): number {
    const { experiment } = coordinator.state;
    requireLive(parent);
    const { overrides, note } = accompanied(parent, given);
    const id = add((id) =>
      forkArm(experiment, { id, fork: { parent, step: coordinator.edge }, name }, overrides),
    );
    if (note) coordinator.say(note);
    return id;
  }

  function forkUnasked(overrides: Overrides): void {
    unasked.add(coordinator.sessions.get(fork(overrides))!);
  }

  function forkRandomControl(): number {
    const { experiment, selected } = coordinator.state;
    const { edge } = coordinator;
    requireLive(selected);
    const id = add((id) =>
      withRandomControl(experiment, { id, parent: selected, step: edge }, (step) =>
        coordinator.settings(selected, step),
      ),
    );
    const from = armOf(coordinator.state.experiment, id).fork?.step ?? edge;
    if (from < edge)
      coordinator.say(
        `The control leaves at step ${from}, where the filter came on, and catches up from there.`,
      );
    const rule = coordinator.settings(selected, edge + 1)["filter.strategy"];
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
    const isUndone =
      unasked.has(coordinator.sessions.get(selected)!) &&
      fork?.step === step - 1 &&
      addsNothing(armOf(experiment, selected).changes, armOf(experiment, fork.parent).changes, step);
    if (isUndone) coordinator.edit(withoutArm(before, selected), { selected: fork.parent });
    else coordinator.edit(experiment);
    if (note) coordinator.say(note);
  }

  function restartWith(overrides: Overrides): void {
    const { experiment: before, head } = coordinator.state;
    const { experiment, dropped } = withConfig(before, overrides);
    coordinator.restart(experiment);
    if (head > 0)
      coordinator.say("That setting cannot change during a run, so training starts again from step 0.");
    for (const path of dropped)
      coordinator.say(
        `“${settingOf(experiment.config, path).label}” is now ${experiment.config[path]}, since it cannot work otherwise here.`,
      );
  }

  function set(overrides: Overrides): void {
    const { experiment, selected } = coordinator.state;
    if (needsRestart(experiment.config, overrides)) return restartWith(overrides);
    const step = coordinator.edge + 1;
    const current = coordinator.settings(selected, step);
    const change = accompanied(selected, overrides);
    const holds = Object.keys(change.overrides).some((path) =>
      mayMove(scheduleOf(experiment, selected), path as Path, step),
    );
    if (differences(current, configure(current, change.overrides)).length === 0 && !holds) return;
    requireLive(selected);
    const reason = reasonToFork(step);
    if (reason) {
      forkUnasked(overrides);
      coordinator.say(reason);
    } else changeNext(change);
  }

  /** Edits the selected arm's changes from `step` on, in a fork if it has trained that step. */
  function editFrom(step: number, edit: (schedule: Schedule) => Change[]): void {
    const { experiment, selected } = coordinator.state;
    const changes = edit(scheduleOf(experiment, selected));
    const reason = reasonToFork(step);
    if (reason) {
      const fork = { parent: selected, step: step - 1 };
      add((id) => replaceFuture(forkArm(experiment, { id, fork }, {}), id, step - 1, changes));
      coordinator.say(reason);
    } else {
      requireLive(selected);
      coordinator.edit(replaceFuture(experiment, selected, step - 1, changes));
    }
  }

  /** What is left out is settled only now, since the run may have played on while the ramp was typed. */
  function addRamp({ path, from, until, start, end }: TypedRamp): void {
    const step = parseWhole("The first step of a ramp", from ?? coordinator.edge + 1, 1, MAX_STEPS - 1);
    start ??= Number(coordinator.settings(coordinator.state.selected, step)[path]);
    const ramp = parseChange(
      { step, path, value: start, ramp: { until: until ?? step + USUAL_RAMP_STEPS, to: end } },
      coordinator.state.registry,
    );
    editFrom(step, (schedule) => withRamp(schedule, ramp));
  }

  function removeRamp(ramp: Pick<Change, "step" | "path">): void {
    if (ramp.step > 0) return editFrom(ramp.step, (schedule) => withoutRamp(schedule, ramp));
    // Step 0 is every arm's, so such a ramp, from the command line, is ended as soon as it can be.
    const values = { [ramp.path]: coordinator.settings(coordinator.state.selected, 0)[ramp.path] };
    editFrom(1, (schedule) => merged(schedule, 1, values));
  }

  /** A recording cannot train, so on its arms the switch leads to the recorded arm that comes nearest. */
  function showNearestFlip(on: boolean): boolean {
    const { experiment, selected, recorded, progress, head } = coordinator.state;
    const { edge } = coordinator;
    const whole = experiment.arms.filter(({ id }) => progress[id].head === head);
    const nearest = recorded && whole.some(({ id }) => id === selected) && nearestFlip(experiment, edge, on);
    if (!nearest) return false;
    const step = nearest.fork?.step ?? 0;
    const shown = whole.find((arm) => lastSharedStep(arm, nearest) === Infinity);
    const parent = whole.find((arm) => lastSharedStep(arm, nearest) === step);
    const mayFork = experiment.arms.length === 1 || !experiment.locked.includes("arms");
    if (shown) coordinator.publish({ selected: shown.id });
    else if (parent && mayFork) {
      const fork = { parent: parent.id, step };
      add((id) => forkArm(experiment, { id, fork }, remedySettings(experiment.preset, on)));
    } else return false;
    const flips = RECORDINGS[experiment.preset]!.forks.map((fork) => fork.step + 1).sort((a, b) => a - b);
    if (step !== edge)
      coordinator.say(
        `This is “${nearest.name}”. The recording has the switch flipped only at these steps: ${flips.join(", ")}. To flip it at any step, press “Run it here”.`,
      );
    return true;
  }

  function setRemedy(on: boolean): void {
    const { experiment, selected, recorded } = coordinator.state;
    const { preset, arms } = experiment;
    const current = coordinator.settings(selected, coordinator.edge + 1);
    if (isRemedyOn(preset, current) === on || showNearestFlip(on)) return;
    const settings = remedySettings(preset, on);
    if (arms.length > 1) set(settings);
    else forkUnasked(settings);
    if (recorded) coordinator.say("The recording has no such arm. To train it, press “Run it here”.");
  }

  const isTaken = (action: () => void, report?: (reason: string) => void): boolean =>
    coordinator.attempt(() => (action(), true), report) ?? false;

  return {
    set: (overrides, report) => isTaken(() => set(overrides), report),
    addRamp: (ramp, report) => isTaken(() => addRamp(ramp), report),
    removeRamp: (ramp) => isTaken(() => removeRamp(ramp)),
    setRemedy: (on) => isTaken(() => setRemedy(on)),
    fork: (overrides = {}, { name, from } = {}) => coordinator.attempt(() => fork(overrides, name, from)),
    forkRandomControl: () => coordinator.attempt(forkRandomControl),

    select(armId) {
      if (coordinator.sessions.has(armId)) coordinator.publish({ selected: armId });
    },

    renameArm(armId, name) {
      if (!cleanName(name)) return coordinator.say("An arm's name cannot be empty.", "error");
      const { experiment } = coordinator.state;
      const named = { name: cleanName(name), typed: true };
      const arms = experiment.arms.map((arm) => (arm.id === armId ? { ...arm, ...named } : arm));
      coordinator.edit({ ...experiment, arms });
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
      const changes = frozenAt(scheduleOf(experiment, armId), goodStep);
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
