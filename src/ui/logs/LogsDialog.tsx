import { FolderOpen, Layers } from "lucide-react";
import { useState, type ReactElement } from "react";
import { entropyKey, type Findings } from "../../analysis/logs/findings";
import { formatShare } from "../charts/format";
import { useLaid } from "../charts/LaidLog";
import { Bar, Button, Callout, Dialog, FileButton, Select, TextField, type DialogProps } from "../kit";
import { matches } from "../settings/search";
import { LogCharts } from "./LogCharts";
import "./logs.css";
import { closeLog, openAny, showRun, stopReading, useOpened, type Shown } from "./opened";
import { Verdict } from "./Verdict";

/** A sweep may have thousands of runs. Past this many, the list is searched. */
const LISTED = 50;

const FORMATS = [
  ["RAGEN or verl, console output", "step:10 - actor/entropy:0.62 - …"],
  ["verl, file logger", '{"step": 10, "data": {…}}'],
  ["Weights & Biases, a panel's CSV", "Step, <run> - <key>, …"],
  ["Weights & Biases, history", "_step, <key>, …"],
  ["Collapse Lab", "train's output, the CSV export, a sweep's steps.csv"],
];

function Chooser(): ReactElement {
  const another = useOpened((state) => state.log !== undefined);
  return (
    <FileButton
      variant={another ? "plain" : "primary"}
      icon={FolderOpen}
      onFile={(file) => void openAny(file)}
    >
      {another ? "Choose another" : "Choose a log"}
    </FileButton>
  );
}

function Progress({ fileName }: { fileName: string }): ReactElement {
  const progress = useOpened((state) => state.progress);
  return (
    <div className="row log-progress small">
      <span role="status">
        {progress < 1 ? "Reading" : "Diagnosing"} {fileName}…
      </span>
      <Bar share={progress} />
      <span className="numeric">{formatShare(progress)}</span>
      <Button size="small" onClick={() => stopReading()}>
        Cancel
      </Button>
    </div>
  );
}

function RunChoice({ runs, shown }: { runs: readonly Findings[]; shown: number }): ReactElement {
  const [query, setQuery] = useState("");
  const found = [...runs.keys()].filter((run) => matches(query, [runs[run].name, runs[run].title]));
  const listed = [...new Set([...found.slice(0, LISTED), shown])];
  return (
    <>
      {runs.length > LISTED && (
        <TextField
          label="Search runs"
          hideLabel
          type="search"
          placeholder="Search names and diagnoses"
          hint={`${found.length.toLocaleString("en")} found. The list holds the first ${LISTED}.`}
          value={query}
          onValueChange={setQuery}
        />
      )}
      <Select
        label={`Run, one of ${runs.length.toLocaleString("en")}`}
        showLabel
        value={String(shown)}
        options={listed.map((run) => ({
          value: String(run),
          label: runs[run].name,
          description: runs[run].title,
        }))}
        onValueChange={(run) => void showRun(Number(run))}
      />
    </>
  );
}

function Formats(): ReactElement {
  return (
    <table className="table">
      <caption className="eyebrow">What can be read, up to 1 GB</caption>
      <tbody>
        {FORMATS.map(([source, shape]) => (
          <tr key={source}>
            <th scope="row">{source}</th>
            <td>
              <code>{shape}</code>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function layOver({ name, span }: Findings, { curves }: Shown): void {
  const entropy = entropyKey(Object.keys(curves));
  useLaid.setState({
    log: {
      name,
      lastStep: span?.last ?? 0,
      lines: { ...curves, "probe/entropy": curves[entropy] },
      caveat: entropy === "probe/entropy" ? undefined : `Its entropy is ${entropy}, of kept groups only`,
    },
  });
}

export function LogsDialog(props: DialogProps): ReactElement {
  const reading = useOpened((state) => state.reading);
  const log = useOpened((state) => state.log);
  const shown = useOpened((state) => state.shown);
  const problem = useOpened((state) => state.problem);
  const found = shown && log?.runs[shown.run];
  const footer = found && (
    <>
      <Button variant="quiet" onClick={closeLog}>
        Close this log
      </Button>
      <Button
        variant="primary"
        icon={Layers}
        disabled={!found.span}
        onClick={() => {
          layOver(found, shown);
          props.onOpenChange(false);
        }}
      >
        Lay over the lab's run
      </Button>
    </>
  );
  return (
    <Dialog
      {...props}
      title="Diagnose a log"
      description="Choose the log of a real training run, or drop it anywhere on the page. It never leaves this device."
      size={log ? "full" : "medium"}
      toolbar={
        <>
          <Chooser />
          {reading && <Progress fileName={reading.fileName} />}
          {!reading && log && (
            <span className="log-file small muted" role="status">
              {log.fileName}, read as {log.format}
            </span>
          )}
        </>
      }
      footer={footer}
    >
      <div className="stack log-body">
        {problem && <Callout mood="bad">{problem}</Callout>}
        {log?.notes.map((note) => (
          <Callout key={note} mood="warn">
            {note}
          </Callout>
        ))}
        {found && log ? (
          <div className="log">
            <div className="stack">
              {log.runs.length > 1 && <RunChoice runs={log.runs} shown={shown.run} />}
              <Verdict found={found} />
            </div>
            <LogCharts found={found} curves={shown.curves} />
          </div>
        ) : (
          <Formats />
        )}
      </div>
    </Dialog>
  );
}
