import { FileUp, Trash2, X } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import type { DataSettings } from "../../../../envs/data";
import { GRADERS } from "../../../../envs/data/graders";
import { guessRoles } from "../../../../envs/data/guess";
import { promptText, ROLES, type DataFile } from "../../../../envs/data/rows";
import { counted } from "../../../../envs/own/problems";
import EXAMPLE from "../../../../examples/words.csv?raw";
import { forgetFile, keptNames, type KeptName } from "../../../analysis/read/keptData";
import type { DataTask } from "../../../config/dataTask";
import { Button, Callout, FileButton, IconButton, Select, Table } from "../../kit";
import { useDataDraft, useLacking } from "../../state/data";
import { choose, chooseFile, openData, useDataReading } from "./dataActions";
import type { DraftTask } from "./useDataTask";
import { useDroppedFile } from "./useDroppedFile";
import styles from "./own.module.css";

const MOST_SHOWN = 12;
const LONGEST_SHOWN = 300;
const LABELS = { prompt: "Prompt", answer: "Answer", solution: "Worked solution" };
/** A list's values cannot be empty, and no column's name begins with a space. */
const NONE = " none";

const rowsIn = (digest: string): string => counted(Number.parseInt(digest), "row");
const cut = (text = ""): string => (text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);

function Columns({ data, task }: { data: DataFile; task?: DataTask }): ReactElement {
  const { chosen } = useDataDraft();
  const roles = guessRoles(data, chosen);
  const taken: Partial<DataSettings> = { ...chosen, ...task?.settings };
  return (
    <div className={styles.columns}>
      {ROLES.map((role) => (
        <Select
          key={role}
          showLabel
          label={LABELS[role]}
          placeholder="Choose a column"
          value={roles[role] || (role === "solution" ? NONE : undefined)}
          options={[...new Set([...data.columns, roles[role], role === "solution" ? NONE : ""])]
            .filter(Boolean)
            .map((value) => ({ value, label: value }))}
          onValueChange={(column) =>
            choose({ [`data.${role}`]: column === NONE ? "" : column, "data.grader": undefined })
          }
        />
      ))}
      <Select
        showLabel
        label="Grader"
        placeholder="From the answers"
        value={taken["data.grader"]}
        options={GRADERS.filter((grader) => grader !== "none").map((value) => ({ value, label: value }))}
        onValueChange={(grader) => choose({ "data.grader": grader })}
      />
    </div>
  );
}

function Rows({ remarks, dataset: { row, splits } }: DataTask): ReactElement {
  const shown = [...new Set([...splits.train.slice(0, MOST_SHOWN), ...splits.heldOut.slice(0, MOST_SHOWN)])];
  const first = shown.sort((a, b) => a - b).slice(0, MOST_SHOWN);
  return (
    <>
      <p role="status" className="small">
        {remarks.join(" ")}
      </p>
      <Table
        wordy
        label="The first rows, as they were read"
        header={["Row", "Prompt", "Answer", "Split"]}
        rows={first.map((index) => {
          const { line, prompt, answer } = row(index);
          return [
            line,
            cut(promptText(prompt)),
            cut(answer),
            splits.train.includes(index) ? "training" : "held out",
          ];
        })}
      />
    </>
  );
}

function Kept({ data, test }: DraftTask): ReactElement | null {
  const [kept, setKept] = useState<KeptName[]>([]);
  useEffect(() => void keptNames().then(setKept, () => undefined), [data, test]);
  async function remove(digest: string): Promise<void> {
    await forgetFile(digest);
    if (digest === data?.digest) chooseFile();
    if (digest === test?.digest) choose({ "data.testDigest": undefined });
    setKept(await keptNames());
  }
  if (kept.length === 0) return null;
  return (
    <ul className={styles.kept} aria-label="Files kept in this browser">
      {kept.map(([digest, file]) => (
        <li key={digest}>
          <Button
            size="small"
            variant="quiet"
            aria-pressed={digest === data?.digest}
            onClick={() => chooseFile(digest)}
          >
            {file}, {rowsIn(digest)}
          </Button>
          <IconButton
            size="small"
            icon={Trash2}
            label={`Remove ${file} from this browser`}
            onClick={() => void remove(digest)}
          />
        </li>
      ))}
    </ul>
  );
}

/** A file of prompts and answers, with how its rows were read. */
export function DataForm({ data, test, task, error }: DraftTask): ReactElement {
  const { name, refusal } = useDataReading();
  const lacking = useLacking((state) => state.files);
  useDroppedFile((file) => void openData(file, file.name));
  return (
    <div className={styles.form}>
      <div className="stack">
        <p className="small muted">
          JSON lines, JSON, CSV or Parquet, with a prompt and its answer in each row. A language model is
          trained on it. The file is kept in this browser, and a link names it without carrying it.
        </p>
        <div className="row">
          <FileButton size="small" icon={FileUp} onFile={(file) => void openData(file, file.name)}>
            Open a file
          </FileButton>
          {!data && (
            <Button size="small" onClick={() => void openData(new Blob([EXAMPLE]), "words.csv")}>
              Use an example
            </Button>
          )}
          {data && !test && (
            <FileButton size="small" onFile={(file) => void openData(file, file.name, "test")}>
              Add a test file
            </FileButton>
          )}
          {test && (
            <Button size="small" icon={X} onClick={() => choose({ "data.testDigest": undefined })}>
              Leave out the test file
            </Button>
          )}
        </div>
        {data && <Columns {...{ data, task }} />}
        <Kept {...{ data, test }} />
      </div>
      <div className={`stack ${styles.read}`}>
        {lacking.map(({ file, digest }) => (
          <Callout key={digest} mood="warn">
            The open run needs {file}, with the {rowsIn(digest)} that it had when the run began.
            {data && ` ${data.file} has other rows, so it would begin another run.`}
          </Callout>
        ))}
        {[refusal, error].map(
          (fault) =>
            fault && (
              <Callout key={fault} mood="bad">
                {fault}
              </Callout>
            ),
        )}
        {task && !name && <Rows {...task} />}
        {(name || !data) && (
          <p className={`${styles.empty} muted`}>
            {name ? `Reading ${name}…` : "Drop a file. Its rows will show here."}
          </p>
        )}
      </div>
    </div>
  );
}
