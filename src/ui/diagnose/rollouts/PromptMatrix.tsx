import { useState, type KeyboardEvent, type MouseEvent, type ReactElement } from "react";
import { clamp } from "../../../rl/stats";
import { formatShare } from "../../kit/format";
import styles from "./rollouts.module.css";

type Cell = readonly [row: number, column: number];

const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface PromptMatrixProps {
  readonly shares: readonly (readonly number[])[];
  readonly label: string;
  /** A click, or Enter, asks for the text of a cell's row and column. */
  onOpen(prompts: readonly number[]): void;
}

/** "Which prompt was that?": how many of each prompt's replies are closest to those of each other. */
export function PromptMatrix({ shares, label, onOpen }: PromptMatrixProps): ReactElement {
  const size = shares.length;
  const [pointed, setPointed] = useState<Cell>([0, 0]);
  const inside = (index: number): number => clamp(Math.floor(index), 0, size - 1);
  const [row, column] = pointed.map(inside);
  const aim = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    setPointed([(size * (clientY - top)) / width, (size * (clientX - left)) / width]);
  };
  const steer = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    setPointed([row + arrow[0], column + arrow[1]]);
  };
  const told = `${formatShare(shares[row][column])} of the replies to prompt ${row + 1} are closest to ${row === column ? "its other replies" : `those to prompt ${column + 1}`}`;
  return (
    <figure className={styles.promptMatrix}>
      <button
        aria-label={`${label}: ${told}. Arrow keys move, and Enter shows the replies.`}
        onPointerDown={aim}
        onPointerMove={aim}
        onKeyDown={steer}
        onClick={() => onOpen([...new Set([row, column])])}
      >
        <svg viewBox={`0 0 ${size} ${size}`} aria-hidden>
          {shares.map((cells, i) =>
            cells.map((share, j) => (
              <rect
                key={`${i} ${j}`}
                x={j + 0.05}
                y={i + 0.05}
                width={0.9}
                height={0.9}
                rx={0.12}
                fill={`color-mix(in srgb, var(--focus) ${Math.round(100 * share)}%, var(--sunken))`}
                data-pointed={(i === row && j === column) || undefined}
              />
            )),
          )}
        </svg>
      </button>
      <figcaption className="muted" aria-hidden>
        <span>Which prompt was that?</span>
        <span>{told}.</span>
      </figcaption>
    </figure>
  );
}
