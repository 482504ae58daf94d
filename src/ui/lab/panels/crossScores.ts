interface Scores {
  readonly problems: readonly unknown[];
  readonly rows: readonly { readonly problem: number; readonly logProbs: readonly number[] }[];
}

/** p(problem j | reasoning) = p(reasoning | j) / Σ_k p(reasoning | k), with every problem equally likely. */
export function posterior(logProbs: readonly number[]): number[] {
  const largest = Math.max(...logProbs);
  const weights = logProbs.map((logProb) => Math.exp(logProb - largest));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** Entry [i][j] is how strongly the reasonings written for problem i point to problem j, on average. */
export function pointing({ problems, rows }: Scores, size: number): number[][] {
  return problems.slice(0, size).map((_, problem) => {
    const samples = rows.filter((row) => row.problem === problem).map((row) => posterior(row.logProbs));
    return problems
      .slice(0, size)
      .map((_, column) => samples.reduce((sum, shares) => sum + shares[column] / samples.length, 0));
  });
}
