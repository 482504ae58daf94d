import { Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { PRESETS } from "../../schema/presets";
import { armCount, axisName, type Sweep } from "../../schema/sweepPlan";
import { Button, IconButton } from "../kit";
import { sweeper, useSweep } from "./actions";

export function sweepTitle({ preset, axes }: Sweep): string {
  return `${PRESETS[preset].title} by ${axes.map(axisName).join(" × ") || "seed"}`;
}

/** The sweeps that this browser keeps. */
export function Saved({ onOpened }: { onOpened(): void }): ReactElement {
  const saved = useSweep((state) => state.saved);
  const [doomed, setDoomed] = useState<string>();
  if (saved.length === 0)
    return <p className="muted">A sweep is kept in this browser from the moment it starts.</p>;
  return (
    <ul className="sweep-list">
      {saved.map(({ id, sweep, usedAt, ended }) => (
        <li key={id} className="row sweep-saved">
          <div>
            <b>{sweepTitle(sweep)}</b>
            <p className="small muted">
              {ended} of {armCount(sweep) * sweep.seeds} runs · {sweep.steps} steps ·{" "}
              {new Date(usedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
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
              <Button onClick={() => void sweeper.open(sweep).then((opened) => opened && onOpened())}>
                Show
              </Button>
              <IconButton icon={Trash2} label={`Delete ${sweepTitle(sweep)}`} onClick={() => setDoomed(id)} />
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
