import type { ReactElement } from "react";
import { formatStep } from "../../kit/format";
import { horizonOfRun } from "../charts/lines";
import { Slider } from "../../kit";
import { lab, useArms, useLab, useMarkers } from "../../state";
import { armColour } from "../../kit/theme/arms";
import styles from "./transport.module.css";

/** The time cursor, which every panel follows. It spans the same steps as the charts. */
export function Timeline(): ReactElement {
  const cursor = useLab((state) => state.cursor);
  const head = useLab((state) => state.head);
  const arms = useArms();
  const horizon = useLab(horizonOfRun);
  const marks = useMarkers()
    .filter(({ step }) => step - 1 <= horizon)
    .map(({ armId, step }) => ({
      value: step - 1,
      colour: armColour(arms.find(({ id }) => id === armId)?.colour ?? 0),
    }));
  return (
    <div className={styles.timeline}>
      <Slider
        label="Time cursor"
        value={cursor}
        valueText={`step ${cursor} of ${Math.max(0, head)}`}
        min={0}
        max={horizon}
        step={1}
        filled={head}
        marks={marks}
        disabled={head < 1}
        onValueChange={lab.setCursor}
      />
      <span className={`${styles.timelineStep} numeric`}>
        step <strong data-testid="step">{formatStep(cursor)}</strong>
      </span>
    </div>
  );
}
