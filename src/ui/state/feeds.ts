import type { Views } from "../../messages/views";
import { ClosedError } from "./connection";
import type { Coordinator } from "./coordinator";
import type { Session } from "./session";
import type { Loaded } from "./types";

type Kind = keyof Views;

/** While playing, a view is renewed no sooner than this: often enough to follow, and slowly enough to read. */
const INTERVAL_MS: Record<Kind, number> = { policy: 800, why: 800, mechanism: 4000, update: 4000 };
/** Nor does it take more than about this share of its worker's time. */
const TIME_SHARE = 0.1;

/** While paused, the view before stays this long at most, so that a step or a nudge of the cursor does not flicker. */
const LINGER_MS = 250;

const NOTHING: Loaded<never> = { pending: true };

/** What a view depends on. */
interface Subject {
  readonly session: Session;
  readonly step: number;
  /** Those of the next step, for the views of its update. */
  readonly changes: string;
}

interface Feed {
  readonly kind: Kind;
  readonly armId: number;
  readonly listeners: Set<() => void>;
  loaded: Loaded<Views[Kind]>;
  shown?: Subject;
  /** Takes an outdated view away. */
  expiry?: ReturnType<typeof setTimeout>;
  busy: boolean;
  notBefore: number;
}

function isSame(a?: Subject, b?: Subject): boolean {
  return a?.session === b?.session && a?.step === b?.step && a?.changes === b?.changes;
}

/** Keeps the views that components watch in step with the cursor. The latest request wins. */
export class Feeds {
  private readonly feeds = new Map<string, Feed>();

  constructor(private readonly coordinator: Coordinator) {
    coordinator.store.subscribe(() => this.refresh());
  }

  read<Asked extends Kind>(kind: Asked, armId: number): Loaded<Views[Asked]> {
    return (this.feeds.get(`${kind}/${armId}`)?.loaded ?? NOTHING) as Loaded<Views[Asked]>;
  }

  watch(kind: Kind, armId: number, listener: () => void): () => void {
    const key = `${kind}/${armId}`;
    const feed = this.feeds.get(key) ?? {
      kind,
      armId,
      listeners: new Set(),
      loaded: NOTHING,
      busy: false,
      notBefore: 0,
    };
    this.feeds.set(key, feed);
    feed.listeners.add(listener);
    this.update(feed);
    return () => {
      feed.listeners.delete(listener);
      if (feed.listeners.size === 0) this.feeds.delete(key);
    };
  }

  refresh(): void {
    for (const feed of this.feeds.values()) this.update(feed);
  }

  private subjectOf({ kind, armId }: Feed): Subject | undefined {
    const { cursor, experiment, progress } = this.coordinator.state;
    const session = this.coordinator.sessions.get(armId);
    const arm = progress[armId];
    if (!session || !arm || arm.head < cursor) return undefined;
    // The update after a diverged arm's head is the one that blew up, so its last good one is shown.
    const last = arm.ended === "diverged" && kind !== "policy" ? Math.max(0, arm.head - 1) : arm.head;
    const step = Math.min(cursor, last);
    const changes = experiment.arms
      .find(({ id }) => id === armId)
      ?.changes.filter((change) => change.step === step + 1);
    return { session, step, changes: kind === "policy" ? "" : JSON.stringify(changes) };
  }

  private show(feed: Feed, loaded: Feed["loaded"]): void {
    if (feed.loaded.data === loaded.data && feed.loaded.pending === loaded.pending) return;
    if (feed.loaded.data !== loaded.data) this.keep(feed);
    feed.loaded = loaded;
    for (const listener of feed.listeners) listener();
  }

  private keep(feed: Feed): void {
    clearTimeout(feed.expiry);
    feed.expiry = undefined;
  }

  private expire(feed: Feed): void {
    feed.shown = undefined;
    this.show(feed, NOTHING);
  }

  private update(feed: Feed, latest: Omit<Feed["loaded"], "pending"> = feed.loaded): void {
    const subject = this.subjectOf(feed);
    const { player, platform } = this.coordinator;
    // A view of another run may be of another environment, and must not outlive it.
    if (!subject || subject.session !== feed.shown?.session) this.expire(feed);
    const current = isSame(subject, feed.shown);
    const { data, step } = feed.shown ? latest : NOTHING;
    this.show(feed, { data, step, pending: !data || !(current || player.playing) });
    if (current) this.keep(feed);
    else if (data && !player.playing) feed.expiry ??= setTimeout(() => this.expire(feed), LINGER_MS);
    if (!subject || current || feed.busy || feed.listeners.size === 0) return;
    if (player.playing && data && (performance.now() < feed.notBefore || !platform.isVisible())) return;
    void this.fetch(feed, subject);
  }

  private async fetch(feed: Feed, subject: Subject): Promise<void> {
    const { coordinator } = this;
    const { session, step } = subject;
    const orLater = coordinator.player.playing && step === session.head;
    const wanted = () =>
      feed.listeners.size > 0 && (coordinator.player.playing || isSame(subject, this.subjectOf(feed)));
    const began = performance.now();
    let latest: Omit<Feed["loaded"], "pending"> | undefined;
    feed.busy = true;
    try {
      const found = await session.inspect({ kind: feed.kind }, step, { orLater, wanted });
      if (found && wanted() && session === coordinator.sessions.get(feed.armId)) {
        // The answer of a run that has moved on is asked for again at a pause.
        feed.shown = found.step === step ? subject : { ...subject, step: NaN };
        latest = { data: found.finding, step: found.step };
      }
    } catch (error) {
      if (!(error instanceof ClosedError)) {
        feed.shown = subject;
        this.show(feed, NOTHING);
        if (!coordinator.state.fault)
          coordinator.say(`A view could not be computed. ${(error as Error).message}`, "error");
      }
    }
    feed.busy = false;
    // Part of the wait is for the training slice ahead in the worker's queue, so only a long one counts in full.
    feed.notBefore =
      began + Math.max(INTERVAL_MS[feed.kind], Math.min(performance.now() - began - 100, 500) / TIME_SHARE);
    this.update(feed, latest);
  }
}
