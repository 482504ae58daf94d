/** The user's own levels, as the setting `sokoban.levels` holds them. */
import { pick } from "../chance";
import type { Environment } from "../contract";
import { counted, describeSplit, splitProblems } from "../own/problems";
import { MOVE_BUDGET, movesToGo, readLevel, UNSOLVABLE } from "./levels";
import { type Board, writeBoard } from "./rules";

export const MAX_LEVELS = 500;

/** RAGEN's symbols, with | between rows and a space between levels. */
export function storeLevels(boards: readonly Board[]): string {
  return boards.map((board) => writeBoard(board).replaceAll("\n", "|")).join(" ");
}

/** The stored levels as someone would paste them. */
export function levelsText(stored: string): string {
  return stored.replaceAll(" ", "\n\n").replaceAll("|", "\n");
}

function restore(stored: string): { board: Board; moves: number }[] {
  return stored.split(" ").map((level, index) => {
    try {
      const board = readLevel(levelsText(level));
      const [moves] = movesToGo([board]);
      if (moves === UNSOLVABLE) throw new Error("It cannot be solved.");
      return { board, moves };
    } catch (error) {
      throw new Error(
        `Level ${index + 1} of sokoban.levels is not in the stored form, which --levels FILE and the page make. ${(error as Error).message}`,
        { cause: error },
      );
    }
  });
}

/** Sokoban on these levels. Those beyond the move budget are its problems out of reach, if there are any. */
export function withLevels(sokoban: Environment<Board>, stored: string): Environment<Board> {
  const levels = restore(stored);
  const near = levels.filter(({ moves }) => moves <= MOVE_BUDGET).map(({ board }) => board);
  const far = levels.filter(({ moves }) => moves > MOVE_BUDGET).map(({ board }) => board);
  if (near.length === 0) throw new Error(`sokoban.levels needs a level of at most ${MOVE_BUDGET} moves.`);
  const splits = splitProblems(near);
  return {
    ...sokoban,
    summary: `Push the box onto the target, in ${counted(near.length, "level")} of your own. ${describeSplit(near.length, "level")}`,
    start: (split, random) => pick(splits[split], random),
    startOutOfReach: far.length > 0 ? (random) => pick(far, random) : sokoban.startOutOfReach,
  };
}
