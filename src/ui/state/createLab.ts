import type { StoreApi } from "zustand/vanilla";
import { clamp } from "../../rl/stats";
import { cleanName, NO_ANSWERS, type Experiment } from "../../formats/experiment";
import type { InspectionResults, Question } from "../../messages";
import { intervalOf } from "../../messages/metrics/schedules";
import type { BackendChoice } from "../../messages/report";
import type { Views } from "../../messages/views";
import { DEFAULT_PRESET } from "../../config/presets";
import { armActions } from "./armActions";
import { ClosedError } from "./connection";
import { Coordinator } from "./coordinator";
import { presetExperiment, withSeeds } from "./experiments";
import { Feeds } from "./feeds";
import { measurementAt } from "./measurements";
import type { Platform } from "./platform";
import { openedRecording } from "./recordings";
import type { LabActions, LabState, Measurement, Speed } from "./types";

export interface Lab extends LabActions {
  readonly store: StoreApi<LabState>;
  /** The step that a change made now would begin at. */
  nextStep(): number;
  /** For the hooks, and for saving and opening runs. */
  readonly feeds: Feeds;
  readonly coordinator: Coordinator;
}

/** A lab that trains nothing until a preset, a link or a stored run is opened in it. */
export function createLab(platform: Platform): Lab {
  const coordinator = new Coordinator(platform, presetExperiment(DEFAULT_PRESET));
  const { store } = coordinator;
  const historyOf = (armId: number) => coordinator.sessions.get(armId)?.history;

  function hasReached(armId: number, step = coordinator.state.cursor): boolean {
    return step <= (coordinator.state.progress[armId]?.head ?? -1);
  }

  function measurement(armId: number, key: string, step = coordinator.state.cursor): Measurement | undefined {
    if (!hasReached(armId, step)) return undefined;
    const interval = intervalOf(key, coordinator.settings(armId, step));
    return measurementAt(coordinator.series(armId, key), step, interval);
  }

  function setCursor(step: number): void {
    coordinator.player.release();
    coordinator.publish({ cursor: Math.round(step) || 0 });
  }

  async function runTo(step: number, speed?: Speed): Promise<boolean> {
    const { fault, progress } = coordinator.state;
    if (coordinator.sessions.size === 0) return false;
    if (step < coordinator.edge) setCursor(step);
    if (fault?.kind === "failed") coordinator.retry();
    // The arms that have not diverged may go on.
    else if (fault && Object.values(progress).some(({ ended }) => !ended))
      coordinator.publish({ fault: undefined });
    return coordinator.player.playTo(step, speed);
  }

  function restart(change: (experiment: Experiment) => Experiment): boolean {
    const before = coordinator.state.experiment;
    const experiment = coordinator.attempt(() => change(before));
    const same = (["seed", "seeds", "backend"] as const).every((key) => experiment?.[key] === before[key]);
    if (experiment && !same) coordinator.restart(experiment);
    return experiment !== undefined;
  }

  function load(loaded: Experiment): boolean {
    const { experiment, answers } = coordinator.state;
    const { locked, questions } = experiment;
    const isLocked = locked.includes("task");
    if (isLocked) coordinator.say("This link locks the experiment, so no other can take its place.", "error");
    else coordinator.begin({ ...loaded, locked, questions }, answers);
    return !isLocked;
  }

  async function setBackend(choice: BackendChoice): Promise<void> {
    const lacksGpu = (choice === "webgpu" || choice === "auto") && !(await platform.hasWebGpu());
    const { experiment, backend, fault } = coordinator.state;
    if (lacksGpu && choice === "webgpu")
      coordinator.say("This browser has no WebGPU, so nothing has changed.");
    else if (!fault && backend?.name === (lacksGpu ? "wasm" : choice))
      coordinator.edit({ ...experiment, backend: choice });
    else restart((before) => ({ ...before, backend: choice }));
  }

  async function inspect<Asked extends Question>(
    question: Asked,
    armId: number,
    step = coordinator.state.cursor,
  ): Promise<InspectionResults[Asked["kind"]] | undefined> {
    const session = coordinator.sessions.get(armId);
    if (!session || step < 0 || step > Math.max(0, coordinator.state.head)) return undefined;
    try {
      if (session.head < step) await coordinator.train(session, step);
      return session.head < step ? undefined : (await session.inspect(question, step))?.finding;
    } catch (error) {
      if (!(error instanceof ClosedError)) coordinator.say((error as Error).message, "error");
      return undefined;
    }
  }

  return {
    store,
    coordinator,
    feeds: new Feeds(coordinator),
    nextStep: () => coordinator.edge + 1,
    ...armActions(coordinator),

    play: () => void runTo(Infinity),
    pause: () => coordinator.player.pause(),
    step: () => void runTo(coordinator.edge + 1),
    runTo,
    setCursor,
    setSpeed: (speed) =>
      store.setState({ speed: typeof speed === "number" ? clamp(speed || 1, 0.1, 1000) : speed }),

    begin: (experiment, answers = NO_ANSWERS) => coordinator.begin(experiment, answers),
    reset: () => coordinator.reset(coordinator.state.answers),

    load,
    loadPreset(preset, given) {
      const recorded = !given && openedRecording(preset);
      if (recorded) return load(recorded);
      const options = given ?? {};
      const { experiment, registry } = coordinator.state;
      const { backend, locked, questions, lesson } = experiment;
      const isAssigned = locked.length > 0 || questions.length > 0;
      const kept: Partial<Experiment> = isAssigned || (lesson && lesson === options.lesson) ? experiment : {};
      const { seed = kept.seed, seeds = kept.seeds } = options;
      const loaded = coordinator.attempt(() =>
        presetExperiment(preset, { ...options, seed, seeds, registry }),
      );
      return loaded !== undefined && load({ ...loaded, backend });
    },

    setSeed: (seed) => restart((experiment) => withSeeds(experiment, seed, experiment.seeds)),
    setSeeds: (count) => restart((experiment) => withSeeds(experiment, experiment.seed, count)),
    setBackend,

    annotate(patch) {
      const { experiment } = coordinator.state;
      coordinator.edit({ ...experiment, ...patch, title: cleanName(patch.title ?? "") || experiment.title });
    },

    answer(patch) {
      const { answers } = coordinator.state;
      const predictions = { ...answers.predictions, ...patch.predictions };
      const texts = { ...answers.texts, ...patch.texts };
      store.setState({
        answers: { ...answers, ...patch, predictions, texts, notes: { ...answers.notes, ...patch.notes } },
      });
    },

    admit: () => coordinator.admit(),
    showRecording() {
      const { experiment, answers } = coordinator.state;
      const { lesson, questions, locked } = experiment;
      const recorded = openedRecording(experiment.preset);
      if (recorded) coordinator.begin({ ...recorded, lesson, questions, locked }, answers);
    },

    attempt: (action) => coordinator.attempt(action),
    say: (text, tone) => coordinator.say(text, tone),
    dismiss: (id) =>
      store.setState({ messages: coordinator.state.messages.filter((message) => message.id !== id) }),

    series: (armId, key) => coordinator.series(armId, key),
    settings: (armId = coordinator.state.selected, step = coordinator.edge + 1) =>
      coordinator.settings(armId, step),
    hasReached,
    measurement,
    valueAt: (armId, key, step) => measurement(armId, key, step)?.value,
    metricKeys: () =>
      [
        ...new Set([...coordinator.sessions.values()].flatMap(({ history }) => [...history.columns.keys()])),
      ].sort(),
    reports: (armId, step = coordinator.state.cursor, keys) =>
      (hasReached(armId, step) && historyOf(armId)?.reports(step, keys)) || [],

    view: <Kind extends keyof Views>(kind: Kind, armId: number, step?: number) =>
      inspect({ kind }, armId, step) as Promise<Views[Kind] | undefined>,
    ask: (armId, state, attempt, step) => inspect({ kind: "ask", state, attempt }, armId, step),
    alternatives: (armId, handle, token, step) =>
      inspect({ kind: "alternatives", handle, token }, armId, step),
    context: (armId, handle, step) => inspect({ kind: "context", handle }, armId, step),
  };
}
