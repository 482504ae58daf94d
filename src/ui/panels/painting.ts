import type { Editor } from "../../../envs/contract";

export function gridOf(text: string): string[][] {
  return text.split("\n").map((row) => [...row]);
}

/** The commonest symbol away from the edge, which is the ground that things stand on. */
function groundOf(grid: readonly string[][], editor: Editor<unknown>): string {
  const inner = grid.slice(1, -1).flatMap((row) => row.slice(1, -1));
  const ground = editor.palette?.find(({ name }) => /floor|ice/.test(name))?.symbol;
  const count = (symbol: string): number => inner.filter((other) => other === symbol).length;
  return ground ?? inner.toSorted((a, b) => count(b) - count(a))[0];
}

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
    return editor.read(painted(groundOf(grid, editor as Editor<unknown>)));
  }
}
