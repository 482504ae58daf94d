import { X } from "lucide-react";
import { useMemo, useState, type MouseEvent, type ReactElement } from "react";
import { FIGURES, type SweepView } from "../../analysis/sweep/figures";
import { metricKeys, type Digests } from "../../analysis/sweep/record";
import { describeMetric } from "../../schema/metrics";
import { runName, runsOfArm, type Plan } from "../../schema/sweepPlan";
import { Button, Callout, Select, useSize } from "../kit";
import { useTheme } from "../theme/theme";
import { openInLab, sweeper, useSweep } from "./actions";
import { Command } from "./Command";
import { Downloads } from "./Downloads";
import { Runs } from "./Runs";

const PANEL_REM = 18;
const MAX_PANELS = 9;

function Figures({ plan, digests, metrics, arms }: SweepView): ReactElement {
  const theme = useTheme();
  const [ref, { width, rem }] = useSize();
  const room = Math.max(1, Math.floor(width / rem / PANEL_REM));
  const columns = Math.min(room, metrics.length);
  const [curves, finals] = useMemo(
    () =>
      [FIGURES.curves, FIGURES.finals].map(({ draw }) =>
        draw({ plan, digests, metrics, arms, columns, theme }),
      ),
    [plan, digests, metrics, arms, columns, theme],
  );
  // On the way down, since a redraw may replace the dot before the button comes up. `Runs` serves the keyboard.
  function openDot({ target, button }: MouseEvent): void {
    const { arm, seed } = (target as SVGElement).dataset;
    if (arm && button === 0) openInLab(plan, runsOfArm(plan, arms[Number(arm)])[Number(seed)]);
  }
  const style = { width: `${(100 * columns) / room}%` };
  return (
    <div ref={ref} className="stack sweep-figures">
      <div style={style} dangerouslySetInnerHTML={{ __html: curves }} />
      <div style={style} dangerouslySetInnerHTML={{ __html: finals }} onMouseDown={openDot} />
    </div>
  );
}

function Faults({ plan, digests }: { plan: Plan; digests: Digests }): ReactElement[] {
  return (["failed", "diverged"] as const).flatMap((status) => {
    const runs = plan.runs.filter(({ index }) => digests[index]?.status === status);
    if (runs.length === 0) return [];
    return (
      <Callout key={status} mood={status === "failed" ? "bad" : "warn"}>
        {runs.length === 1 ? `One run ${status}:` : `${runs.length} runs ${status}. The first was`}{" "}
        {runName(plan, runs[0])}. {digests[runs[0].index]?.error}
      </Callout>
    );
  });
}

export function Results({ plan }: { plan: Plan }): ReactElement {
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
      <Faults {...{ plan, digests }} />
      <div className="row sweep-tools">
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
      <Figures {...{ plan, digests, metrics, arms }} />
      <Runs {...{ plan, digests, arms }} />
      <Command sweep={plan.sweep} />
    </>
  );
}
