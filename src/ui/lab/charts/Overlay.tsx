import type { ReactElement } from "react";
import { ArmMark } from "../../kit";
import { lab, useArms, useLab, useMarkers, type Marker } from "../../state";
import { armColour } from "../../kit/theme/arms";
import { useLaid } from "./LaidLog";
import { labelRows, MOST_ROWS, shortLabel } from "./markers";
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
  const keyOf = ({ armId, step }: Marker): string => `${armId} ${step}`;
  const colourOf = ({ armId }: Marker): string => armColour(arms.find(({ id }) => id === armId)?.colour ?? 0);
  return (
    <Sheet {...axes} reach={reach} onPick={(picked) => lab.setCursor(picked)}>
      {markers.map((marker) => (
        <div
          key={keyOf(marker)}
          className={styles.overlayMarker}
          style={{ left: x(marker.step - 1), color: colourOf(marker) }}
        />
      ))}
      <p className={styles.labels} data-low={low}>
        {markers.map((marker, index) => {
          const row = labelled ? rows[index] : undefined;
          if (row === undefined) return null;
          const left = x(marker.step - 1);
          const place =
            marker.step - 1 > horizon / 2
              ? { justifySelf: "end", marginRight: `calc(100% - ${left})` }
              : { marginLeft: left };
          return (
            <span
              key={keyOf(marker)}
              style={{ ...place, gridRow: low ? MOST_ROWS - row : row + 1, color: colourOf(marker) }}
            >
              {shortLabel(marker, markers, arms)}
            </span>
          );
        })}
      </p>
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
