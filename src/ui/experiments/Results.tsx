import { X } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { FIGURES } from "../../analysis/sweep/figures";
import { metricKeys } from "../../analysis/sweep/record";
import { describeMetric } from "../../schema/metrics";
import { inScreenWords } from "../../schema/config/screenWords";
import { comparesArms, type Study } from "../../schema/sweeps/study";
import type { Sweep } from "../../schema/sweeps/plan";
import { runName, type Plan } from "../../schema/sweeps/runs";
import { Button, Callout, Select } from "../kit";
import { sweeper, useSweep } from "./actions";
import { Command } from "./Command";
import { ComparisonResults } from "./ComparisonResults";
import { Downloads } from "./Downloads";
import { SweepFigures } from "./Figures";
import { Runs } from "./Runs";
import { Warnings } from "./Warnings";
import styles from "./sweep.module.css";

const MAX_PANELS = 9;

function Faults({ plan }: { plan: Plan }): ReactElement[] {
  const digests = useSweep((state) => state.digests);
  return (["failed", "diverged"] as const).flatMap((status) => {
    const runs = plan.runs.filter(({ index }) => digests[index]?.status === status);
    if (runs.length === 0) return [];
    return (
      <Callout key={status} mood={status === "failed" ? "bad" : "warn"}>
        {runs.length === 1 ? `One run ${status}:` : `${runs.length} runs ${status}. The first was`}{" "}
        {runName(plan, runs[0])}. {inScreenWords(digests[runs[0].index]?.error ?? "")}
      </Callout>
    );
  });
}

function SweepResults({ plan }: { plan: Plan<Sweep> }): ReactElement {
  const digests = useSweep((state) => state.digests);
  const metrics = useSweep((state) => state.metrics);
  const pages = useMemo(() => FIGURES.curves.pages(plan), [plan]);
  const [page, setPage] = useState(0);
  const arms = pages[page];
  const others = useMemo(
    () => metricKeys(digests).filter((key) => !metrics.includes(key)),
    [digests, metrics],
  );
  return (
    <>
      <div className={`row ${styles.tools}`}>
        {pages.length > 1 && (
          <Select
            label="Arms shown"
            value={String(page)}
            options={pages.map((some, place) => ({
              value: String(place),
              label: `Arms ${some[0] + 1}–${some[0] + some.length} of ${plan.arms.length}`,
              description: `From ${plan.arms[some[0]].name}`,
            }))}
            onValueChange={(value) => setPage(Number(value))}
          />
        )}
        {metrics.map((key) => (
          <Button
            key={key}
            size="small"
            icon={X}
            aria-label={`Remove the panel ${describeMetric(key).label}`}
            disabled={metrics.length === 1}
            onClick={() => void sweeper.draw(metrics.filter((other) => other !== key))}
          >
            {describeMetric(key).label}
          </Button>
        ))}
        <Select
          label="Add a panel"
          placeholder="Add a panel"
          value={undefined}
          disabled={metrics.length >= MAX_PANELS || others.length === 0}
          options={others.map((key) => ({ value: key, label: describeMetric(key).label, description: key }))}
          onValueChange={(key) => void sweeper.draw([...metrics, key])}
        />
        <Downloads arm={arms[0]} />
      </div>
      <SweepFigures {...{ plan, digests, metrics, arms }} />
      <Runs {...{ plan, digests, arms }} />
    </>
  );
}

export function Results({ plan }: { plan: Plan<Study> }): ReactElement {
  return (
    <>
      <Faults plan={plan} />
      <Warnings plan={plan} />
      {comparesArms(plan) ? <ComparisonResults plan={plan} /> : <SweepResults plan={plan as Plan<Sweep>} />}
      <Command sweep={plan.sweep} />
    </>
  );
}
