import { policyOf } from "../../schema/config/environment";
import { specsOf, type Experiment } from "../../schema/formats/experiment";
import type { Recording } from "../../schema/formats/history";
import type { Origin } from "../../schema/formats/run";
import { checkOrigin, type StoredRun } from "../../schema/formats/runFile";
import type { Activity } from "../../schema/messages";
import { armOf } from "./arms";
import { RunBackend } from "./backends";
import type { Platform } from "./platform";
import { Session, type SessionHost } from "./session";

export type LiveHost = Pick<SessionHost, "onWarmStart" | "onRestart"> & {
  readonly platform: Platform;
  onActivity(armId: number, activity: Activity): void;
};

/** An experiment in training: a session for each of its arms, and what those have in common. */
export class LiveExperiment {
  readonly sessions = new Map<number, Session>();
  readonly backend: RunBackend;
  origin?: Origin;
  /** Whether its workers may start. A language model is a download and much memory, so it waits for the user. */
  admitted: boolean;
  private readonly waiting: (() => void)[] = [];

  /** `earlier` is the one that was open before. `stored` is the backend that it trained on, if it was stored. */
  constructor(
    private readonly host: LiveHost,
    public experiment: Experiment,
    earlier?: LiveExperiment,
    stored?: StoredRun["backend"],
  ) {
    this.backend = new RunBackend(experiment.backend, earlier?.backend, stored);
    this.admitted = !this.pretrained;
  }

  get pretrained(): boolean {
    return policyOf(this.experiment.config).pretrained === true;
  }

  /** Lets a language model's stored run be read at once. The model is loaded only when something needs it. */
  standAs({ origin, backend: name }: StoredRun): void {
    this.origin = origin;
    this.backend.info ??= { name, reason: "This run began there." };
    this.admit();
  }

  admit(): void {
    this.admitted = true;
    for (const go of this.waiting.splice(0)) go();
  }

  /** Gives an arm a new session, which goes on from `recording`. */
  open(armId: number, recording?: Recording): Session {
    const host: SessionHost = {
      ...this.host,
      specs: () => specsOf(this.experiment, armOf(this.experiment, armId)),
      backend: this.backend,
      admission: async () => {
        if (!this.admitted) await new Promise<void>((go) => this.waiting.push(go));
      },
      onOpened: ({ origin }) => {
        this.origin ??= origin;
        // Its stored run was opened without a worker, and a model can be replaced under its name.
        if (this.pretrained) checkOrigin(this.origin, origin);
      },
      onActivity: (activity) => this.host.onActivity(armId, activity),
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
