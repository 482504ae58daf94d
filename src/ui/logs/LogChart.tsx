import { useMemo, type ReactElement, type ReactNode } from "react";
import { describeMetric } from "../../schema/metrics";
import { formatShare, formatValue } from "../charts/format";
import { horizonOf, rangeOf, valueOn } from "../charts/lines";
import { LOG_STROKE, Plot } from "../charts/Plot";
import { useReading } from "../charts/reading";
import { Ceiling, placesOn, Sheet } from "../charts/Sheet";
import type { ChartSpec } from "../charts/stories";
import { useSize } from "../kit";
import type { Shown } from "./opened";

const STROKES = [LOG_STROKE];

interface LogChartProps {
  spec: ChartSpec;
  curves: Shown["curves"];
  lastStep: number;
  /** The log's own keys that are drawn or, without a curve, the one to log. */
  source: string;
  /** Takes the place of the caption. */
  picker?: ReactNode;
}

/** One metric of a logged run. */
export function LogChart({ spec, curves, lastStep, source, picker }: LogChartProps): ReactElement {
  const [ref, size] = useSize();
  const step = useReading((state) => state.hovered) ?? lastStep;
  const curve = curves[spec.key];
  const ceiling = curves[spec.ceiling ?? ""]?.[1].at(-1) ?? undefined;
  const lines = useMemo(() => (curve ? [curve] : []), [curve]);
  const range = useMemo(
    () => rangeOf(lines, spec.share ? 1 : 1.04 * (ceiling ?? 0)),
    [lines, spec.share, ceiling],
  );
  const axes = { horizon: horizonOf(lastStep), range, timeAxis: true };
  const { label } = describeMetric(spec.key);
  return (
    <figure className="log-chart" aria-label={label}>
      <figcaption className="chart-caption">
        {picker ?? <h3>{spec.question?.replace("{noun}", "prompt") ?? label}</h3>}
        {curve && (
          <strong className="log-value numeric">
            {(spec.share ? formatShare : formatValue)(valueOn(curve, step))}
          </strong>
        )}
      </figcaption>
      <p className="chart-metric" title={source}>
        {picker || !curve ? "" : `${label}: `}
        {curve ? <code>{source}</code> : label}
      </p>
      <div ref={ref} className="chart-area">
        {curve && size.width > 0 && (
          <Plot {...axes} {...{ lines, size }} strokes={STROKES} share={spec.share} />
        )}
        {curve ? (
          <Sheet {...axes} reach={lastStep}>
            {ceiling !== undefined && <Ceiling value={ceiling} top={placesOn(axes).y(ceiling)} />}
          </Sheet>
        ) : (
          <p className="log-absent small muted">
            <span>
              Not in this log. It needs <code>{source}</code>
            </span>
          </p>
        )}
      </div>
    </figure>
  );
}
