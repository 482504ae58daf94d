import type { PointerEvent, ReactElement } from "react";
import { ArmMark } from "../kit";
import { lab, useArms, useLab, useMarkers } from "../lab";
import { armColour } from "../theme/arms";
import { formatStep, formatValue } from "./format";
import { indexAt } from "./lines";
import { insets } from "./Plot";
import { useReading } from "./reading";

interface OverlayProps {
  metric: string;
  horizon: number;
  range: readonly [number, number];
  ceiling?: number;
  timeAxis: boolean;
  /** Whether markers and the pointer carry their words, which one chart of a stack is enough for. */
  labelled: boolean;
}

const percent = (share: number): string => `${100 * Math.min(1, Math.max(0, share))}%`;

/** What lies over a plot: the ceiling, changes of setting, the time cursor, and each arm's mark on it. */
export function Overlay({ metric, horizon, range, ceiling, timeAxis, labelled }: OverlayProps): ReactElement {
  const arms = useArms();
  const markers = useMarkers().filter(({ step }) => step - 1 <= horizon);
  const cursor = useLab((state) => state.cursor);

  const head = useLab((state) => state.head);
  const hovered = useReading((state) => state.hovered);
  const step = hovered ?? cursor;
  const x = (at: number): string => percent(at / horizon);
  const y = (value: number): string => percent((range[1] - value) / (range[1] - range[0]));
  const stepAt = ({ clientX, currentTarget }: Pick<PointerEvent, "clientX" | "currentTarget">): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(head, Math.round((horizon * (clientX - left)) / width)));
  };
  const { top, right, bottom, left } = insets(timeAxis);
  return (
    <div
      className="overlay"
      aria-hidden
      style={{ inset: [top, right, bottom, left].map((side) => `${side}rem`).join(" ") }}
      onPointerMove={(event) => useReading.setState({ hovered: stepAt(event) })}
      onPointerLeave={() => useReading.setState({ hovered: undefined })}
      onClick={(event) => lab.setCursor(stepAt(event))}
    >
      {markers.map((marker) => {
        // Labels of markers that lie close together would overprint, so the latest speaks for them.
        const crowded = markers.some(({ step }) => step > marker.step && step - marker.step < horizon / 4);
        const twins = markers.filter(({ step }) => step === marker.step);
        const colour = arms.find(({ id }) => id === marker.armId)?.colour ?? 0;
        return (
          <div
            key={`${marker.armId} ${marker.step}`}
            className="overlay-marker"
            data-flipped={marker.step > 0.7 * horizon}
            data-low={(lab.valueAt(marker.armId, metric, marker.step) ?? 0) > (range[0] + range[1]) / 2}
            style={{ left: x(marker.step - 1), color: armColour(colour) }}
          >
            {labelled && !crowded && twins.at(-1) === marker && <span>{marker.label}</span>}
          </div>
        );
      })}
      {ceiling !== undefined && (
        <div className="overlay-ceiling" style={{ top: y(ceiling) }}>
          <span>ceiling {formatValue(ceiling)}</span>
        </div>
      )}
      {cursor < head && <div className="overlay-future" style={{ left: x(cursor) }} />}
      {hovered !== undefined && (
        <div className="overlay-pointer" style={{ left: x(hovered) }}>
          {timeAxis && <span>step {formatStep(hovered)}</span>}
        </div>
      )}
      {arms.map(({ id, colour, fork }) => {
        const { steps, mean } = lab.series(id, metric);
        const index = indexAt(steps, step);
        if (!Number.isFinite(mean[index]) || step < (fork?.step ?? 0)) return null;
        return (
          <span key={id} className="overlay-dot" style={{ left: x(steps[index]), top: y(mean[index]) }}>
            <ArmMark index={colour} />
          </span>
        );
      })}
    </div>
  );
}
