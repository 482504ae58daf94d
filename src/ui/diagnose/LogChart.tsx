import { useMemo, type ReactElement, type ReactNode } from "react";
import { labelOf, MI, SUCCESS, TIED, TRUNCATED, VAL_SUCCESS, VALID } from "../../analysis/diagnosis/metrics";
import type { RunReport } from "../../analysis/logs/report";
import { formatShare, formatValue } from "../kit/format";
import { valueOn } from "../lab/charts/lines";
import { LOG_STROKE, Plot } from "../lab/charts/Plot";
import { useChartView } from "../lab/charts/chartView";
import { Ceiling, placesOn, Sheet } from "../lab/charts/Sheet";
import { useSize } from "../kit";
import { axisOf } from "./axis";
import type { Shown } from "./opened";
import logsStyles from "./logs.module.css";
import chartsStyles from "../lab/charts/charts.module.css";

const STROKES = [LOG_STROKE];
const SHARES = [SUCCESS, VAL_SUCCESS, TIED, TRUNCATED, VALID];

interface LogChartProps {
  /** One that has a curve. */
  metric: string;
  report: RunReport;
  curves: Shown["curves"];
  /** Takes the place of the caption. */
  picker?: ReactNode;
}

/** One metric of a logged run. Every finding marks its step, and those that this metric shows have their number. */
export function LogChart({ metric, report, curves, picker }: LogChartProps): ReactElement {
  const [ref, size] = useSize();
  const lastStep = report.span?.last ?? 0;
  const step = useChartView((state) => state.hovered) ?? lastStep;
  const curve = curves[metric]!;
  const ceiling = metric === MI ? (curves["probe/mi_ceiling"]?.[1].at(-1) ?? undefined) : undefined;
  const { lines, range, power } = useMemo(() => axisOf([curve], 1.04 * (ceiling ?? 0)), [curve, ceiling]);
  // A run that began at its start keeps 0 on its axis.
  const origin =
    report.span && report.span.first > lastStep / 10 && report.span.count > 1 ? report.span.first : 0;
  const axes = { origin, horizon: Math.max(1, lastStep), range, timeAxis: true };
  const { x, y } = placesOn(axes);
  const label = labelOf(metric);
  const source = report.sources[metric]?.join(", ") ?? metric;
  const isShare = SHARES.includes(metric) && range[1] <= 1;
  return (
    <figure className={logsStyles.chart} aria-label={label}>
      <figcaption className={logsStyles.caption}>
        {picker ?? <h3>{label}</h3>}
        <strong className={`${logsStyles.value} numeric`}>
          {(isShare ? formatShare : formatValue)(valueOn(curve, step))}
        </strong>
      </figcaption>
      <p className={logsStyles.source} title={source}>
        {power !== 0 && (
          <span>
            axis × 10<sup>{String(power).replace("-", "−")}</sup>{" "}
          </span>
        )}
        <code>{SHARES.includes(metric) && /mixed|some|invalid/.test(source) ? `1 − ${source}` : source}</code>
      </p>
      <div ref={ref} className={chartsStyles.area}>
        {size.width > 0 && <Plot {...axes} {...{ lines, size }} strokes={STROKES} />}
        <Sheet {...axes} reach={lastStep}>
          {ceiling !== undefined && <Ceiling value={ceiling} top={y(ceiling / 10 ** power)} />}
          {report.findings.map((finding, index) => (
            <div
              key={finding.kind}
              className={logsStyles.mark}
              data-own={finding.key === metric}
              style={{ left: x(finding.step) }}
            >
              {finding.key === metric && <span className={logsStyles.number}>{index + 1}</span>}
            </div>
          ))}
        </Sheet>
      </div>
    </figure>
  );
}
