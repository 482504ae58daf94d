/** The part of the lab's state that follows from the sessions. */
import { armOf } from "./arms";
import { divergence } from "./faults";
import type { LiveExperiment } from "./liveExperiment";
import type { ArmProgress, LabState, Status } from "./types";

/** What has not changed stays the same object, so that nothing is drawn again for it. */
function progressOf({ sessions }: LiveExperiment, before: LabState["progress"]): LabState["progress"] {
  const entries = [...sessions].map(([id, { head, ended, history }]): [number, ArmProgress] => {
    const isKnown = before[id]?.head === head && before[id].ended === ended;
    return [id, isKnown ? before[id] : { head, ended, notices: history.notices }];
  });
  const same =
    entries.length === Object.keys(before).length && entries.every(([id, arm]) => before[id] === arm);
  return same ? before : Object.fromEntries(entries);
}

function faultOf({ experiment, sessions }: LiveExperiment, { fault, progress }: LabState): LabState["fault"] {
  const [id, session] =
    [...sessions].findLast(([id, { ended }]) => ended === "diverged" && progress[id]?.ended !== ended) ?? [];
  if (session) return divergence(experiment, armOf(experiment, id!), session.head);
  return fault?.kind === "diverged" && !sessions.has(fault.armId) ? undefined : fault;
}

function statusOf(
  { fault, head, warmStart, progress }: LabState,
  live: LiveExperiment,
  playing: boolean,
): Status {
  if (fault) return fault.kind;
  // Loading a model takes long enough that it can be paused.
  if (playing && (head >= 0 || !live.can.replay)) return "playing";
  if (head < 0 && [...live.sessions.values()].some(({ interrupted }) => interrupted)) return "paused";
  if (head < 0) return warmStart ? "warming" : "loading";
  if (Object.values(progress).every(({ ended }) => ended)) return "stopped";
  return head === 0 ? "ready" : "paused";
}

export function mirrored(state: LabState, live: LiveExperiment, playing: boolean): LabState {
  const head = Math.max(-1, ...[...live.sessions.values()].map((session) => session.head));
  const next: LabState = {
    ...state,
    experiment: live.experiment,
    backend: live.origin && live.backend.info,
    awaitsModel: !live.admitted,
    recorded: live.recorded,
    progress: progressOf(live, state.progress),
    fault: faultOf(live, state),
    head,
    cursor: Math.max(0, Math.min(state.cursor, head)),
    warmStart: head < 0 ? state.warmStart : undefined,
  };
  return { ...next, status: statusOf(next, live, playing) };
}
