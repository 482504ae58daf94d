import { specsOf, type Experiment } from "../../schema/formats/experiment";
import type { Recording } from "../../schema/formats/history";
import type { Origin } from "../../schema/formats/run";
import type { StoredRun } from "../../schema/formats/runFile";
import { armOf } from "./arms";
import { RunBackend } from "./backends";
import type { Platform } from "./platform";
import { Session, type SessionHost } from "./session";

export type LiveHost = Pick<SessionHost, "onWarmStart" | "onRestart"> & { readonly platform: Platform };

/** An experiment in training: a session for each of its arms, and what those have in common. */
export class LiveExperiment {
  readonly sessions = new Map<number, Session>();
  readonly backend: RunBackend;
  origin?: Origin;

  /** `earlier` is the one that was open before. `stored` is the backend that it trained on, if it was stored. */
  constructor(
    private readonly host: LiveHost,
    public experiment: Experiment,
    earlier?: LiveExperiment,
    stored?: StoredRun["backend"],
  ) {
    this.backend = new RunBackend(experiment.backend, earlier?.backend, stored);
  }

  /** Gives an arm a new session, which goes on from `recording`. */
  open(armId: number, recording?: Recording): Session {
    const host: SessionHost = {
      ...this.host,
      specs: () => specsOf(this.experiment, armOf(this.experiment, armId)),
      backend: this.backend,
      onOpened: ({ origin }) => (this.origin ??= origin),
    };
    const session = new Session(host, recording);
    this.sessions.get(armId)?.close();
    this.sessions.set(armId, session);
    return session;
  }

  /** Replaces the experiment, and closes the sessions of the arms that are gone. */
  edit(experiment: Experiment): void {
    this.experiment = experiment;
    for (const [id, session] of this.sessions) {
      if (experiment.arms.some((arm) => arm.id === id)) continue;
      session.close();
      this.sessions.delete(id);
    }
  }

  close(): void {
    for (const session of this.sessions.values()) session.close();
  }
}
