import type { PointerEvent, ReactElement, ReactNode } from "react";
import { formatStep, formatValue } from "../../kit/format";
import { axisWidth, insets } from "./Plot";
import { useChartView } from "./chartView";
import styles from "./charts.module.css";

export interface SheetProps {
  horizon: number;
  range: readonly [number, number];
  timeAxis: boolean;
  /** The last step that the pointer can be at. */
  reach: number;
  onPick?(step: number): void;
  children?: ReactNode;
}

const percent = (share: number): string => `${100 * Math.min(1, Math.max(0, share))}%`;

/** Where on a sheet a step and a value lie, as CSS lengths from its left and its top. */
export function placesOn({
  horizon,
  range,
}: Pick<SheetProps, "horizon" | "range">): Record<"x" | "y", (at: number) => string> {
  return {
    x: (step) => percent(step / horizon),
    y: (value) => percent((range[1] - value) / (range[1] - range[0])),
  };
}

export function Ceiling({
  value,
  top,
  ofLog,
}: {
  value: number;
  top: string;
  ofLog?: boolean;
}): ReactElement {
  return (
    <div className={styles.overlayCeiling} data-log={ofLog} style={{ top }}>
      <span>
        {ofLog && "log's "}ceiling {formatValue(value)}
      </span>
    </div>
  );
}

/** A clear sheet over a plotting area. It follows the pointer, and carries marks. */
export function Sheet(props: SheetProps): ReactElement {
  const { horizon, timeAxis, reach, onPick, children } = props;
  const hovered = useChartView((state) => state.hovered);
  const stepAt = ({ clientX, currentTarget }: Pick<PointerEvent, "clientX" | "currentTarget">): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(reach, Math.round((horizon * (clientX - left)) / width)));
  };
  const { top, right, bottom } = insets(timeAxis);
  const left = axisWidth(props.range);
  return (
    <div
      className={styles.overlay}
      aria-hidden
      style={{ inset: [top, right, bottom, left].map((side) => `${side}rem`).join(" ") }}
      onPointerMove={(event) => useChartView.setState({ hovered: stepAt(event) })}
      onPointerLeave={() => useChartView.setState({ hovered: undefined })}
      onClick={(event) => onPick?.(stepAt(event))}
    >
      {children}
      {hovered !== undefined && (
        <div className={styles.overlayPointer} style={{ left: placesOn(props).x(hovered) }}>
          {timeAxis && <span>step {formatStep(hovered)}</span>}
        </div>
      )}
    </div>
  );
}
