import { useMemo, type ReactElement, type ReactNode } from "react";
import { labelOf, MI, SUCCESS, TIED, TRUNCATED, VAL_SUCCESS, VALID } from "../../analysis/diagnosis/metrics";
import type { LogSummary } from "../../analysis/logs/messages";
import { formatShare, formatValue } from "../kit/format";
import { valueOn, type Line } from "../lab/charts/lines";
import { LOG_STROKE, Plot, type Stroke } from "../lab/charts/Plot";
import { useChartView } from "../lab/charts/chartView";
import { Ceiling, placesOn, Sheet } from "../lab/charts/Sheet";
import { useSize } from "../kit";
import { axisOf } from "./axis";
import type { Shown } from "./opened";
import logsStyles from "./logs.module.css";
import chartsStyles from "../lab/charts/charts.module.css";

/** The other run lies underneath. */
const STROKES: readonly Stroke[] = [{ colour: 1, role: "main" }, LOG_STROKE];
const NO_LINE: Line = [[], []];
const SHARES = [SUCCESS, VAL_SUCCESS, TIED, TRUNCATED, VALID];

interface LogChartProps {
  metric: string;
  log: LogSummary;
  shown: Shown;
  /** Takes the place of the caption. */
  picker?: ReactNode;
}

/** One metric of a logged run. Every finding marks its step, and those that this metric shows have their number. */
export function LogChart({ metric, log, shown, picker }: LogChartProps): ReactElement {
  const [ref, size] = useSize();
  const { curves, other } = shown;
  const report = log.runs[shown.run];
  const spans = (other ? log.runs : [report]).flatMap(({ span }) => span ?? []);
  const [firstStep, lastStep] = [
    Math.min(...spans.map(({ first }) => first)),
    Math.max(0, ...spans.map(({ last }) => last)),
  ];
  const step = useChartView((state) => state.hovered) ?? lastStep;
  const [curve, otherCurve] = [curves[metric] ?? NO_LINE, other?.curves[metric] ?? NO_LINE];
  const ceiling = metric === MI ? (curves["probe/mi_ceiling"]?.[1].at(-1) ?? undefined) : undefined;
  const { lines, range, power } = useMemo(
    () => axisOf([otherCurve, curve], 1.04 * (ceiling ?? 0)),
    [otherCurve, curve, ceiling],
  );
  // A run that began at its start keeps 0 on its axis.
  const origin = firstStep > lastStep / 10 && firstStep < lastStep ? firstStep : 0;
  const axes = { origin, horizon: Math.max(1, lastStep), range, timeAxis: true };
  const { x, y } = placesOn(axes);
  const label = labelOf(metric);
  const source = report.sources[metric]?.join(", ") ?? metric;
  const isShare = SHARES.includes(metric) && range[1] <= 1;
  const format = isShare ? formatShare : formatValue;
  const { parting } = log.comparison;
  return (
    <figure className={logsStyles.chart} aria-label={label}>
      <figcaption className={logsStyles.caption}>
        {picker ?? <h3>{label}</h3>}
        <strong className={`${logsStyles.value} numeric`}>
          {format(valueOn(curve, step))}
          {other && <span className={logsStyles.other}> {format(valueOn(otherCurve, step))}</span>}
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
          {parting && (
            <div className={logsStyles.parting} style={{ left: x(parting.step) }}>
              {parting.key === metric && <span>they part</span>}
            </div>
          )}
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
