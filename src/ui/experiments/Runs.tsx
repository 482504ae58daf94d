import { Check, Ellipsis, OctagonX, Square, TriangleAlert, type LucideIcon } from "lucide-react";
import { useState, type ReactElement, type ReactNode } from "react";
import type { Digests, RunRecord } from "../../sweeps/results/record";
import { armLabel, runName, runsOfArm, type Plan, type SweepRun } from "../../sweeps/plan/runs";
import { Button, Select } from "../kit";
import { useLocked } from "../state";
import { openInLab } from "./actions";
import type { Dot } from "./Figure";
import styles from "./sweep.module.css";

const SEEDS_AT_FIRST = 30;

const ICONS: Record<RunRecord["status"], LucideIcon> = {
  finished: Check,
  stopped: Square,
  running: Ellipsis,
  diverged: TriangleAlert,
  failed: OctagonX,
};

export function openDot(plan: Plan, dot: Dot | undefined): void {
  const run = dot && runsOfArm(plan, dot.arm)[dot.seed];
  if (run) openInLab(plan.arms[run.arm], run.seed, runName(plan, run));
}

interface RunsProps {
  plan: Plan;
  /** The places of the arms to offer. By default, all. */
  arms?: readonly number[];
  /** Recorded runs have none. */
  digests?: Digests;
  /** What else is known of a run. */
  noteOn?(run: SweepRun): string;
  onOpen?(dot: Dot): void;
  /** Beside the choice of arm. */
  children?: ReactNode;
}

/** A button for each run of the chosen arm, which shows how it stands and opens it in the lab. */
export function Runs(props: RunsProps): ReactElement {
  const { plan, arms = [...plan.arms.keys()], digests, noteOn, children } = props;
  const { onOpen = (dot: Dot) => openDot(plan, dot) } = props;
  const locked = useLocked("task");
  const [chosen, setChosen] = useState(0);
  const [shown, setShown] = useState(SEEDS_AT_FIRST);
  const arm = arms.includes(chosen) ? chosen : arms[0];
  const runs = runsOfArm(plan, arm);
  return (
    <div className={`field ${styles.runs}`} role="group" aria-label="Open a run">
      <span className="field-label">Choose a seed to replay its run in the lab</span>
      <div className="row">
        <Select
          label="Arm"
          value={String(arm)}
          options={arms.map((place) => ({ value: String(place), label: armLabel(plan.arms[place]) }))}
          onValueChange={(value) => setChosen(Number(value))}
        />
        {children}
      </div>
      <div className="row">
        {runs.slice(0, shown).map((run, seed) => {
          const { status, error } = digests?.[run.index] ?? {};
          const standing = digests && (status ?? "waiting");
          return (
            <Button
              key={run.index}
              size="small"
              icon={status && ICONS[status]}
              data-status={standing}
              disabled={locked}
              title={error ?? noteOn?.(run)}
              aria-label={`Open ${runName(plan, run)}: ${standing ?? noteOn?.(run) ?? "recorded"}`}
              onClick={() => onOpen({ arm, seed })}
            >
              {run.seed}
            </Button>
          );
        })}
        {runs.length > shown && (
          <Button size="small" variant="quiet" onClick={() => setShown(4 * shown)}>
            Show more seeds
          </Button>
        )}
      </div>
    </div>
  );
}
