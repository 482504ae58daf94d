import type { PointerEvent, ReactElement, ReactNode } from "react";
import { clamp } from "../../../rl/stats";
import { formatStep, formatValue } from "../../kit/format";
import { axisWidth, insets } from "./Plot";
import { useChartView } from "./chartView";
import styles from "./charts.module.css";

export interface SheetProps {
  origin?: number;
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
  origin = 0,
  horizon,
  range,
}: Pick<SheetProps, "origin" | "horizon" | "range">): Record<"x" | "y", (at: number) => string> {
  return {
    x: (step) => percent((step - origin) / (horizon - origin)),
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
  const { origin = 0, horizon, timeAxis, reach, onPick, children } = props;
  const hovered = useChartView((state) => state.hovered);
  const stepAt = ({ clientX, currentTarget }: Pick<PointerEvent, "clientX" | "currentTarget">): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clamp(
      origin + Math.round(((horizon - origin) * (clientX - left)) / width),
      origin,
      Math.max(origin, reach),
    );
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
