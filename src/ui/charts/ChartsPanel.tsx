import { ChartLine, Spline } from "lucide-react";
import { useState, type ReactElement } from "react";
import { describeMetric } from "../../schema/metrics";
import { Choices, IconButton, useSize } from "../kit";
import { useLab } from "../lab";
import { Pointable } from "../screen/Pointable";
import { openDialog, useScreen } from "../screen/view";
import { Chart } from "./Chart";
import "./charts.css";
import { LaidLog } from "./LaidLog";
import { useReading } from "./reading";
import { chartsFor, type ChartSpec } from "./stories";

/** From this height on, in rem, a chart's partner has a place of its own. */
const ROOMY = 29;

function Tools(): ReactElement {
  const smoothing = useReading((state) => state.smoothing);
  return (
    <>
      <IconButton
        icon={Spline}
        size="small"
        label="Smooth the curves"
        aria-pressed={smoothing}
        onClick={() => useReading.setState({ smoothing: !smoothing })}
      />
      <IconButton icon={ChartLine} size="small" label="All metrics" onClick={() => openDialog("metrics")} />
    </>
  );
}

function Place({
  specs,
  first,
  last,
  labelled,
}: {
  specs: readonly ChartSpec[];
  first: boolean;
  last: boolean;
  labelled: boolean;
}): ReactElement {
  const [chosen, setChosen] = useState(specs[0].key);
  const spec = specs.find(({ key }) => key === chosen) ?? specs[0];
  const options = specs.map(({ key }) => ({ value: key, label: describeMetric(key).label }));
  const choice = specs.length > 1 && (
    <Choices label="Metric" value={spec.key} options={options} onValueChange={setChosen} />
  );
  return (
    <Pointable spot={`chart:${specs[0].key}`}>
      <Chart spec={spec} timeAxis={last} labelled={labelled} tools={first ? <Tools /> : choice} />
    </Pointable>
  );
}

export function ChartsPanel(): ReactElement {
  const [ref, { height, rem }] = useSize();
  const preset = useLab((state) => state.experiment.preset);
  const unnamed = useScreen((state) => state.unnamed);
  const places = chartsFor(unnamed ? undefined : preset).flatMap((spec) => {
    const specs = spec.partner ? [spec, spec.partner] : [spec];
    return height >= ROOMY * rem ? specs.map((alone) => [alone]) : [specs];
  });
  return (
    <Pointable spot="charts" className="panel charts" role="region" aria-labelledby="charts-title">
      <h2 id="charts-title" className="visually-hidden">
        Charts
      </h2>
      <LaidLog />
      <div ref={ref} className="chart-stack">
        {places.map((specs, index) => (
          <Place
            key={specs[0].key}
            specs={specs}
            first={index === 0}
            labelled={specs === places.find(([{ share }]) => share)}
            last={index === places.length - 1}
          />
        ))}
      </div>
    </Pointable>
  );
}
