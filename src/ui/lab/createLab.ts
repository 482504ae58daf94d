import type { StoreApi } from "zustand/vanilla";
import { clamp } from "../../rl/stats";
import { cleanName, NO_ANSWERS, type Experiment } from "../../schema/experiment";
import type { Findings, Question } from "../../schema/messages";
import { DEFAULT_PRESET } from "../../schema/presets";
import { armActions } from "./armActions";
import { ClosedError } from "./connection";
import { Engine } from "./engine";
import { presetExperiment, withSeeds } from "./experiments";
import { Feeds } from "./feeds";
import { measurementAt } from "./measurements";
import type { Platform } from "./platform";
import type { LabActions, LabState, Measurement, Series, Speed, Views } from "./types";

export interface Lab extends LabActions {
  readonly store: StoreApi<LabState>;
  /** The step that a change made now would begin at. */
  nextStep(): number;
  /** For the hooks, and for saving and opening runs. */
  readonly feeds: Feeds;
  readonly engine: Engine;
}

const NO_SERIES: Series = { steps: [], mean: [], low: [], high: [], bySeed: [] };

/** A lab that trains nothing until a preset, a link or a stored run is opened in it. */
export function createLab(platform: Platform): Lab {
  const engine = new Engine(platform, presetExperiment(DEFAULT_PRESET));
  const { store } = engine;
  const historyOf = (armId: number) => engine.sessions.get(armId)?.history;

  function hasReached(armId: number, step = engine.state.cursor): boolean {
    return step <= (engine.state.progress[armId]?.head ?? -1);
  }

  function measurement(armId: number, key: string, step = engine.state.cursor): Measurement | undefined {
    const { config, arms } = engine.state.experiment;
    const [history, arm] = [historyOf(armId), arms.find(({ id }) => id === armId)];
    if (!history || !arm || !hasReached(armId, step)) return undefined;
    return measurementAt(history, { config, changes: arm.changes }, key, step);
  }

  function setCursor(step: number): void {
    engine.player.release();
    engine.publish({ cursor: Math.round(step) || 0 });
  }

  async function runTo(step: number, speed?: Speed): Promise<boolean> {
    const { fault, progress } = engine.state;
    if (engine.sessions.size === 0) return false;
    if (step < engine.edge) setCursor(step);
    if (fault?.kind === "failed") engine.retry();
    // The arms that have not diverged may go on.
    else if (fault && Object.values(progress).some(({ ended }) => !ended))
      engine.publish({ fault: undefined });
    return engine.player.playTo(step, speed);
  }

  function restart(change: (experiment: Experiment) => Experiment): boolean {
    const before = engine.state.experiment;
    const experiment = engine.attempt(() => change(before));
    const same = (["seed", "seeds", "backend"] as const).every((key) => experiment?.[key] === before[key]);
    if (experiment && !same) engine.restart(experiment);
    return experiment !== undefined;
  }

  async function inspect<Asked extends Question>(
    question: Asked,
    armId: number,
    step = engine.state.cursor,
  ): Promise<Findings[Asked["kind"]] | undefined> {
    const session = engine.sessions.get(armId);
    if (!session || step < 0 || step > Math.max(0, engine.state.head)) return undefined;
    try {
      if (session.head < step) await engine.train(session, step);
      return session.head < step ? undefined : (await session.inspect(question, step))?.finding;
    } catch (error) {
      if (!(error instanceof ClosedError)) engine.say((error as Error).message, "error");
      return undefined;
    }
  }

  return {
    store,
    engine,
    feeds: new Feeds(engine),
    nextStep: () => engine.edge + 1,
    ...armActions(engine),

    play: () => void runTo(Infinity),
    pause: () => engine.player.pause(),
    step: () => void runTo(engine.edge + 1),
    runTo,
    setCursor,
    setSpeed: (speed) =>
      store.setState({ speed: typeof speed === "number" ? clamp(speed || 1, 0.1, 1000) : speed }),

    begin: (experiment, answers = NO_ANSWERS) => engine.begin(experiment, answers),
    reset: () => engine.reset(engine.state.answers),

    loadPreset(preset, options = {}) {
      const { experiment, answers } = engine.state;
      const { backend, locked, questions, lesson } = experiment;
      const isAssigned = locked.length > 0 || questions.length > 0;
      const kept: Partial<Experiment> = isAssigned || (lesson && lesson === options.lesson) ? experiment : {};
      const { seed = kept.seed, seeds = kept.seeds } = options;
      const loaded = engine.attempt(() => presetExperiment(preset, { ...options, seed, seeds }));
      if (!loaded) return false;
      engine.begin({ ...loaded, backend, locked, questions }, answers);
      return true;
    },

    setSeed: (seed) => restart((experiment) => withSeeds(experiment, seed, experiment.seeds)),
    setSeeds: (count) => restart((experiment) => withSeeds(experiment, experiment.seed, count)),
    setBackend: (backend) => void restart((experiment) => ({ ...experiment, backend })),

    annotate(patch) {
      const { experiment } = engine.state;
      engine.edit({ ...experiment, ...patch, title: cleanName(patch.title ?? "") || experiment.title });
    },

    answer(patch) {
      const { answers } = engine.state;
      const predictions = { ...answers.predictions, ...patch.predictions };
      const texts = { ...answers.texts, ...patch.texts };
      store.setState({
        answers: { ...answers, ...patch, predictions, texts, notes: { ...answers.notes, ...patch.notes } },
      });
    },

    attempt: (action) => engine.attempt(action),
    say: (text, tone) => engine.say(text, tone),
    dismiss: (id) =>
      store.setState({ messages: engine.state.messages.filter((message) => message.id !== id) }),

    series: (armId, key) => historyOf(armId)?.columns.get(key) ?? NO_SERIES,
    hasReached,
    measurement,
    valueAt: (armId, key, step) => measurement(armId, key, step)?.value,
    metricKeys: () =>
      [
        ...new Set([...engine.sessions.values()].flatMap(({ history }) => [...history.columns.keys()])),
      ].sort(),
    reports: (armId, step = engine.state.cursor, keys) =>
      (hasReached(armId, step) && historyOf(armId)?.reports(step, keys)) || [],

    view: <Kind extends keyof Views>(kind: Kind, armId: number, step?: number) =>
      inspect({ kind }, armId, step) as Promise<Views[Kind] | undefined>,
    ask: (armId, state, attempt, step) => inspect({ kind: "ask", state, attempt }, armId, step),
    alternatives: (armId, prompt, reply, place, step) =>
      inspect({ kind: "alternatives", prompt, reply, place }, armId, step),
    context: (armId, prompt, reply, step) => inspect({ kind: "context", prompt, reply }, armId, step),
  };
}
