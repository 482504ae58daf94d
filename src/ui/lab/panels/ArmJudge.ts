import {
  ColumnReader,
  diagnoseTrends,
  placeOf,
  type Column,
  type Diagnosis,
  type Place,
} from "../../../analysis/diagnosis";

/** A verdict, and the places on the map that led to it. */
export interface Judged {
  readonly step: number;
  readonly verdict: Diagnosis;
  readonly trail: readonly { readonly step: number; readonly place: Place }[];
}

/** The trail has this many points each time the run's length doubles. */
const POINTS = 16;

function nextPoint(step: number): number {
  const stride = 2 ** Math.floor(Math.log2(Math.max(2, step / POINTS)));
  return (Math.floor(step / stride) + 1) * stride;
}

/** Judges one arm at any step that it has reached. Each step is read once, unless the cursor goes back. */
export class ArmJudge {
  private reader?: ColumnReader;
  private latest?: Judged;

  constructor(private readonly columnOf: (key: string) => Column) {}

  at(step: number): Judged {
    if (this.latest?.step === step) return this.latest;
    if (!this.reader || step < this.reader.step) {
      this.reader = new ColumnReader(this.columnOf);
      this.latest = undefined;
    }
    const trail = [...(this.latest?.trail ?? [])];
    for (let point = nextPoint(this.reader.step); point <= step; point = nextPoint(point)) {
      const place = placeOf(this.reader.trendsAt(point));
      if (place) trail.push({ step: point, place });
    }
    return (this.latest = { step, verdict: diagnoseTrends(this.reader.trendsAt(step)), trail });
  }
}
