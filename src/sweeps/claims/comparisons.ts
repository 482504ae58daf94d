// The parts of a claim's test. A part takes its margin from the one table, so no claim can choose its own.
import type { TestPart } from "./claim";
import { marginOf } from "./margins";
import type { Statistic } from "./statistics";

type Compare = (says: string, value: Statistic, against: Statistic | number) => TestPart;
type Bound = (says: string, value: Statistic, bound: number) => TestPart;

function byMargin(expect: "above" | "below" | "near"): Compare {
  return (says, value, against) => ({ says, value, against, expect, margin: marginOf(value) });
}

export const above: Compare = byMargin("above");
export const below: Compare = byMargin("below");
export const near: Compare = byMargin("near");

/** Beyond a bound that the part's own words name, such as "half". It needs no margin. */
export const over: Bound = (says, value, against) => ({ says, value, against, expect: "above", margin: 0 });
export const under: Bound = (says, value, against) => ({ says, value, against, expect: "below", margin: 0 });

/** Measured and shown, but not judged. */
export const shown: Compare = (says, value, against) => ({ says, value, against });
