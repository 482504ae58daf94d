import { clamp } from "../../rl/stats";
import { MAX_STEPS } from "../../config/run";
import type { Session } from "./session";
import type { Speed } from "./types";

/** The page hears of new steps ten times a second, or less often where drawing them would hold up training. */
const ROUND_MS = { least: 100, most: 400 };
/** How fast "flat out" walks through steps that are already recorded. */
const RECORDED_RATE = 500;
const READING_RATE = 1;

/** Collapse forms within about 40 steps and its rescue takes hundreds, so `auto` starts slowly. */
export function stepsPerSecond(speed: Speed, step: number): number {
  if (speed === "max") return Infinity;
  return speed === "auto" ? clamp(5 + (step - 40) / 2, 5, 30) : speed;
}

export interface PlayerHost {
  sessions(): Session[];
  cursor(): number;
  speed(): Speed;
  /** Whether its steps are quick. Others are played no faster than their replies can be read. */
  readonly replays: boolean;
  /** Settles once the steps of a recorded run are there. */
  loading(): Promise<void> | undefined;
  wait(ms: number): Promise<void>;
  /** Shows what the arms have trained, and moves the cursor if one is given. */
  publish(cursor?: number): void;
  fail(error: unknown): void;
}

interface Goal {
  readonly step: number;
  readonly speed?: Speed;
}

/** Walks the cursor on in rounds. In each, every arm trains to the same step, so the arms stay side by side. */
export class Player {
  /** True until the round in flight has landed, so that "paused" means that nothing moves. */
  playing = false;
  /** Where the round in flight will leave the cursor, unless the user has dragged it since. */
  landing?: number;
  /** Where it is playing to. */
  goal?: Goal;
  private settle?: (reached: boolean) => void;
  private wake?: () => void;
  /** The part of a round that is not training: messages, views, and drawing the round before. */
  private overheadMs = 0;

  constructor(private readonly host: PlayerHost) {}

  /** Gives whether the cursor came to `step`. */
  playTo(step: number, speed?: Speed): Promise<boolean> {
    this.settle?.(false);
    return new Promise((settle) => {
      this.settle = settle;
      this.goal = { step: Math.min(step, MAX_STEPS), speed };
      if (!this.playing) void this.loop();
    });
  }

  pause(): void {
    if (this.goal) for (const session of this.host.sessions()) session.interrupt();
    this.goal = undefined;
    this.wake?.();
  }

  /** Pauses, and keeps the round in flight from moving the cursor. */
  release(): void {
    this.landing = undefined;
    this.pause();
  }

  private async loop(): Promise<void> {
    const { host } = this;
    this.playing = true;
    host.publish();
    try {
      if (host.loading()) await host.loading();
      while (this.goal && !this.isOver(this.goal)) await this.round(this.goal);
    } catch (error) {
      host.fail(error);
    }
    const { goal, settle } = this;
    this.goal = this.settle = this.landing = undefined;
    this.playing = false;
    host.publish();
    settle?.(goal !== undefined && host.cursor() >= goal.step);
  }

  /** The lowest step that an arm can still train from. */
  private lowestHead(): number {
    return Math.min(...this.host.sessions().map(({ head, canTrain }) => (canTrain ? head : Infinity)));
  }

  /** Arms that cannot train can be walked through only as far as they came. */
  private lastStep({ step }: Goal): number {
    if (this.lowestHead() < Infinity) return step;
    return Math.min(step, Math.max(...this.host.sessions().map(({ head }) => head)));
  }

  private isOver(goal: Goal): boolean {
    return Math.min(this.host.cursor(), this.lowestHead()) >= this.lastStep(goal);
  }

  private async round(goal: Goal): Promise<void> {
    const { host } = this;
    const began = performance.now();
    const [cursor, lowest] = [host.cursor(), this.lowestHead()];
    const recorded = cursor < lowest;
    const from = Math.min(cursor, lowest);
    const speed = goal.speed ?? host.speed();
    const paced = speed === "auto" && !host.replays ? READING_RATE : stepsPerSecond(speed, cursor);
    // An arm that is behind the cursor catches up flat out.
    const wanted = lowest < cursor ? Infinity : paced;
    const rate = recorded && wanted === Infinity ? RECORDED_RATE : wanted;
    const sessions = host.sessions();
    const stepMs = Math.max(
      0.1,
      ...sessions.map(({ head, canTrain, stepMs }) => (!canTrain || head > lowest ? 0 : stepMs)),
    );
    const roundMs = clamp(3 * this.overheadMs, ROUND_MS.least, ROUND_MS.most);
    const count = Math.max(
      1,
      Math.round(Math.min((rate * roundMs) / 1000, recorded ? Infinity : roundMs / stepMs)),
    );
    // A round is of one kind: it walks recorded steps, or catches up, or trains at the cursor.
    const target = Math.min(
      from + count,
      cursor === lowest ? Infinity : Math.max(cursor, lowest),
      this.lastStep(goal),
    );

    this.landing = Math.max(cursor, target);
    await Promise.all(
      sessions.map((session) => session.trainTo(target, () => this.goal !== undefined).catch(host.fail)),
    );
    const spent = performance.now() - began;
    if (!recorded) this.overheadMs = (this.overheadMs + Math.max(0, spent - (target - from) * stepMs)) / 2;
    const givenUp = !host.replays && this.lowestHead() < target;
    const landing = givenUp ? undefined : this.landing;
    this.landing = undefined;
    host.publish(landing);

    const rest = ((target - from) / rate) * 1000 - spent;
    if (rest > 0 && this.goal && !this.isOver(this.goal)) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        void host.wait(rest).then(resolve);
      });
    }
  }
}
