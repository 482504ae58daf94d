import { FolderOpen, Pencil, Trash2 } from "lucide-react";
import { useCallback, useEffect, useEffectEvent, useState, type ReactElement } from "react";
import { useStore } from "zustand";
import { cleanName, MAX_NAME_LENGTH } from "../../formats/experiment";
import { Badge, Button, Callout, DraftField, FileButton, IconButton } from "../kit";
import { lab } from "../state";
import { autosave } from "../state/instance";
import { openFile, openSaved, type Refusal } from "../state/open";
import { progressOf } from "../learn/lessons/progress";
import { describeStorageError } from "../state/storage/autosave";
import { listRuns, renameRun, type RunRecord } from "../state/storage/database";
import styles from "./runs.module.css";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface RowProps {
  record: RunRecord;
  current: boolean;
  busy: boolean;
  onOpen(): void;
  onRename(title: string): void;
  onDelete(): void;
}

function RunRow({ record, current, busy, onOpen, onRename, onDelete }: RowProps): ReactElement {
  const { title, arms, seeds } = record.experiment;
  const [mode, setMode] = useState<"renaming" | "deleting">();
  /** The button that has the focus back once its question is answered. */
  const [last, setLast] = useState<typeof mode>();
  const leave = () => {
    setLast(mode);
    setMode(undefined);
  };

  // Esc takes the question back. It is caught before the dialog, which would close and keep what was typed.
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "Escape" || !mode) return;
    event.preventDefault();
    leave();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);

  if (mode === "renaming") {
    const rename = (typed: string): string | undefined => {
      if (!cleanName(typed)) return "A run needs a name.";
      onRename(cleanName(typed));
      return undefined;
    };
    return (
      <li>
        <form className={styles.savedRun} action={leave}>
          <DraftField
            label="Name of the run"
            hideLabel
            autoFocus
            maxLength={MAX_NAME_LENGTH}
            value={title}
            onCommit={rename}
          />
          <Button type="submit" size="small" variant="primary">
            Save
          </Button>
        </form>
      </li>
    );
  }
  const facts = [
    progressOf(record.experiment, record.answers),
    record.head < 0 ? "not started" : `step ${record.head}`,
    arms.map(({ name }) => name).join(", "),
    seeds > 1 && `${seeds} seeds`,
    WHEN.format(record.savedAt),
  ];
  return (
    <li className={styles.savedRun}>
      <div>
        <strong>{title}</strong> {current && <Badge mood="good">open now</Badge>}
        <p className="small muted">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {mode === "deleting" ? (
        <>
          <Button key="delete" size="small" variant="danger" onClick={onDelete}>
            Delete for good
          </Button>
          <Button key="keep" size="small" autoFocus onClick={leave}>
            Keep
          </Button>
        </>
      ) : (
        <>
          <Button size="small" aria-label={`Open ${title}`} disabled={current || busy} onClick={onOpen}>
            Open
          </Button>
          <IconButton
            icon={Pencil}
            label={`Rename ${title}`}
            autoFocus={last === "renaming"}
            onClick={() => setMode("renaming")}
          />
          <IconButton
            icon={Trash2}
            label={`Delete ${title}`}
            autoFocus={last === "deleting"}
            onClick={() => setMode("deleting")}
          />
        </>
      )}
    </li>
  );
}

/** The runs in this browser, and the way in for a run file. */
export function SavedRuns({ onOpened }: { onOpened(): void }): ReactElement {
  const savedId = useStore(autosave.store, (state) => state.savedId);
  const [records, setRecords] = useState<RunRecord[]>();
  const [problem, setProblem] = useState<string>();
  const [busy, setBusy] = useState(false);

  const change = useCallback((task: () => Promise<unknown>) => {
    task()
      .then(listRuns)
      .then(setRecords, (error) => setProblem(`${describeStorageError(error)}. Run files still work.`));
  }, []);
  useEffect(() => change(() => autosave.flush()), [change, savedId]);

  async function open(attempt: Promise<Refusal>): Promise<void> {
    setBusy(true);
    const refusal = await attempt;
    setBusy(false);
    setProblem(refusal);
    if (!refusal) onOpened();
  }

  async function rename(id: string, title: string): Promise<void> {
    if (id === savedId) lab.annotate({ title });
    await autosave.flush();
    await renameRun(id, title);
  }

  return (
    <div className={`stack ${styles.tab}`}>
      <div className="row">
        <FileButton icon={FolderOpen} disabled={busy} onFile={(file) => void open(openFile(file))}>
          Open a run file
        </FileButton>
        <span className="small muted" role="status">
          {busy ? "Opening…" : "From this page's export, or from collapse-lab train --out."}
        </span>
      </div>
      {problem && <Callout mood="bad">{problem}</Callout>}
      {records?.length === 0 && <p className="muted">No runs yet. Each is saved here as it trains.</p>}
      <ul className={styles.savedRuns} aria-label="Saved runs">
        {records?.map((record) => (
          <RunRow
            key={record.id}
            {...{ record, busy }}
            current={record.id === savedId}
            onOpen={() => void open(openSaved(record.id))}
            onRename={(title) => change(() => rename(record.id, title))}
            onDelete={() => change(() => autosave.remove(record.id))}
          />
        ))}
      </ul>
    </div>
  );
}
