import { Check } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { describeMetric, NAMED_METRICS } from "../../../messages/metrics";
import { ArmName, Button, Dialog, SearchField, Switch, type DialogProps } from "../../kit";
import { lab, pageRegistry, useArms, useConfig, useLocked, useMetricKeys } from "../../state";
import { matches } from "../../kit/search";
import { Chart } from "./Chart";
import { LaidLog } from "./LaidLog";
import { useChartView } from "./chartView";
import { chartOf } from "./stories";
import styles from "./charts.module.css";

const MOST_CHARTS = 6;

function MetricChart({ metric }: { metric: string }): ReactElement {
  const spec = useMemo(() => chartOf(metric), [metric]);
  return (
    <div className={styles.metricChart}>
      <Chart spec={spec} />
      <p className="small muted">
        {describeMetric(metric, pageRegistry()).help} <code>{metric}</code>
      </p>
    </div>
  );
}

function GradientOffer(): ReactElement | null {
  const measured = useConfig()["metrics.gradientsEvery"] > 0;
  const locked = useLocked("settings");
  if (measured) return null;
  return (
    <Button size="small" disabled={locked} onClick={() => lab.set({ "metrics.gradientsEvery": 20 })}>
      Also measure gradients, every 20 steps
    </Button>
  );
}

export function MetricsDialog(props: DialogProps): ReactElement {
  const keys = useMetricKeys();
  const arms = useArms();
  const smoothing = useChartView((state) => state.smoothing);
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState(["probe/grounded", "probe/generic"]);
  const metrics = useMemo(() => {
    const named = NAMED_METRICS.filter((key) => keys.includes(key));
    return [...new Set([...named, ...keys])].map((key) => ({ key, ...describeMetric(key, pageRegistry()) }));
  }, [keys]);
  const found = metrics.filter(({ key, label, help }) => matches(query, [key, label, help]));
  const toggle = (key: string): void =>
    setChosen(
      chosen.includes(key) ? chosen.filter((other) => other !== key) : [key, ...chosen].slice(0, MOST_CHARTS),
    );
  return (
    <Dialog
      {...props}
      title="All metrics"
      description={`Chart any ${MOST_CHARTS} of the ${keys.length} metrics that this run has reported. Keys are RAGEN's own where it has them.`}
      size="full"
      toolbar={
        <>
          <SearchField label="Search metrics" value={query} onValueChange={setQuery} />
          <Switch
            label="Smooth"
            checked={smoothing}
            onCheckedChange={(on) => useChartView.setState({ smoothing: on })}
          />
          {arms.map(({ id, colour, name }) => (
            <span key={id} className="small">
              <ArmName index={colour}>{name}</ArmName>
            </span>
          ))}
          <LaidLog />
        </>
      }
    >
      <div className={styles.metrics}>
        <div className={styles.metricsList} role="group" aria-label="Metrics">
          {found.map(({ key, label }) => (
            <button
              key={key}
              className="menu-item"
              aria-pressed={chosen.includes(key)}
              onClick={() => toggle(key)}
            >
              <span className="menu-text">
                {label}
                <span className="menu-description">{key}</span>
              </span>
              {chosen.includes(key) && <Check aria-hidden />}
            </button>
          ))}
          {found.length === 0 && <p className="muted">No metric of this run matches “{query}”.</p>}
          <GradientOffer />
        </div>
        <div className={styles.metricsCharts} role="group" aria-label="Chosen charts" tabIndex={0}>
          {chosen.map((key) => (
            <MetricChart key={key} metric={key} />
          ))}
          {chosen.length === 0 && <p className="muted">Choose a metric to chart it.</p>}
        </div>
      </div>
    </Dialog>
  );
}
