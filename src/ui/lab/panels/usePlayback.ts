import { useEffect, useState } from "react";
import type { EpisodeView } from "../../../messages/views";

/** A turn stays up before its moves, since its claims are about the state that it began in. */
const HOLD_MS = { reading: 2000, move: 450, end: 900 };

interface Position {
  readonly episode: EpisodeView;
  readonly turn: number;
  /** How many of the turn's moves have been made. */
  readonly moves: number;
  /** How much is still to be shown before coming to rest. */
  readonly playing?: "turn" | "episode";
}

export interface Playback {
  readonly turn: number;
  readonly state: unknown;
  readonly replaying: boolean;
  showTurn(turn: number): void;
  /** Plays the whole episode, or stops doing so. */
  toggleReplay(): void;
}

function next(position: Position): Position {
  const { episode, turn, moves, playing } = position;
  if (moves < episode.turns[turn].moves.length) return { ...position, moves: moves + 1 };
  if (playing === "turn") return { episode, turn, moves: 0 };
  return turn + 1 < episode.turns.length
    ? { ...position, turn: turn + 1, moves: 0 }
    : { episode, turn: 0, moves: 0 };
}

/** Which moment of an episode is shown. A turn acts out its moves once, unless motion is to be reduced. */
export function usePlayback(episode: EpisodeView): Playback {
  const [stored, setPosition] = useState<Position>();
  const startOf = (turn: number): Position => ({
    episode,
    turn: Math.min(turn, episode.turns.length - 1),
    moves: 0,
    playing: matchMedia("(prefers-reduced-motion: reduce)").matches ? undefined : "turn",
  });
  const position =
    stored?.episode === episode ? stored : startOf(stored?.playing === "episode" ? 0 : (stored?.turn ?? 0));
  if (position !== stored) setPosition(position);
  const { turn, moves, playing } = position;
  const shown = episode.turns[turn];
  useEffect(() => {
    if (!position.playing) return;
    const ended = position.moves === shown.moves.length;
    const hold = position.moves === 0 ? HOLD_MS.reading : ended ? HOLD_MS.end : HOLD_MS.move;
    const timer = setTimeout(() => setPosition(next(position)), hold);
    return () => clearTimeout(timer);
  }, [position, shown]);
  return {
    turn,
    state: moves === 0 ? shown.state : shown.moves[moves - 1].state,
    replaying: playing === "episode",
    showTurn: (index) => setPosition(startOf(index)),
    toggleReplay: () => {
      const start = { episode, turn: 0, moves: 0 };
      setPosition(playing === "episode" ? start : next({ ...start, playing: "episode" }));
    },
  };
}
