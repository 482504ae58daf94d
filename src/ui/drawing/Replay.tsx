import { useEffect, useState, type ReactElement } from "react";
import type { Environment } from "../../../envs/contract";
import type { EpisodeView } from "../../schema/views";
import { Picture } from "./Picture";

/** The problem stays up longest, since the first reply's claims are about it. */
const HOLD_MS = { start: 2200, move: 480, end: 1100 };

/** The problem, then the state after each move. */
export function statesOf(episode: EpisodeView): unknown[] {
  const afterMoves = episode.turns.flatMap(({ moves, after }) =>
    moves.length > 0 ? moves.map(({ state }) => state) : [after],
  );
  return [episode.turns[0].state, ...afterMoves];
}

interface ReplayProps {
  env: Environment;
  episode: EpisodeView;
  /** While false, it rests on the problem. It also does so for those who ask for reduced motion. */
  playing?: boolean;
}

/** An episode's moves, played over and over. */
export function Replay({ env, episode, playing = true }: ReplayProps): ReactElement {
  const [shown, setShown] = useState({ episode, frame: 0 });
  const states = statesOf(episode);
  const last = states.length - 1;
  const frame = playing && shown.episode === episode ? shown.frame : 0;
  useEffect(() => {
    if (!playing || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const hold = frame === 0 ? HOLD_MS.start : frame === last ? HOLD_MS.end : HOLD_MS.move;
    const timer = setTimeout(() => setShown({ episode, frame: frame === last ? 0 : frame + 1 }), hold);
    return () => clearTimeout(timer);
  }, [episode, frame, last, playing]);
  return <Picture env={env} state={states[frame]} />;
}
