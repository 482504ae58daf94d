import { Trash2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Seeds } from "../../sweeps/plan/runs";
import { Button, IconButton } from "../kit";
import { lab } from "../state";
import { pauseSet } from "./actions";
import { removeSet, useSets } from "./runSet";
import styles from "./sweep.module.css";

export interface Listing {
  readonly title: string;
  /** What tells apart two sets of one title. */
  readonly details?: string;
  readonly runs: number;
  show(): void;
}

/** The sets that this browser keeps, of those that `listing` knows. */
export function Saved({ listing }: { listing(sweep: Seeds): Listing | false }): ReactElement {
  const saved = useSets((sets) => sets.saved);
  const runningId = useSets((sets) => sets.training?.id);
  const [doomed, setDoomed] = useState<string>();
  async function remove(id: string): Promise<void> {
    if (id === runningId) await pauseSet();
    await removeSet(id).catch((error: Error) => lab.say(error.message, "error"));
    setDoomed(undefined);
  }
  return (
    <ul className={styles.list} aria-label="Kept in this browser">
      {saved.map(({ id, sweep, usedAt, ended }) => {
        const listed = listing(sweep);
        if (!listed) return null;
        return (
          <li key={id} className={`row ${styles.saved}`}>
            <div>
              <b>{listed.title}</b>
              <p className="small">{listed.details}</p>
              <p className="small muted">
                {id === runningId ? "Running" : `${ended} of ${listed.runs} runs have ended`} ·{" "}
                {new Date(usedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
              </p>
            </div>
            {doomed === id ? (
              <>
                <Button variant="danger" onClick={() => void remove(id)}>
                  Delete it and its runs
                </Button>
                <Button autoFocus onClick={() => setDoomed(undefined)}>
                  Keep it
                </Button>
              </>
            ) : (
              <>
                <Button onClick={listed.show}>Show</Button>
                <IconButton icon={Trash2} label={`Delete ${listed.title}`} onClick={() => setDoomed(id)} />
              </>
            )}
          </li>
        );
      })}
    </ul>
  );
}
