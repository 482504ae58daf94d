import type { ReactElement } from "react";
import { ArmMark } from "../../kit";
import { lab, useArms, useLab, useMarkers } from "../../state";
import { armColour } from "../../kit/theme/arms";
import { useLaid } from "./LaidLog";
import { labelRows, shortLabel } from "./markers";
import { useChartView } from "./chartView";
import { Ceiling, placesOn, Sheet, type SheetProps } from "./Sheet";
import styles from "./charts.module.css";

interface OverlayProps extends Omit<SheetProps, "reach" | "onPick" | "children"> {
  metric: string;
  ceiling?: number;
  logCeiling?: number;
  /** Whether markers and the pointer carry their words, which one chart of a stack is enough for. */
  labelled: boolean;
}

/** What lies over a plot: the ceiling, changes of setting, the time cursor, and each arm's mark on it. */
export function Overlay({ metric, ceiling, logCeiling, labelled, ...axes }: OverlayProps): ReactElement {
  const { horizon, range } = axes;
  const arms = useArms();
  const markers = useMarkers().filter(({ step }) => step - 1 <= horizon);
  const cursor = useLab((state) => state.cursor);
  const head = useLab((state) => state.head);
  useLab((state) => state.progress);
  const reach = useLaid((state) => Math.max(head, state.log?.lastStep ?? 0));
  const step = useChartView((state) => state.hovered) ?? cursor;
  const { x, y } = placesOn(axes);
  const rows = labelRows(
    markers.map((marker) => marker.step),
    0.75 * horizon,
  );
  // Labels keep to the half of the plot that the curves leave free.
  const low =
    markers.length > 0 &&
    markers.every(
      ({ armId, step }) => (lab.measurement(armId, metric, step - 1)?.value ?? 0) > (range[0] + range[1]) / 2,
    );
  return (
    <Sheet {...axes} reach={reach} onPick={(picked) => lab.setCursor(picked)}>
      {markers.map((marker, index) => {
        const along = (marker.step - 1) / horizon;
        const row = labelled ? rows[index] : undefined;
        const colour = arms.find(({ id }) => id === marker.armId)?.colour ?? 0;
        return (
          <div
            key={`${marker.armId} ${marker.step}`}
            className={styles.overlayMarker}
            data-flipped={along > 0.5}
            data-low={low}
            style={{ left: x(marker.step - 1), color: armColour(colour) }}
          >
            {row !== undefined && (
              <span
                style={{ marginBlock: `${1.25 * row}em`, maxWidth: `${100 * Math.max(along, 1 - along)}cqw` }}
              >
                {shortLabel(marker, markers, arms)}
              </span>
            )}
          </div>
        );
      })}
      {ceiling !== undefined && <Ceiling value={ceiling} top={y(ceiling)} />}
      {logCeiling !== undefined && logCeiling !== ceiling && (
        <Ceiling value={logCeiling} top={y(logCeiling)} ofLog />
      )}
      {cursor < head && <div className={styles.overlayFuture} style={{ left: x(cursor) }} />}
      {arms.map(({ id, colour, fork }) => {
        const measured = lab.measurement(id, metric, step);
        if (!measured || !Number.isFinite(measured.value) || step < (fork?.step ?? 0)) return null;
        return (
          <span
            key={id}
            className={styles.overlayDot}
            style={{ left: x(measured.step), top: y(measured.value) }}
          >
            <ArmMark index={colour} />
          </span>
        );
      })}
    </Sheet>
  );
}
