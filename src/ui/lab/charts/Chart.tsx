import { useMemo, type ReactElement, type ReactNode } from "react";
import { describeMetric } from "../../../messages/metrics";
import { useSize } from "../../kit";
import { lab, pageRegistry, useAbilities, useArms, useLab, useSeries, type Series } from "../../state";
import { Term } from "../../kit/Term";
import { useNoun } from "../../state/selected";
import { useLaid } from "./LaidLog";
import { horizonOfRun, indexAt, rangeOf, smooth, thin, withoutGaps, type Line } from "./lines";
import { Overlay } from "./Overlay";
import { paperLines } from "./LaidPaper";
import { LOG_STROKE, Plot, type Stroke } from "./Plot";
import { useChartView } from "./chartView";
import { Readout } from "./Readout";
import { showsCeiling, type ChartSpec } from "./stories";
import { isOccasional } from "../../../messages/metrics/schedules";
import styles from "./charts.module.css";

/** Steps are thinned to at most twice this many points a curve. */
const COLUMNS = 300;

/** One curve that each arm has: how it looks, and which numbers it shows. */
interface Layer {
  readonly role: Stroke["role"];
  readonly key: string;
  values(series: Series, horizon: number): readonly number[];
}

function layersOf({ key, beside }: ChartSpec, seeds: number, smoothing: boolean): Layer[] {
  const layers: (Layer | false | undefined)[] = [
    seeds > 1 && { role: "low", key, values: ({ low }) => low },
    seeds > 1 && { role: "high", key, values: ({ high }) => high },
    beside && { role: "faint", key: beside.key, values: ({ mean }) => mean },
    { role: smoothing ? "faint" : "main", key, values: ({ mean }) => mean },
    smoothing && {
      role: "main",
      key,
      values: ({ steps, mean }, horizon) => smooth(steps, mean, horizon / 40),
    },
  ];
  return layers.filter((layer) => !!layer);
}

interface ChartProps {
  spec: ChartSpec;
  /** In a stack, only the last chart has the time axis, and only one names the changes. */
  timeAxis?: boolean;
  labelled?: boolean;
  /** Buttons at the end of the caption. */
  tools?: ReactNode;
}

/** One metric over time, for every arm. */
export function Chart({ spec, timeAxis = true, labelled = true, tools }: ChartProps): ReactElement {
  const [ref, size] = useSize();
  const arms = useArms();
  const noun = useNoun();
  const seeds = useLab((state) => state.experiment.seeds);
  const log = useLaid((state) => state.log);
  const logged = log?.lines[spec.key];
  const logCeiling = logged && spec.ceiling ? (log.lines[spec.ceiling]?.[1].at(-1) ?? undefined) : undefined;
  const paper = useChartView((state) => state.paper);
  const horizon = useLab((state) => horizonOfRun(state, Math.max(log?.lastStep ?? 0, paper?.lastStep ?? 0)));
  const smoothing = useChartView((state) => state.smoothing);
  const series = useSeries(spec.key);
  // In a lesson, the rest of a recording would give the prediction away.
  const last = useLab(({ recorded, experiment, cursor }) =>
    recorded && experiment.lesson ? cursor : Infinity,
  );
  const can = useAbilities();
  const ceiling = useLab(({ cursor }) => {
    if (!showsCeiling(spec.key, can)) return undefined;
    const { steps, mean } = lab.series(arms[0].id, spec.ceiling ?? "");
    return mean[indexAt(steps, cursor)] || undefined;
  });

  const start = series[0]?.mean[0];
  const under = useMemo(() => paperLines(paper, spec.key, start), [paper, spec.key, start]);
  const layers = useMemo(() => layersOf(spec, seeds, smoothing), [spec, seeds, smoothing]);
  const strokes = useMemo(
    (): Stroke[] => [
      ...under.map((_, colour): Stroke => ({ colour, role: "paper" })),
      ...arms.flatMap(({ colour }) => layers.map(({ role }) => ({ colour, role }))),
      ...(logged ? [LOG_STROKE] : []),
    ],
    [arms, layers, logged, under],
  );
  const { lines, range } = useMemo(() => {
    const lines = arms.flatMap(({ id, fork }) =>
      layers.map(({ key, values }): Line => {
        const own = key === spec.key ? series.find(({ arm }) => arm.id === id) : lab.series(id, key);
        if (!own) return [[], []];
        const steps = own.steps.slice(0, indexAt(own.steps, last) + 1);
        // A fork's past is its parent's, so its curve begins where they part.
        const line = thin(steps, values(own, horizon), fork?.step ?? 0, Math.ceil(horizon / COLUMNS));
        return isOccasional(key) ? withoutGaps(line) : line;
      }),
    );
    lines.unshift(...under);
    if (logged) lines.push(logged);
    return { lines, range: rangeOf(lines, spec.share ? 1 : 1.04 * Math.max(ceiling ?? 0, logCeiling ?? 0)) };
  }, [arms, layers, series, last, horizon, spec, ceiling, logged, logCeiling, under]);

  const { label, help, unit } = describeMetric(spec.key, pageRegistry());
  return (
    <figure className={styles.chart} aria-label={label}>
      <figcaption className={styles.caption}>
        <h3>{spec.question?.replace("{noun}", noun) ?? label}</h3>
        <span className={styles.metric} title={help}>
          {spec.question && (spec.term ? <Term id={spec.term}>{label}</Term> : label)}
          {unit && (
            <span className={styles.unit}>
              {spec.question && ", "}
              {unit}
            </span>
          )}
          {spec.beside && `, and ${spec.beside.name} (thin)`}
        </span>
        <span className={styles.tools}>{tools}</span>
      </figcaption>
      <div ref={ref} className={styles.area}>
        {size.width > 0 && (
          <Plot {...{ strokes, lines, horizon, range, size, timeAxis }} share={spec.share} />
        )}
        <Overlay metric={spec.key} {...{ horizon, range, ceiling, logCeiling, timeAxis, labelled }} />
      </div>
      <Readout spec={spec} />
    </figure>
  );
}
