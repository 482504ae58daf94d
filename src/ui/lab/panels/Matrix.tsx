import {
  useEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
} from "react";
import type { Arm } from "../../../schema/formats/experiment";
import type { ProbeRecord } from "../../../schema/messages/views";
import { formatShare, formatValue } from "../../kit/format";
import { ArmName, Choices, Popover } from "../../kit";
import { useNoun } from "../../state/selected";
import { token, useTheme } from "../../kit/theme/theme";
import { useEnvironment, useMeasurement, useView } from "../../state";
import { Phrases, Picture } from "../drawing";
import { StepNote } from "./StepNote";
import { pointing, posterior } from "./crossScores";
import styles from "./which.module.css";

/** More problems than this make cells too small to see or to hit. */
export const MATRIX_SIZE = 12;
export const MATCHED = "probe/retrieval";
const CELL_PIXELS = 32;
const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

type Cell = readonly [row: number, column: number];

function CellDetail({ cross, cell: [row, column] }: { cross: ProbeRecord; cell: Cell }): ReactElement {
  const env = useEnvironment();
  const noun = useNoun();
  const [sample, setSample] = useState("0");
  const samples = cross.rows.filter(({ problem }) => problem === row);
  const { logProbs, ...reply } = samples[Number(sample)];
  const shares = posterior(logProbs);
  return (
    <div className={`stack ${styles.cellDetail}`}>
      <div className="row">
        <h3>
          Written for {noun} {row + 1}
        </h3>
        <Choices
          label="Sample"
          value={sample}
          onValueChange={setSample}
          options={samples.map((_, index) => ({ value: String(index), label: index + 1 }))}
        />
      </div>
      <Phrases {...reply} />
      <div className={styles.cellProblems}>
        {[...new Set([row, column])].map((problem) => (
          <figure key={problem}>
            <Picture env={env} state={cross.states?.[problem]} text={cross.problems[problem]} />
            <figcaption>
              <strong>{formatShare(shares[problem])}</strong>{" "}
              {problem === row ? `its own ${noun}` : `${noun} ${problem + 1}`}
              <div className="muted numeric">log p = {formatValue(logProbs[problem])}</div>
            </figcaption>
          </figure>
        ))}
      </div>
      <p className="muted">
        The share is how likely each is to have prompted this reasoning, out of {cross.problems.length}. A
        blind guess gives {formatShare(1 / cross.problems.length)}.
      </p>
    </div>
  );
}

function paint(canvas: HTMLCanvasElement, shares: readonly number[][], colour: string): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  canvas.width = canvas.height = MATRIX_SIZE * CELL_PIXELS;
  context.scale(MATRIX_SIZE / shares.length, MATRIX_SIZE / shares.length);
  const ground = token("--line");
  shares.forEach((cells, row) =>
    cells.forEach((share, column) => {
      context.beginPath();
      context.roundRect(
        column * CELL_PIXELS + 1.5,
        row * CELL_PIXELS + 1.5,
        CELL_PIXELS - 3,
        CELL_PIXELS - 3,
        4,
      );
      for (const [style, alpha] of [
        [ground, 0.6],
        [colour, Math.min(1, 1.6 * share)],
      ] as const) {
        context.fillStyle = style;
        context.globalAlpha = alpha;
        context.fill();
      }
    }),
  );
}

/** One arm's cross-scoring. A click, or the arrow keys and Enter, opens a cell. */
export function Matrix({ arm }: { arm: Arm }): ReactElement {
  const { data: view, pending } = useView("policy", arm.id);
  const matched = useMeasurement(arm.id, MATCHED);
  // An open cell keeps the scores that it was opened on, while training goes on.
  const [opened, setOpened] = useState<ProbeRecord>();
  const cross = opened ?? view?.probe;
  const [cell, setCell] = useState<Cell>([0, 0]);
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const noun = useNoun();
  const shares = useMemo(() => (cross ? pointing(cross, MATRIX_SIZE) : []), [cross]);
  const size = shares.length;
  useEffect(() => {
    if (canvas.current) paint(canvas.current, shares, token(`--arm-${arm.colour}`));
  }, [shares, arm.colour, theme]);

  const moveTo = (row: number, column: number): void => {
    const inside = (index: number): number => Math.max(0, Math.min(size - 1, Math.floor(index)));
    setCell([inside(row), inside(column)]);
  };
  const aim = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    moveTo((size * (clientY - top)) / width, (size * (clientX - left)) / width);
  };
  const steer = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    moveTo(cell[0] + arrow[0], cell[1] + arrow[1]);
  };
  const part = (cells: number): string => `${(100 * cells) / size}%`;
  const grid = (
    <button
      className={styles.matrixGrid}
      aria-disabled={!cross}
      aria-label={`${arm.name}: reasoning for ${noun} ${cell[0] + 1} against ${noun} ${cell[1] + 1}, ${formatShare(shares[cell[0]]?.[cell[1]])}. Arrow keys move.`}
      onPointerDown={aim}
      onPointerMove={opened ? undefined : aim}
      onKeyDown={steer}
    >
      <canvas ref={canvas} />
      {/* The panel names the step of the measurement. */}
      {cross?.step !== matched?.step && <StepNote step={cross?.step} />}
      {cross && (
        <span
          className={styles.matrixCell}
          style={{ top: part(cell[0]), left: part(cell[1]), width: part(1) }}
        />
      )}
    </button>
  );
  return (
    <figure className={styles.matrix} aria-busy={pending}>
      <Popover
        trigger={grid}
        label="A cell of the matrix"
        side="left"
        open={Boolean(opened)}
        onOpenChange={(open) => setOpened(open ? view?.probe : undefined)}
      >
        {cross && <CellDetail cross={cross} cell={cell} />}
      </Popover>
      <figcaption>
        <ArmName index={arm.colour}>
          <span className={styles.matrixWord}>{arm.name}: </span>
          {formatShare(matched?.value)}
        </ArmName>
      </figcaption>
    </figure>
  );
}
