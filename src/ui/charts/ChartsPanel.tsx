import { ChartLine, Spline } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../kit";
import { useLab } from "../lab";
import { Pointable } from "../screen/Pointable";
import { openDialog, useScreen } from "../screen/view";
import { Chart } from "./Chart";
import "./charts.css";
import { useReading } from "./reading";
import { chartsFor } from "./stories";

export function ChartsPanel(): ReactElement {
  const preset = useLab((state) => state.experiment.preset);
  const unnamed = useScreen((state) => state.unnamed);
  const smoothing = useReading((state) => state.smoothing);
  const specs = chartsFor(unnamed ? undefined : preset);
  const tools = (
    <span className="chart-tools">
      <IconButton
        icon={Spline}
        size="small"
        label="Smooth the curves"
        aria-pressed={smoothing}
        onClick={() => useReading.setState({ smoothing: !smoothing })}
      />
      <IconButton icon={ChartLine} size="small" label="All metrics" onClick={() => openDialog("metrics")} />
    </span>
  );
  return (
    <Pointable spot="charts" className="panel charts" role="region" aria-labelledby="charts-title">
      <h2 id="charts-title" className="visually-hidden">
        Charts
      </h2>
      {specs.map((spec, index) => (
        <Pointable key={spec.key} spot={`chart:${spec.key}`}>
          <Chart
            spec={spec}
            timeAxis={index === specs.length - 1}
            labelled={index === 0}
            tools={index === 0 && tools}
          />
        </Pointable>
      ))}
    </Pointable>
  );
}
