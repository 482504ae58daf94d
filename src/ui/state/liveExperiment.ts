import { policyOf } from "../../config/environment";
import { specsOf, type Experiment } from "../../formats/experiment";
import type { Recording } from "../../formats/history";
import type { Origin } from "../../config/run";
import { checkOrigin, type StoredRun } from "../../formats/runFile";
import type { Activity } from "../../messages";
import type { Abilities } from "../../messages/views";
import { armOf } from "./arms";
import { RunBackend } from "./backends";
import type { Platform } from "./platform";
import { hasRecording, readRecording, recordedPast } from "./recordings";
import { Session, type SessionHost } from "./session";

export type LiveHost = Pick<SessionHost, "onWarmStart" | "onRestart"> & {
  readonly platform: Platform;
  onActivity(armId: number, activity: Activity): void;
};

/** The open experiment: a session for each of its arms, and what those have in common. */
export class LiveExperiment {
  readonly sessions = new Map<number, Session>();
  readonly backend: RunBackend;
  readonly can: Abilities;
  origin?: Origin;
  /** Whether its workers may start. A policy that cannot start unasked waits for the user. */
  admitted: boolean;
  /** Whether its steps come from a recorded run. It then never trains. */
  recorded = false;
  /** Settles once that run has arrived. */
  loading?: Promise<void>;
  private recording?: StoredRun;

  /** `earlier` is the one that was open before. `stored` is the backend that it trained on, if it was stored. */
  constructor(
    private readonly host: LiveHost,
    public experiment: Experiment,
    earlier?: LiveExperiment,
    stored?: StoredRun["backend"],
  ) {
    this.backend = new RunBackend(experiment.backend, earlier?.backend, stored);
    this.can = policyOf(experiment.config).can;
    this.admitted = this.can.startUnasked;
  }

  /** Lets a stored run be read without a worker, which starts only when something needs it. */
  standAs({ origin, backend: name, recorded = false }: StoredRun): void {
    this.origin = origin;
    this.backend.info ??= { name, reason: "This run began there." };
    this.recorded = recorded;
    this.admitted = !recorded;
  }

  /** Gives the arms their recorded steps, now and as they are forked. One that was stored may have only its own. */
  async loadRecording(): Promise<void> {
    if (!hasRecording(this.experiment)) return;
    this.recording = await readRecording(this.host.platform, this.experiment.preset);
    this.standAs(this.recording);
    this.takeRecordedSteps();
  }

  /** Gives an arm a new session, which goes on from `recording`. */
  open(armId: number, recording?: Recording): Session {
    const host: SessionHost = {
      ...this.host,
      specs: () => specsOf(this.experiment, armOf(this.experiment, armId)),
      backend: this.backend,
      can: this.can,
      isAdmitted: () => this.admitted,
      onOpened: ({ origin }) => {
        this.origin ??= origin;
        // Its stored run was opened without a worker, and a model can be replaced under its name.
        if (!this.can.replay) checkOrigin(this.origin, origin);
      },
      onActivity: (activity) => this.host.onActivity(armId, activity),
    };
    const session = new Session(host, recording);
    this.sessions.get(armId)?.close();
    this.sessions.set(armId, session);
    return session;
  }

  /** Replaces the experiment. Arms named in `pasts` go on from those in new sessions; arms that are gone close. */
  edit(experiment: Experiment, pasts: Readonly<Record<number, Recording>>): void {
    this.experiment = experiment;
    for (const [id, session] of this.sessions) {
      if (experiment.arms.some((arm) => arm.id === id)) continue;
      session.close();
      this.sessions.delete(id);
    }
    for (const { id } of experiment.arms) if (pasts[id]) this.open(id, pasts[id]);
    this.takeRecordedSteps();
  }

  close(): void {
    for (const session of this.sessions.values()) session.close();
  }

  private takeRecordedSteps(): void {
    if (!this.recording) return;
    for (const arm of this.experiment.arms) {
      const past = recordedPast(this.recording, this.experiment, arm);
      if (past.history.head > this.sessions.get(arm.id)!.head) this.open(arm.id, past);
    }
  }
}
