import type { ComponentProps, KeyboardEvent, MouseEvent, ReactElement } from "react";
import { clamp } from "../../../rl/stats";
import styles from "./grid.module.css";

export type Cell = readonly [row: number, column: number];

const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface ShareGridProps extends ComponentProps<"button"> {
  /** A square of numbers from 0 to 1. */
  shares: readonly (readonly number[])[];
  colour: string;
  cell: Cell;
  onPoint(cell: Cell): void;
}

/** A matrix of shares as one button. The pointer and the arrow keys point at a cell of it. */
export function ShareGrid({
  shares,
  colour,
  cell,
  onPoint,
  children,
  ...button
}: ShareGridProps): ReactElement {
  const size = shares.length;
  const inside = (index: number): number => clamp(Math.floor(index), 0, Math.max(0, size - 1));
  const aim = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    onPoint([inside((size * (clientY - top)) / width), inside((size * (clientX - left)) / width)]);
  };
  const steer = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    onPoint([inside(cell[0] + arrow[0]), inside(cell[1] + arrow[1])]);
  };
  return (
    <button {...button} className={styles.grid} onPointerDown={aim} onPointerMove={aim} onKeyDown={steer}>
      <svg viewBox={`0 0 ${size} ${size}`} aria-hidden>
        {shares.map((cells, row) =>
          cells.map((share, column) => (
            <rect
              key={`${row} ${column}`}
              {...{ x: column + 0.05, y: row + 0.05, width: 0.9, height: 0.9, rx: 0.12 }}
              fill={`color-mix(in srgb, ${colour} ${Math.round(100 * share)}%, var(--line))`}
              className={row === cell[0] && column === cell[1] ? styles.pointed : undefined}
            />
          )),
        )}
      </svg>
      {children}
    </button>
  );
}
