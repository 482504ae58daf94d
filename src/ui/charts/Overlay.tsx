import type { ReactElement } from "react";
import { ArmMark } from "../kit";
import { lab, useArms, useLab, useMarkers } from "../lab";
import { armColour } from "../theme/arms";
import { useLaid } from "./LaidLog";
import { indexAt } from "./lines";
import { useReading } from "./reading";
import { Ceiling, placesOn, Sheet, type SheetProps } from "./Sheet";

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
  const reach = useLaid((state) => Math.max(head, state.log?.lastStep ?? 0));
  const step = useReading((state) => state.hovered) ?? cursor;
  const { x, y } = placesOn(axes);
  return (
    <Sheet {...axes} reach={reach} onPick={(picked) => lab.setCursor(picked)}>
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
      {ceiling !== undefined && <Ceiling value={ceiling} top={y(ceiling)} />}
      {logCeiling !== undefined && logCeiling !== ceiling && (
        <Ceiling value={logCeiling} top={y(logCeiling)} ofLog />
      )}
      {cursor < head && <div className="overlay-future" style={{ left: x(cursor) }} />}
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
    </Sheet>
  );
}
