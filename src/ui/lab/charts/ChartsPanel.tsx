import { ChartLine, Spline } from "lucide-react";
import { useEffect, useMemo, useState, type ReactElement } from "react";
import { describeMetric } from "../../../messages/metrics";
import { ArmName, Choices, IconButton, useSize } from "../../kit";
import { pageRegistry, useArms, useLab, useMetricKeys } from "../../state";
import { EnlargeButton, Panel } from "../panels/Panel";
import { Pointable } from "../panels/Pointable";
import { openDialog, useScreen } from "../../state/screen";
import { Chart } from "./Chart";
import { LaidLog } from "./LaidLog";
import { LaidPaper, PaperButton } from "./LaidPaper";
import { useChartView } from "./chartView";
import { chartsFor, INFORMATION, withRetrieval, withSwapped, type ChartSpec } from "./stories";
import styles from "./charts.module.css";

/** From this height on, in rem, a chart's partner has a place of its own. */
const ROOMY = 38;

function Head({ offersPaper }: { offersPaper: boolean }): ReactElement {
  const arms = useArms();
  const seeds = useLab((state) => state.experiment.seeds);
  const smoothing = useChartView((state) => state.smoothing);
  return (
    <>
      <p className={styles.legend}>
        {arms.map(({ id, colour, name }) => (
          <ArmName key={id} index={colour}>
            {name}
          </ArmName>
        ))}
        {seeds > 1 && <span className="muted">Means of {seeds} seeds</span>}
        {smoothing && <span className="muted">Numbers are not smoothed</span>}
      </p>
      {offersPaper && <PaperButton />}
      <IconButton
        icon={Spline}
        size="small"
        label="Smooth the curves"
        aria-pressed={smoothing}
        onClick={() => useChartView.setState({ smoothing: !smoothing })}
      />
      <IconButton icon={ChartLine} size="small" label="All metrics" onClick={() => openDialog("metrics")} />
    </>
  );
}

interface PlaceProps {
  /** The charts that take turns in it. */
  specs: readonly ChartSpec[];
  last: boolean;
  labelled: boolean;
}

function Place({ specs, last, labelled }: PlaceProps): ReactElement {
  const [chosen, setChosen] = useState(specs[0].key);
  const spot = `chart:${specs[0].key}` as const;
  const alone = useScreen((state) => state.enlarged === spot);
  const spec = specs.find(({ key }) => key === chosen) ?? specs[0];
  const options = specs.map(({ key, short }) => ({
    value: key,
    label: short ?? describeMetric(key, pageRegistry()).label,
  }));
  const tools = (
    <>
      {specs.length > 1 && (
        <Choices label="Metric" value={spec.key} options={options} onValueChange={setChosen} />
      )}
      <EnlargeButton spot={spot} name={describeMetric(spec.key, pageRegistry()).label} />
    </>
  );
  return (
    <Pointable spot={spot}>
      <Chart spec={spec} timeAxis={last || alone} labelled={labelled || alone} tools={tools} />
    </Pointable>
  );
}

export function ChartsPanel(): ReactElement {
  const [ref, { height, rem }] = useSize();
  const preset = useLab((state) => state.experiment.preset);
  const unnamed = useScreen((state) => state.unnamed);
  const enlarged = useScreen((state) => state.enlarged);
  // A chart that fills the window must not lose its place, or change it, by the room that it has gained.
  const [roomy, setRoomy] = useState(false);
  if ((!enlarged || enlarged === "charts") && roomy !== height >= ROOMY * rem) setRoomy(!roomy);
  const swaps = useMetricKeys().includes("val/success_swapped");
  const told = chartsFor(unnamed ? undefined : preset);
  const offersPaper = !unnamed && told.includes(INFORMATION);
  const laid = useChartView((state) => !!state.paper);
  useEffect(() => {
    if (!offersPaper) useChartView.setState({ paper: undefined });
  }, [offersPaper, laid]);
  const story = useMemo(
    () =>
      told
        .map((spec) => (swaps ? withSwapped(spec) : spec))
        .map((spec) => (laid ? withRetrieval(spec) : spec)),
    [told, swaps, laid],
  );
  const places = story.flatMap((spec) => {
    const specs = spec.partner ? [spec, spec.partner] : [spec];
    return roomy ? specs.map((alone) => [alone]) : [specs];
  });
  return (
    <Panel
      spot="charts"
      className={styles.charts}
      title="Charts"
      hideTitle
      head={<Head offersPaper={offersPaper} />}
    >
      <LaidLog />
      <LaidPaper />
      <div ref={ref} className={styles.stack}>
        {places.map((specs, index) => (
          <Place
            key={specs[0].key}
            specs={specs}
            labelled={specs === places.find(([{ share }]) => share)}
            last={index === places.length - 1}
          />
        ))}
      </div>
    </Panel>
  );
}
