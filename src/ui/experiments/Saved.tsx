import { Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { PRESETS } from "../../schema/presets";
import { armCount, isComparison, type Study } from "../../schema/sweeps/study";
import { changeWords, settingWords } from "../../schema/sweeps/flags";
import { axisName } from "../../schema/sweeps/plan";
import { seedsName } from "../../schema/sweeps/runs";
import { Button, IconButton } from "../kit";
import { sweeper, useSweep } from "./actions";
import { idOf } from "./shelf";
import styles from "./sweep.module.css";

export function sweepTitle(sweep: Study): string {
  if (!isComparison(sweep))
    return `${PRESETS[sweep.preset].title} by ${sweep.axes.map(axisName).join(" × ") || "seed"}`;
  const [baseline, ...arms] = sweep.arms.map(({ name }) => name);
  return `${arms.length > 3 ? `${arms.length} arms` : arms.join(", ")} against ${baseline}`;
}

/** What tells apart two sweeps of one title. */
function details(sweep: Study): string {
  const own = isComparison(sweep)
    ? [sweep.tasks.map(({ title }) => title).join(", ")]
    : [...sweep.axes.map((axis) => `${axisName(axis)}=${axis.values.join(",")}`), `${sweep.steps} steps`];
  return [...own, ...settingWords(sweep.set), ...changeWords(sweep.changes), seedsName(sweep)].join(" · ");
}

/** The sweeps that this browser keeps. */
export function Saved({ onOpened }: { onOpened(): void }): ReactElement {
  const saved = useSweep((state) => state.saved);
  const runningId = useSweep(({ running, plan }) => running && plan && idOf(plan.sweep));
  const [doomed, setDoomed] = useState<string>();
  async function show(id: string, sweep: Study): Promise<void> {
    if (id === runningId || (await sweeper.open(sweep))) onOpened();
  }
  if (saved.length === 0)
    return <p className="muted">A sweep is kept in this browser from the moment it starts.</p>;
  return (
    <ul className={styles.list}>
      {saved.map(({ id, sweep, usedAt, ended }) => (
        <li key={id} className={`row ${styles.saved}`}>
          <div>
            <b>{sweepTitle(sweep)}</b>
            <p className="small">{details(sweep)}</p>
            <p className="small muted">
              {id === runningId ? "Running" : `${ended} of ${armCount(sweep) * sweep.seeds} runs have ended`}{" "}
              · {new Date(usedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
            </p>
          </div>
          {doomed === id ? (
            <>
              <Button
                variant="danger"
                onClick={() => void sweeper.remove(id).then(() => setDoomed(undefined))}
              >
                Delete it and its runs
              </Button>
              <Button autoFocus onClick={() => setDoomed(undefined)}>
                Keep it
              </Button>
            </>
          ) : (
            <>
              <Button onClick={() => void show(id, sweep)}>
                {runningId && id !== runningId ? "Pause the other and show" : "Show"}
              </Button>
              <IconButton icon={Trash2} label={`Delete ${sweepTitle(sweep)}`} onClick={() => setDoomed(id)} />
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
