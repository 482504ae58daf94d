import { useState, type ReactElement } from "react";
import { formatShare } from "../../kit/format";
import { ShareGrid, type Cell } from "../../lab/drawing/ShareGrid";
import styles from "./rollouts.module.css";

interface PromptMatrixProps {
  readonly shares: readonly (readonly number[])[];
  readonly label: string;
  /** A click, or Enter, asks for the text of a cell's row and column. */
  onOpen(prompts: readonly number[]): void;
}

/** "Which prompt was that?": how many of each prompt's replies are closest to those of each other. */
export function PromptMatrix({ shares, label, onOpen }: PromptMatrixProps): ReactElement {
  const [pointed, setPointed] = useState<Cell>([0, 0]);
  const [row, column] = pointed.map((index) => Math.min(index, shares.length - 1));
  const told = `${formatShare(shares[row][column])} of the replies to prompt ${row + 1} are closest to ${row === column ? "its other replies" : `those to prompt ${column + 1}`}`;
  return (
    <figure className={styles.promptMatrix}>
      <ShareGrid
        shares={shares}
        colour="var(--focus)"
        cell={[row, column]}
        onPoint={setPointed}
        aria-label={`${label}: ${told}. Arrow keys move, and Enter shows the replies.`}
        onClick={() => onOpen([...new Set([row, column])])}
      />
      <figcaption className="muted" aria-hidden>
        <span>Which prompt was that?</span>
        <span>{told}.</span>
      </figcaption>
    </figure>
  );
}
