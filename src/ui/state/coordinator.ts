import { createStore, type StoreApi } from "zustand/vanilla";
import type { Config } from "../../config";
import { tried } from "../../config/errors";
import { NO_ANSWERS, type Answers, type Experiment } from "../../formats/experiment";
import type { Recording } from "../../formats/history";
import { checkOrigin, pluginNotices, type StoredRun } from "../../formats/runFile";
import type { Activity } from "../../messages";
import { inScreenWords } from "../../config/screenWords";
import { BUILT_IN_REGISTRY, withRegistry } from "../../config/registry";
import { openingArms } from "./arms";
import { ClosedError } from "./connection";
import { settingsAt } from "./controlled";
import { pluginsOf } from "./experiments";
import { failure } from "./faults";
import { LiveExperiment, type LiveHost } from "./liveExperiment";
import { mirrored } from "./mirror";
import { withNames } from "./names";
import { uniqueId, type Platform } from "./platform";
import { Player } from "./player";
import { hasRecording, labelled } from "./recordings";
import type { Session } from "./session";
import type { SavedRun } from "./storage/database";
import type { LabState, Message, Series } from "./types";

const MAX_MESSAGES = 5;
const NO_SERIES: Series = { steps: [], mean: [], low: [], high: [], bySeed: [] };
const RESTARTS = {
  device: "The GPU device was lost. Training resumed on WASM",
  worker: "A training worker stopped. Its arm resumed",
};

const hasBegun = (run: SavedRun): run is StoredRun => Boolean(run.origin && run.backend);

/** Opens, edits and replaces the experiment that is live, and publishes what its sessions do. */
export class Coordinator {
  readonly store: StoreApi<LabState>;
  /** By arm id. It changes several times a second, so it is kept apart from the rest. */
  readonly activity: StoreApi<Readonly<Record<number, Activity | undefined>>> = createStore(() => ({}));
  player: Player;
  /** The arms as they stood when training began. */
  opening: Experiment["arms"];
  private live: LiveExperiment;
  private messageCount = 0;
  /** Counts requests to open a run, so that a slow one cannot replace a later one. */
  private openings = 0;

  constructor(
    readonly platform: Platform,
    experiment: Experiment,
  ) {
    this.opening = experiment.arms;
    this.live = this.withoutSessions(experiment);
    this.player = this.playerOf(this.live);
    this.store = createStore<LabState>(() => ({
      runId: "",
      experiment,
      registry: BUILT_IN_REGISTRY,
      selected: experiment.arms[0].id,
      status: "loading",
      speed: "auto",
      head: -1,
      cursor: 0,
      progress: {},
      answers: NO_ANSWERS,
      messages: [],
    }));
  }

  get state(): LabState {
    return this.store.getState();
  }

  get sessions(): ReadonlyMap<number, Session> {
    return this.live.sessions;
  }

  /** The step that changes and forks follow: the cursor, or where the round in flight will leave it. */
  get edge(): number {
    return this.player.landing ?? this.state.cursor;
  }

  series(armId: number, key: string): Series {
    return this.sessions.get(armId)?.history.columns.get(key) ?? NO_SERIES;
  }

  /** The settings that an arm's `step` trains with. An arm that has gone has those that the run began with. */
  settings(armId: number, step: number): Config {
    const { config, arms } = this.state.experiment;
    const changes = arms.find(({ id }) => id === armId)?.changes;
    return changes ? settingsAt({ config, changes }, (key) => this.series(armId, key), step) : config;
  }

  /** Trains `experiment` from step 0 in place of the open run or, until its model is admitted, shows its recording. */
  begin(given: Experiment, answers: Answers, admitted = false, runId = uniqueId()): void {
    const experiment = withNames({ ...given, config: withRegistry(given.config, this.state.registry) });
    this.openings++;
    const recorded = !admitted && hasRecording(experiment);
    const live = this.liveOf(labelled(experiment, recorded));
    live.recorded = recorded;
    live.admitted ||= admitted;
    this.opening = experiment.arms;
    this.install(live, {
      runId,
      answers,
      // A recording is about its first arm, on which the switch can be flipped.
      selected: (recorded ? Math.min : Math.max)(...live.sessions.keys()),
      cursor: 0,
    });
  }

  /** Trains the same arms and changes again, with other seeds, fixed settings or backend. */
  restart(experiment: Experiment): void {
    const { answers, selected, head, experiment: before } = this.state;
    const opening = experiment.config === before.config ? this.opening : openingArms(experiment);
    const sameModel = experiment.config["lm.model"] === before.config["lm.model"];
    const admitted = !this.live.can.startUnasked && this.live.admitted && sameModel;
    this.begin(experiment, answers, admitted);
    if (head > 0) this.opening = opening;
    this.publish({ selected });
  }

  /** Begins again with the arms as they stood when training began, under the names that they have now. */
  reset(answers: Answers): void {
    const { experiment } = this.state;
    const arms = this.opening.map((arm) => {
      const { name, typed } = experiment.arms.find(({ id }) => id === arm.id) ?? arm;
      return { ...arm, name, typed };
    });
    this.begin({ ...experiment, arms }, answers, this.live.admitted);
  }

  /** Lets a model be loaded, or tries again if that has failed. */
  admit(): void {
    const { experiment, answers, selected, recorded, fault } = this.state;
    if (recorded) {
      this.begin(experiment, answers, true);
      return this.publish({ selected });
    }
    this.live.admitted = true;
    if (fault?.kind !== "diverged") this.retry();
  }

  /** Opens a stored run once its workers have accepted it. If they do not, it throws, and the open run stays. */
  async resume(stored: SavedRun, runId = uniqueId()): Promise<boolean> {
    const { answers, selected } = stored;
    const experiment = withNames(stored.experiment);
    if (!hasBegun(stored)) {
      this.begin(experiment, answers, false, runId);
      return true;
    }
    const turn = ++this.openings;
    const live = this.liveOf(experiment, stored);
    const sessions = [...live.sessions.values()];
    try {
      if (!live.can.replay) live.standAs(stored);
      else
        checkOrigin(stored.origin, (await Promise.all(sessions.map((session) => session.ready())))[0].origin);
      if (turn !== this.openings) return false;
      this.opening = stored.opening ?? openingArms(experiment);
      // An arm behind the cursor begins to train, which a slow one must not do unasked.
      const slow = sessions.filter(({ canTrain }) => canTrain && !live.can.replay);
      const cursor = Math.min(
        Math.max(0, ...sessions.map(({ head }) => head)),
        ...slow.map(({ head }) => head),
      );
      this.install(live, { runId, answers, selected, cursor });
    } finally {
      if (this.live !== live) live.close();
    }
    const now = live.backend.info?.name;
    if (now !== stored.backend) {
      this.say(
        `This run began on ${stored.backend} and goes on with ${now}, so its replays are close, not exact.`,
      );
    }
    for (const notice of pluginNotices(stored)) this.say(notice, "error");
    return true;
  }

  /** Replaces the experiment. Arms named in `pasts` go on from those in new sessions; arms that are gone close. */
  edit(edited: Experiment, patch: Partial<LabState> = {}, pasts: Record<number, Recording> = {}): void {
    const { live } = this;
    const experiment = withNames(edited);
    if (this.state.head <= 0 && this.edge === 0 && experiment.arms !== live.experiment.arms)
      this.opening = experiment.arms;
    live.edit(experiment, pasts);
    for (const [id, session] of live.sessions) if (pasts[id]) this.launch(session);
    this.publish(patch);
  }

  /** All that there is of the open run. Its recordings go on growing. */
  work(): SavedRun {
    const { experiment, answers, selected, head, recorded } = this.state;
    const { origin, backend, sessions } = this.live;
    const plugins = pluginsOf(experiment);
    return {
      experiment,
      answers,
      selected,
      opening: this.opening,
      recordings: new Map(sessions),
      ...(head >= 0 && { origin, backend: backend.info?.name }),
      ...(plugins.length > 0 && { plugins }),
      ...(recorded && { recorded }),
    };
  }

  /** The open run as a run file holds it, or undefined before its first step. */
  snapshot(): StoredRun | undefined {
    const run = this.work();
    return hasBegun(run) ? run : undefined;
  }

  /** Settles once a recorded run's steps are there, or have failed to come. */
  async loaded(): Promise<void> {
    await this.live.loading?.catch(() => undefined);
  }

  /** After a failure, gives every arm another chance to start. */
  retry(): void {
    this.publish({ fault: undefined });
    this.launchAll();
  }

  say(message: string, tone: Message["tone"] = "info"): void {
    const text = inScreenWords(message, this.state.registry);
    const others = this.state.messages.filter((other) => other.text !== text);
    this.store.setState({
      messages: [...others, { id: ++this.messageCount, tone, text }].slice(-MAX_MESSAGES),
    });
  }

  /** Runs an action on the user's input. A refusal goes to `report`, or else becomes a message. */
  attempt<T>(action: () => T, report = (reason: string) => this.say(reason, "error")): T | undefined {
    const { value, refusal } = tried(action);
    if (refusal) report(inScreenWords(refusal, this.state.registry));
    return value;
  }

  /** Brings the store up to date with the sessions, with `patch` on top. */
  publish(patch: Partial<LabState> = {}): void {
    const next = mirrored({ ...this.state, ...patch }, this.live, this.player.playing);
    if (next.fault?.kind === "diverged" && next.fault !== this.state.fault) this.player.pause();
    this.store.setState(next);
    this.catchUp();
  }

  /**
   * While paused, trains each arm that is behind the cursor for one slice of time. Publishing the slice starts the
   * next, so the arm follows a cursor that moves meanwhile. While playing, the player does this.
   */
  private catchUp(): void {
    const { cursor, fault } = this.state;
    if (this.player.playing || fault?.kind === "failed") return;
    for (const session of this.sessions.values()) {
      const { head, claimed, canTrain } = session;
      // Step 0 is trained by `launch`, or else has been paused.
      if (!canTrain || head < 0 || head >= cursor || claimed > head) continue;
      this.publishAfter(session.trainTo(cursor, () => session.head === head));
    }
  }

  /** Trains one arm as far as `step`, which another has reached. */
  train(session: Session, step: number): Promise<void> {
    const training = session.trainTo(step);
    this.publishAfter(training);
    return training;
  }

  private publishAfter(work: Promise<unknown>): void {
    const { live } = this;
    work.then(
      () => this.ifOpen(live)?.publish(),
      (error) => this.ifOpen(live)?.fail(error),
    );
  }

  private install(live: LiveExperiment, patch: Partial<LabState>): void {
    const old = { player: this.player, live: this.live };
    this.live = live;
    this.player = this.playerOf(live);
    old.player.release();
    old.live.close();
    this.activity.setState({}, true);
    this.publish({ ...patch, progress: {}, fault: undefined, warmStart: undefined });
    this.launchAll();
  }

  private launchAll(): void {
    const { live } = this;
    if (live.recorded) this.publishAfter((live.loading = live.loadRecording()));
    for (const session of live.sessions.values()) this.launch(session);
  }

  /** Starts the worker at once, and trains step 0 if the arm has none. */
  private launch(session: Session): void {
    const { admitted, can } = this.live;
    // Loading a model takes time and memory, so that waits until it is needed.
    if (!admitted || (!can.startUnasked && session.head >= 0)) return;
    this.publishAfter(Promise.all([session.ready(), session.trainTo(0)]));
  }

  private ifOpen(live: LiveExperiment): this | undefined {
    return live === this.live ? this : undefined;
  }

  private fail(error: unknown): void {
    if (error instanceof ClosedError) return;
    this.player.pause();
    this.publish({ fault: failure(error as Error, this.live.admitted, this.state.registry) });
  }

  private liveOf(experiment: Experiment, stored?: StoredRun): LiveExperiment {
    const live = this.withoutSessions(experiment, stored);
    for (const { id } of experiment.arms) live.open(id, stored?.recordings.get(id));
    return live;
  }

  private withoutSessions(experiment: Experiment, stored?: StoredRun): LiveExperiment {
    const host: LiveHost = {
      platform: this.platform,
      onWarmStart: (done, total) => this.ifOpen(live)?.publish({ warmStart: { done, total } }),
      onActivity: (armId, activity) => this.ifOpen(live)?.activity.setState({ [armId]: activity }),
      onRestart: (cause, step) =>
        this.ifOpen(live)?.say(`${RESTARTS[cause]} from the checkpoint at step ${step}.`),
    };
    const live: LiveExperiment = new LiveExperiment(host, experiment, this.live, stored?.backend);
    return live;
  }

  private playerOf(live: LiveExperiment): Player {
    return new Player({
      sessions: () => [...live.sessions.values()],
      cursor: () => this.state.cursor,
      speed: () => this.state.speed,
      replays: live.can.replay,
      loading: () => live.loading,
      wait: this.platform.wait,
      publish: (cursor) => this.ifOpen(live)?.publish(cursor === undefined ? {} : { cursor }),
      fail: (error) => this.ifOpen(live)?.fail(error),
    });
  }
}
