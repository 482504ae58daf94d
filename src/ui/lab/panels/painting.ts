import type { Editor } from "../../../../envs/contract";

export function gridOf(text: string): string[][] {
  return text.split("\n").map((row) => [...row]);
}

/** Open ground in RAGEN's grids: floor in Sokoban, and ice in FrozenLake. */
const GROUND = "_";

/** The symbols of the things in a cell: none on open ground, and two where one stands on another. */
function thingsIn({ palette }: Editor<unknown>, symbol: string): readonly string[] {
  const layers = palette?.find((entry) => entry.symbol === symbol)?.layers;
  return (layers ?? [symbol]).filter((thing) => thing !== GROUND);
}

function symbolFor({ palette }: Editor<unknown>, things: readonly string[]): string | undefined {
  if (things.length < 2) return things[0] ?? GROUND;
  const holdsAll = (layers: readonly string[] = []): boolean =>
    layers.length === things.length && layers.every((layer) => things.includes(layer));
  return palette?.find(({ layers }) => holdsAll(layers))?.symbol;
}

/**
 * The problem with one cell painted. Something of which there may be only one, such as the player, moves
 * there, and shares the cell where the palette allows it. Throws the editor's own error if the result is no problem.
 */
export function paintCell<State>(
  editor: Editor<State>,
  state: State,
  row: number,
  column: number,
  brush: string,
): State {
  const grid = gridOf(editor.write(state));
  const brought = thingsIn(editor, brush);
  const painted = (symbol: string, moved: readonly string[]): State => {
    const left = (cell: string): string =>
      symbolFor(
        editor,
        thingsIn(editor, cell).filter((thing) => !moved.includes(thing)),
      ) ?? cell;
    const rows = grid.map((cells, y) =>
      cells.map((cell, x) => (y === row && x === column ? symbol : left(cell))),
    );
    return editor.read(rows.map((cells) => cells.join("")).join("\n"));
  };
  const isSingle = (thing: string): boolean =>
    grid.flat().filter((cell) => thingsIn(editor, cell).includes(thing)).length === 1;
  try {
    return painted(brush, []);
  } catch (error) {
    const moved = brought.filter(isSingle);
    if (moved.length === 0) throw error;
    const shared = symbolFor(editor, [...new Set([...thingsIn(editor, grid[row][column]), ...brought])]);
    return painted(shared ?? brush, moved);
  }
}
