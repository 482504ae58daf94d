import { useState, type KeyboardEvent, type ReactElement } from "react";
import type { Editor } from "../../../../envs/contract";
import { Picture } from "../drawing";
import { Choices, TextField } from "../../kit";
import { useAbilities, useEnvironment } from "../../state";
import { useNoun } from "../../state/selected";
import { gridOf, paintCell } from "./painting";
import styles from "./ask.module.css";

interface CellsProps {
  grid: readonly string[][];
  nameOf(symbol: string): string;
  onPaint(row: number, column: number): void;
}

/** A clear button over each cell of the picture. The grid is one tab stop, and the arrow keys move in it. */
function Cells({ grid, nameOf, onPaint }: CellsProps): ReactElement {
  const columns = grid[0].length;
  const [focused, setFocused] = useState(columns + 1);
  const steer = (event: KeyboardEvent): void => {
    const move = { ArrowUp: -columns, ArrowDown: columns, ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    (event.currentTarget.children[focused + move] as HTMLElement | undefined)?.focus();
  };
  return (
    <div
      className={styles.cells}
      role="group"
      aria-label="Cells to paint"
      style={{ gridTemplateColumns: `repeat(${columns}, 1fr)` }}
      onKeyDown={steer}
    >
      {grid.flatMap((symbols, row) =>
        symbols.map((symbol, column) => (
          <button
            key={row * columns + column}
            tabIndex={row * columns + column === focused ? 0 : -1}
            aria-label={`Row ${row + 1}, column ${column + 1}: ${nameOf(symbol)}`}
            onFocus={() => setFocused(row * columns + column)}
            onClick={() => onPaint(row, column)}
          />
        )),
      )}
    </div>
  );
}

interface ProblemEditorProps {
  editor: Editor<unknown>;
  state: unknown;
  onChange(state: unknown): void;
}

/** Changes a problem by painting or by typing. The picture always shows the last one that made sense. */
export function ProblemEditor({ editor, state, onChange }: ProblemEditorProps): ReactElement {
  const env = useEnvironment();
  const noun = useNoun();
  const { writePhrases } = useAbilities();
  const { palette, hint } = editor;
  const written = editor.write(state);
  const [brush, setBrush] = useState(palette?.[0].symbol ?? "");
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const attempt = (text: string | undefined, edit: () => unknown): void => {
    setTyped(text);
    try {
      onChange(edit());
      setError(undefined);
    } catch (fault) {
      setError((fault as Error).message);
    }
  };
  return (
    <div className="stack">
      {palette && (
        <Choices
          label="Brush"
          value={brush}
          onValueChange={setBrush}
          options={palette.map(({ symbol, name }) => ({ value: symbol, label: name }))}
        />
      )}
      <div className={styles.canvas}>
        <Picture env={env} state={state} />
        {palette && (
          <Cells
            grid={gridOf(written)}
            nameOf={(symbol) => palette.find((entry) => entry.symbol === symbol)?.name ?? symbol}
            onPaint={(row, column) => attempt(undefined, () => paintCell(editor, state, row, column, brush))}
          />
        )}
      </div>
      <TextField
        label={palette ? `Or type the ${noun}` : `Type a ${noun}`}
        className={styles.problemText}
        mono={Boolean(palette)}
        rows={written.split("\n").length}
        maxLength={2000}
        spellCheck={false}
        value={typed ?? written}
        onValueChange={(text) => attempt(text, () => editor.read(text, !writePhrases))}
        {...{ hint, error }}
      />
    </div>
  );
}
