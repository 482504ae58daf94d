import { configure, differences, type Overrides } from "../../schema/config";
import { InputError } from "../../schema/errors";
import { cleanName, MAX_ARMS, type Experiment } from "../../schema/experiment";
import {
  armConfig,
  armOf,
  changeArm,
  forkArm,
  isRemedyOn,
  remedySettings,
  replaceFuture,
  withoutArm,
  withRandomControl,
} from "./arms";
import type { Engine } from "./engine";
import { needsRestart, remedyName, withConfig } from "./experiments";
import type { LabActions } from "./types";

type ArmActions = Pick<
  LabActions,
  "set" | "setRemedy" | "fork" | "forkRandomControl" | "select" | "renameArm" | "removeArm" | "recover"
>;

function renamed(experiment: Experiment, armId: number, name: string): Experiment {
  return { ...experiment, arms: experiment.arms.map((arm) => (arm.id === armId ? { ...arm, name } : arm)) };
}

/** The actions that change, fork and remove arms. */
export function armActions(engine: Engine): ArmActions {
  let lastId = 0;

  function requireLive(armId: number): void {
    const { name } = armOf(engine.state.experiment, armId);
    const session = engine.sessions.get(armId);
    if (session?.ended && engine.edge >= session.head) {
      throw new InputError(
        `“${name}” ended at step ${session.head}. Move the cursor back to go on from an earlier step.`,
      );
    }
  }

  /** Adds the arm that `make` forks under a new id, and gives it its parent's past. */
  function add(make: (id: number) => Experiment): number {
    const id = Math.max(lastId, ...engine.state.experiment.arms.map((arm) => arm.id)) + 1;
    const experiment = make(id);
    const { fork } = armOf(experiment, id);
    const past = fork && engine.sessions.get(fork.parent)?.pastUntil(fork.step);
    lastId = id;
    engine.edit(experiment, { selected: id }, past && { [id]: past });
    return id;
  }

  function fork(
    overrides: Overrides,
    name?: string,
    parent = engine.state.selected,
    from = engine.state.experiment,
  ): number {
    requireLive(parent);
    return add((id) => forkArm(from, { id, fork: { parent, step: engine.edge }, name }, overrides));
  }

  function forkRandomControl(): number {
    const { experiment, selected } = engine.state;
    const { edge, player } = engine;
    requireLive(selected);
    const id = add((id) => withRandomControl(experiment, id, selected, edge));
    const from = armOf(engine.state.experiment, id).fork?.step ?? edge;
    if (from < edge) {
      engine.say(`The control leaves at step ${from}, where the filter came on, and catches up from there.`);
      if (!player.playing) void player.playTo(edge);
    }
    return id;
  }

  function set(overrides: Overrides, forkName?: string): true {
    const { experiment, selected, head } = engine.state;
    if (needsRestart(experiment.config, overrides)) {
      engine.restart(withConfig(experiment, overrides));
      if (head > 0)
        engine.say("That setting cannot change during a run, so training starts again from step 0.");
      return true;
    }
    const { edge } = engine;
    const arm = armOf(experiment, selected);
    const current = armConfig(experiment, arm, edge + 1);
    if (differences(current, configure(current, overrides)).length === 0) return true;
    requireLive(selected);
    if ((engine.sessions.get(selected)?.claimed ?? 0) <= edge) {
      engine.edit(changeArm(experiment, selected, edge + 1, overrides));
    } else if (experiment.arms.length < MAX_ARMS) {
      fork(overrides, forkName ?? `Fork at step ${edge}`);
      engine.say(`“${arm.name}” has already trained past step ${edge}, so the change went to a new arm.`);
    } else {
      throw new InputError(
        `A change in the past needs a new arm, and there can be at most ${MAX_ARMS}; remove one first.`,
      );
    }
    return true;
  }

  function setRemedy(on: boolean): true {
    const { experiment, selected } = engine.state;
    const { preset, arms } = experiment;
    if (isRemedyOn(preset, armConfig(experiment, armOf(experiment, selected), engine.edge + 1)) === on)
      return true;
    const [settings, name] = [remedySettings(preset, on), remedyName(preset, on)];
    if (arms.length > 1) return set(settings, name);
    // The one arm may have been named before an algorithm turned its filter on or off.
    const control =
      arms[0].name === name ? renamed(experiment, selected, remedyName(preset, !on)) : experiment;
    fork(settings, name, selected, control);
    return true;
  }

  return {
    set: (overrides) => engine.attempt(() => set(overrides)) ?? false,
    setRemedy: (on) => engine.attempt(() => setRemedy(on)) ?? false,
    fork: (overrides = {}, { name, from } = {}) => engine.attempt(() => fork(overrides, name, from)),
    forkRandomControl: () => engine.attempt(forkRandomControl),

    select(armId) {
      if (engine.sessions.has(armId)) engine.publish({ selected: armId });
    },

    renameArm(armId, name) {
      if (cleanName(name)) engine.edit(renamed(engine.state.experiment, armId, cleanName(name)));
      else engine.say("An arm's name cannot be empty.", "error");
    },

    removeArm: (armId) =>
      engine.attempt(() => {
        const { experiment: before, selected } = engine.state;
        const experiment = withoutArm(before, armId);
        engine.edit(experiment, { selected: selected === armId ? experiment.arms.at(-1)?.id : selected });
      }),

    recover() {
      const { fault, experiment } = engine.state;
      if (fault?.kind !== "diverged") return engine.retry();
      const { armId, goodStep } = fault;
      const changes = armOf(experiment, armId).changes.filter(({ step }) => step <= goodStep);
      const past = engine.sessions.get(armId)?.pastUntil(goodStep);
      engine.player.release();
      engine.edit(
        replaceFuture(experiment, armId, goodStep, changes),
        { fault: undefined, selected: armId, cursor: goodStep },
        past && { [armId]: past },
      );
      engine.say(`Back at step ${goodStep}, with the settings of that step.`);
    },
  };
}
