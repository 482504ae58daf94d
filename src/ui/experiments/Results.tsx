import { useMemo, useState, type ReactElement } from "react";
import type { Look } from "../../analysis/figure";
import { figuresOf, studyFiles, type StudyResults } from "../../sweeps/results/outputs";
import { metricKeys } from "../../sweeps/results/record";
import { placesOf } from "../../sweeps/plan/comparison";
import { comparesArms } from "../../sweeps/plan/study";
import { Select } from "../kit";
import { metricOption, PanelPicker } from "../lab/export/PanelPicker";
import { DifferencesTable } from "./ComparisonResults";
import { Downloads } from "./Downloads";
import { Figure } from "./Figure";
import { openDot, Runs } from "./Runs";
import styles from "./sweep.module.css";

const OWN_METRIC = "own";

interface ResultsProps extends StudyResults {
  onMetrics(metrics: readonly string[]): void;
}

/** A sweep has a panel for each chosen metric. A comparison is scored by one, or by each task's own. */
function Metrics({ plan, digests, metrics, onMetrics }: ResultsProps): ReactElement {
  const available = [...new Set([...metrics, ...metricKeys(digests)])].sort();
  if (!comparesArms(plan)) return <PanelPicker chosen={metrics} available={available} onChange={onMetrics} />;
  return (
    <Select
      showLabel
      label="Score by"
      value={metrics[0] ?? OWN_METRIC}
      options={[{ value: OWN_METRIC, label: "Each task's own metric" }, ...available.map(metricOption)]}
      onValueChange={(key) => onMetrics(key === OWN_METRIC ? [] : [key])}
    />
  );
}

/** A study's figures, a page of its curves at a time. Each other figure shows its page with the last of those arms. */
export function Results(results: ResultsProps): ReactElement {
  const { plan, digests, metrics } = results;
  const pages = useMemo(() => figuresOf(plan).curves.pages(plan), [plan]);
  const [page, setPage] = useState(0);
  const last = pages[page].at(-1)!;
  const figures = useMemo(
    () =>
      Object.values(figuresOf(plan)).map((figure) => {
        const arms = figure.pages(plan).find((some) => some.includes(last))!;
        return (look: Look) => figure.draw({ plan, digests, metrics, arms, ...look });
      }),
    [plan, digests, metrics, last],
  );
  const names = (comparesArms(plan) ? plan.sweep : plan).arms.map(({ name }) => name);
  return (
    <>
      <div className={`row ${styles.tools}`}>
        {pages.length > 1 && (
          <Select
            label="Arms shown"
            value={String(page)}
            options={pages.map((some, place) => ({
              value: String(place),
              label: `Arms, page ${place + 1} of ${pages.length}`,
              description: `Up to ${names[some.at(-1)!]}`,
            }))}
            onValueChange={(value) => setPage(Number(value))}
          />
        )}
        <Metrics {...results} />
        <Downloads files={studyFiles(results).filter(({ arms }) => !arms || arms.includes(last))} />
      </div>
      {figures.map((draw, place) => (
        <Figure key={place} draw={draw} onPress={(dot) => openDot(plan, dot)} />
      ))}
      {comparesArms(plan) && <DifferencesTable {...{ plan, digests, metrics }} />}
      <Runs
        {...{ plan, digests }}
        arms={comparesArms(plan) ? placesOf(plan, { arms: pages[page] }) : pages[page]}
      />
    </>
  );
}
