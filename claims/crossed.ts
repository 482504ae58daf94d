import type { Claim } from "../src/analysis/claims/claim";

/** An arm for each pair, named "row, column". */
export function crossed(rows: Claim["arms"], columns: Claim["arms"]): Claim["arms"] {
  return Object.fromEntries(
    Object.entries(rows).flatMap(([row, first]) =>
      Object.entries(columns).map(([column, second]) => [`${row}, ${column}`, { ...first, ...second }]),
    ),
  );
}
