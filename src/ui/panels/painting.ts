import type { Editor } from "../../../envs/contract";

export function gridOf(text: string): string[][] {
  return text.split("\n").map((row) => [...row]);
}

/** Open ground in RAGEN's grids: floor in Sokoban, and ice in FrozenLake. */
const GROUND = "_";

/**
 * The problem with one cell painted. Something of which there may be only one, such as the player, moves
 * there. Throws the editor's own error if the result is no problem.
 */
export function paintCell<State>(
  editor: Editor<State>,
  state: State,
  row: number,
  column: number,
  symbol: string,
): State {
  const grid = gridOf(editor.write(state));
  const painted = (vacated: string): string =>
    grid
      .map((cells, y) =>
        cells
          .map((cell, x) => (y === row && x === column ? symbol : cell === symbol ? vacated : cell))
          .join(""),
      )
      .join("\n");
  try {
    return editor.read(painted(symbol));
  } catch (error) {
    if (grid.flat().filter((cell) => cell === symbol).length !== 1) throw error;
    return editor.read(painted(GROUND));
  }
}
