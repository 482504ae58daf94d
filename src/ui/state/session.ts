import { OwnCodeError } from "../../config/errors";
import { History, pastUntil, type Recording } from "../../formats/history";
import {
  oneAtATime,
  type Activity,
  type Batch,
  type Found,
  type Opened,
  type Question,
  type Trainer,
} from "../../messages";
import type { Abilities } from "../../messages/views";
import type { Checkpoint, RunSpec } from "../../config/run";
import { pluginSources } from "../../config/plugins/use";
import { registryOf } from "../../config/registry";
import type { RunBackend } from "./backends";
import { ARM_BUDGET, isDue, thinned } from "./checkpoints";
import { ClosedError, Connection, WorkerDiedError } from "./connection";
import type { Platform } from "./platform";

/** Restarts without a new step between them, after which a worker's death counts as a failure. */
const MAX_RESTARTS = 3;

export interface SessionHost {
  readonly platform: Platform;
  /** The arm's runs as they stand now. Their changes may grow, though never at a step already claimed. */
  specs(): readonly RunSpec[];
  readonly backend: RunBackend;
  readonly can: Abilities;
  /** Whether a worker may load its policy. */
  isAdmitted(): boolean;
  /** It may refuse the worker, by throwing. */
  onOpened(opened: Opened): void;
  onActivity(activity: Activity): void;
  onWarmStart(done: number, total: number): void;
  /** Called before the worker restarts from the checkpoint of `step`. */
  onRestart(cause: "worker" | "device", step: number): void;
}

/**
 * One arm's training. The history and the checkpoints live here on the page, so a worker holds nothing that
 * cannot be rebuilt: a new one restores the last checkpoint and replays to the head.
 */
export class Session implements Recording {
  readonly history: History;
  checkpoints: Recording["checkpoints"];
  ended: Recording["ended"];
  /** How long a step has lately taken in the worker. */
  stepMs = Infinity;
  /** Its slow step was given up, and has not been asked for since. */
  interrupted = false;
  private connection?: Connection;
  /** The steps that calls in flight are training to. */
  private readonly targets: number[] = [];
  private workerStep = -1;
  private restarts = 0;
  private backendMoves = 0;
  private closed = false;
  private readonly training = oneAtATime();
  private readonly inspecting = oneAtATime();

  constructor(
    private readonly host: SessionHost,
    recording?: Recording,
  ) {
    this.history = recording?.history ?? new History(host.specs().length);
    this.checkpoints = recording?.checkpoints ?? [];
    this.ended = recording?.ended;
  }

  get head(): number {
    return this.history.head;
  }

  /** The last step that has been trained or asked for. Changes may only come after it. */
  get claimed(): number {
    return Math.max(this.head, ...this.targets);
  }

  get canTrain(): boolean {
    return !this.ended && this.host.isAdmitted();
  }

  /** This arm's past up to `step`, for another session to go on from. */
  pastUntil(step: number): Recording {
    return pastUntil(this, step);
  }

  /** Settles once the worker has its runs. */
  ready(): Promise<Opened> {
    return this.call(() => this.connect().opened);
  }

  /** Trains until the head is at `target`, or the arm ends, or `wanted` turns false between slices. */
  trainTo(target: number, wanted: () => boolean = () => true): Promise<void> {
    this.targets.push(target);
    this.interrupted = false;
    return this.training(async () => {
      try {
        while (this.head < target && this.canTrain && !this.interrupted && wanted()) {
          this.takeIn(await this.call((trainer) => trainer.advance(this.host.specs()[0].changes, target)));
          if (isDue(this.checkpoints, this.head)) await this.takeCheckpoint();
        }
      } catch (error) {
        // What the worker holds after a failed step is unknown. One that was closed may have a successor by now.
        if (!(error instanceof ClosedError)) this.disconnect(error as Error);
        throw error;
      } finally {
        this.targets.shift();
      }
    });
  }

  /** Gives up a slow step, or the loading before it. That is done again, from its start, when it is next wanted. */
  interrupt(): void {
    if (this.host.can.replay || this.targets.length === 0) return;
    this.interrupted = true;
    if (this.connection?.isOpen)
      this.connection.call((trainer) => trainer.interrupt()).catch(() => undefined);
    else this.disconnect(new ClosedError());
  }

  /** Brings the latest checkpoint up to the head, if the worker stands there. */
  checkpointHead(): Promise<void> {
    return this.training(() => this.takeCheckpoint());
  }

  /**
   * Asks the policy after `step`, replaying to it if need be, and gives up once `wanted` turns false. Where steps are
   * too slow for that, the step's record answers what it can. There is no finding if nothing can answer.
   */
  async inspect<Asked extends Question>(
    question: Asked,
    step: number,
    { orLater = false, wanted = (): boolean => true } = {},
  ): Promise<Partial<Found<Asked["kind"]>> | undefined> {
    if (!this.host.can.replay && (question.kind === "policy" || question.kind === "why"))
      return { finding: this.history.records.get(step), step } as Found<Asked["kind"]>;
    if (!this.host.isAdmitted()) return { step };
    return this.inspecting(async () => {
      const nearest = this.checkpoints.findLast(([checkpoint]) => checkpoint.step <= step)?.[0];
      let checkpoint: typeof nearest;
      while (wanted()) {
        const request = { question, step, orLater, nearest: nearest?.step ?? -1, checkpoint };
        const reply = await this.call((trainer) =>
          trainer.inspect({ ...request, changes: this.host.specs()[0].changes }),
        );
        if ("finding" in reply) return reply as Found<Asked["kind"]>;
        checkpoint = reply.needs === "checkpoint" ? nearest : undefined;
      }
      return undefined;
    });
  }

  /** Ends the worker. The next request starts another, with the code and the backend of that moment. */
  replaceWorker(): void {
    this.disconnect(new WorkerDiedError());
  }

  close(): void {
    this.closed = true;
    this.disconnect(new ClosedError());
  }

  private takeIn({ steps, ended, fault, ms, record, checkpoints }: Batch): void {
    if (steps.length > 0)
      this.stepMs = Math.min((this.stepMs + ms / steps.length) / 2, (2 * ms) / steps.length);
    for (const reports of steps) {
      this.workerStep = reports[0].step;
      // Earlier steps are a replay from a checkpoint.
      if (this.workerStep <= this.head) continue;
      this.history.append(reports, record);
      if (checkpoints) this.keep(checkpoints);
      this.restarts = 0;
    }
    if (fault) throw new OwnCodeError(fault);
    this.ended = ended;
    // The worker's weights are ruined, and later questions about the head must not be put to them.
    if (ended === "diverged") this.replaceWorker();
  }

  private async takeCheckpoint(): Promise<void> {
    const { head } = this;
    if (!this.connection || this.workerStep !== head || this.checkpoints.at(-1)?.[0].step === head) return;
    const taken = await this.call((trainer) => trainer.checkpoints());
    if (taken[0].step === head) this.keep(taken);
  }

  private keep(taken: readonly Checkpoint[]): void {
    const limit = Math.max(4, Math.floor(ARM_BUDGET / taken.length));
    this.checkpoints = thinned([...this.checkpoints, taken], limit);
  }

  private connect(): Connection {
    if (this.closed) throw new ClosedError();
    // All arms compute on one backend, so when one has had to leave it, the others follow.
    if (this.backendMoves !== this.host.backend.moves) this.replaceWorker();
    this.backendMoves = this.host.backend.moves;
    if (!this.connection) {
      const { platform, specs, backend, onOpened, onWarmStart, onActivity } = this.host;
      const checkpoints = this.checkpoints.at(-1);
      this.workerStep = checkpoints?.[0].step ?? -1;
      const given = { baseUrl: platform.baseUrl(), checkpoints };
      this.connection = new Connection(platform, async (send) => {
        const opened = await backend.open((choice, trials) =>
          send((trainer) =>
            trainer.open(
              {
                ...given,
                backend: choice,
                trials,
                environments: pluginSources(registryOf(specs()[0].config)),
                specs: specs(),
              },
              onWarmStart,
              onActivity,
            ),
          ),
        );
        onOpened(opened);
        return opened;
      });
    }
    return this.connection;
  }

  private disconnect(reason: Error): void {
    this.connection?.close(reason);
    this.connection = undefined;
  }

  /** Sends a request, to a new worker if the old one or its GPU device has died. */
  private async call<T>(request: (trainer: Trainer) => Promise<T>): Promise<T> {
    for (;;) {
      const connection = this.connect();
      try {
        return await connection.call(request);
      } catch (error) {
        const deviceLost = (error as Error).name === "DeviceLostError";
        if (!deviceLost && !(error instanceof WorkerDiedError)) throw error;
        // Another request may have met the same death first.
        if (connection !== this.connection) continue;
        this.disconnect(error as Error);
        if (++this.restarts > MAX_RESTARTS) {
          this.restarts = 0;
          throw error;
        }
        if (deviceLost) this.host.backend.loseDevice();
        this.host.onRestart(deviceLost ? "device" : "worker", this.checkpoints.at(-1)?.[0].step ?? 0);
      }
    }
  }
}
