const WORD = 32;

/**
 * The fewest insertions, deletions and substitutions that turn `pattern` into any other sequence of tokens from
 * 0 to `kinds` − 1. This is the bit-vector method of Myers 1999 (doi:10.1145/316542.316550): neighbours in the
 * usual table differ by −1, 0 or 1, so two words hold 32 rows of a column, and a few operations give the next.
 */
export function levenshteinFrom(
  pattern: readonly number[],
  kinds: number,
): (text: readonly number[]) => number {
  const bands = Math.ceil(pattern.length / WORD);
  const matches = new Int32Array(bands * kinds);
  pattern.forEach((token, row) => (matches[Math.floor(row / WORD) * kinds + token] |= 1 << (row % WORD)));
  /** For each column, how much the last row so far exceeds its left neighbour. */
  let steps = new Int8Array(0);

  return (text) => {
    if (steps.length < text.length) steps = new Int8Array(text.length);
    let distance = pattern.length + (bands === 0 ? text.length : 0);
    for (let band = 0; band < bands; band++) {
      const isLast = band === bands - 1;
      const lastRow = isLast ? (pattern.length - 1) % WORD : WORD - 1;
      // The rows that are 1 more, and 1 less, than the row above.
      let up = -1;
      let down = 0;
      for (let column = 0; column < text.length; column++) {
        const entering = band === 0 ? 1 : steps[column];
        const falls = entering >>> 31;
        const match = matches[band * kinds + text[column]];
        const vertical = match | down;
        const horizontal = ((((match | falls) & up) + up) ^ up) | match | falls;
        const right = down | ~(horizontal | up);
        const left = up & horizontal;
        const step = ((right >>> lastRow) & 1) - ((left >>> lastRow) & 1);
        if (isLast) distance += step;
        else steps[column] = step;
        const rising = (right << 1) | ((entering + 1) >> 1);
        up = (left << 1) | falls | ~(vertical | rising);
        down = rising & vertical;
      }
    }
    return distance;
  };
}
