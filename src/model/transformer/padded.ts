// The transformer's input as a rectangle, for implementations that compute every row in full.
import type { TransformerLayout } from "./layout";
import { turnId } from "./transcript";

/** Added to the score of a key that may not be attended to. */
const HIDDEN = -1e9;

/** Rows of token ids, with −1 in front of the shorter ones, so that every reply begins in the same column. */
export type Padded = readonly (readonly number[])[];

/** From prompts that are filled up with −1 at the end. */
export function alignRight(prompts: Padded): Padded {
  const rows = prompts.map((ids) => ids.filter((id) => id >= 0));
  const length = Math.max(...rows.map((ids) => ids.length));
  return rows.map((ids) => [...new Array<number>(length - ids.length).fill(-1), ...ids]);
}

/** [2, rows × columns from `first` on]: the id of each token, and then that of its turn. Padding gets id 0. */
export function embeddingIds(layout: TransformerLayout, rows: Padded, first: number): Int32Array {
  const count = rows[0].length - first;
  const ids = new Int32Array(2 * rows.length * count);
  rows.forEach((row, i) => {
    const start = row.lastIndexOf(-1) + 1;
    for (let j = Math.max(first, start); j < row.length; j++) {
      ids[i * count + j - first] = row[j];
      ids[(rows.length + i) * count + j - first] = turnId(layout, j - start);
    }
  });
  return ids;
}

/** [rows, columns from `first` on, all columns]: hides from each token the padding and all that follows it. */
export function causalMask(rows: Padded, first: number): Float32Array {
  const length = rows[0].length;
  const mask = new Float32Array(rows.length * (length - first) * length).fill(HIDDEN);
  rows.forEach((row, i) => {
    const start = row.lastIndexOf(-1) + 1;
    for (let j = first; j < length; j++) {
      const line = (i * (length - first) + j - first) * length;
      mask.fill(0, line + Math.min(start, j), line + j + 1);
    }
  });
  return mask;
}
