import { Check, Ellipsis, OctagonX, Square, TriangleAlert, type LucideIcon } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Digests, RunRecord } from "../../analysis/sweep/record";
import { armLabel, runName, runsOfArm, type Plan } from "../../schema/sweeps/runs";
import { Button } from "../kit";
import { openInLab } from "./actions";
import styles from "./sweep.module.css";

const SEEDS_AT_FIRST = 24;

const ICONS: Record<RunRecord["status"], LucideIcon> = {
  finished: Check,
  stopped: Square,
  running: Ellipsis,
  diverged: TriangleAlert,
  failed: OctagonX,
};

/** A button for each run of these arms, which shows how it stands and opens it in the lab. */
export function Runs({
  plan,
  digests,
  arms,
}: {
  plan: Plan;
  digests: Digests;
  arms: readonly number[];
}): ReactElement {
  const [shown, setShown] = useState(SEEDS_AT_FIRST);
  return (
    <div>
      <h3 className="field-label">Runs, by seed. Choose one to replay it in the lab.</h3>
      <ul className={styles.list}>
        {arms.map((arm) => (
          <li key={arm} className={styles.runs}>
            <span className="small">{armLabel(plan.arms[arm])}</span>
            <div className="row">
              {runsOfArm(plan, arm)
                .slice(0, shown)
                .map((run) => {
                  const { status, error } = digests[run.index] ?? {};
                  return (
                    <Button
                      key={run.index}
                      size="small"
                      icon={status && ICONS[status]}
                      data-status={status ?? "waiting"}
                      title={error}
                      aria-label={`Open ${runName(plan, run)}: ${status ?? "waiting"}`}
                      onClick={() => openInLab(plan, run)}
                    >
                      {run.seed}
                    </Button>
                  );
                })}
            </div>
          </li>
        ))}
      </ul>
      {plan.sweep.seeds > shown && (
        <Button size="small" variant="quiet" onClick={() => setShown(4 * shown)}>
          Show more seeds
        </Button>
      )}
    </div>
  );
}
