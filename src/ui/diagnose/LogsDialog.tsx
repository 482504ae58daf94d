import { Download, Layers } from "lucide-react";
import { useState, type ReactElement } from "react";
import { ENTROPY, PROBE_ENTROPY } from "../../analysis/diagnosis/metrics";
import type { RunReport } from "../../analysis/logs/report";
import { formatShare } from "../kit/format";
import { useLaid } from "../lab/charts/LaidLog";
import { download, fileName } from "../lab/export/download";
import { Bar, Button, Callout, Dialog, Select, TextField, type DialogProps } from "../kit";
import { RolloutEvidence } from "./rollouts/RolloutEvidence";
import { matches } from "../kit/search";
import { Chooser } from "./Chooser";
import { ColumnPickers } from "./ColumnPickers";
import { LogCharts } from "./LogCharts";
import { closeLog, showRun, stopReading, titleOf, useOpened, type Shown } from "./opened";
import { HowRead } from "./HowRead";
import { Findings, Summary } from "./Verdict";
import { Welcome } from "./Welcome";
import styles from "./logs.module.css";

/** A sweep may have thousands of runs. Past this many, the list is searched. */
const LISTED = 50;
const SHOWN_NOTES = 5;
const HOW =
  "Choose the folder or the logs of a real training run, or drop them anywhere on the page. They never leave this device.";

function Progress({ title }: { title: string }): ReactElement {
  const progress = useOpened((state) => state.progress);
  return (
    <div className={`row ${styles.progress} small`}>
      <span role="status">
        {progress < 1 ? "Reading" : "Diagnosing"} {title}…
      </span>
      <Bar share={progress} />
      <span className="numeric">{formatShare(progress)}</span>
      <Button size="small" onClick={() => stopReading()}>
        Cancel
      </Button>
    </div>
  );
}

function RunChoice({ runs, shown }: { runs: readonly RunReport[]; shown: number }): ReactElement {
  const [query, setQuery] = useState("");
  const found = [...runs.keys()].filter((run) =>
    matches(query, [runs[run].name, runs[run].summary, runs[run].title]),
  );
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
          description: runs[run].summary,
        }))}
        onValueChange={(run) => void showRun(Number(run))}
      />
    </>
  );
}

function layOver({ name, span, filtered }: RunReport, { curves }: Shown): void {
  const standsIn = !curves[PROBE_ENTROPY] && curves[ENTROPY];
  useLaid.setState({
    log: {
      name,
      lastStep: span?.last ?? 0,
      lines: { ...curves, [PROBE_ENTROPY]: curves[PROBE_ENTROPY] ?? curves[ENTROPY] },
      caveat: standsIn ? `Its entropy is ${ENTROPY}${filtered ? ", of kept groups only" : ""}` : undefined,
    },
  });
}

async function saveFigure({ name }: RunReport, { run }: Shown): Promise<void> {
  const svg = await useOpened.getState().log?.remote.figure(run);
  if (svg) download(fileName(name, "svg"), new Blob([svg], { type: "image/svg+xml" }));
}

export function LogsDialog(props: DialogProps): ReactElement {
  const reading = useOpened((state) => state.reading);
  const log = useOpened((state) => state.log);
  const shown = useOpened((state) => state.shown);
  const problem = useOpened((state) => state.problem);
  const unmatched = useOpened((state) => state.unmatched);
  const report = shown && log?.runs[shown.run];
  const footer = report && (
    <>
      <Button variant="quiet" onClick={closeLog}>
        Close this log
      </Button>
      <Button icon={Download} disabled={!report.span} onClick={() => void saveFigure(report, shown)}>
        Save as SVG
      </Button>
      <Button
        variant="primary"
        icon={Layers}
        disabled={!report.span}
        onClick={() => {
          layOver(report, shown);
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
      description={!log && HOW}
      size={log ? "full" : "medium"}
      toolbar={reading && <Progress title={titleOf(reading.choice)} />}
      footer={footer}
    >
      <div className={`stack ${styles.body}`}>
        <div className="row">
          <Chooser />
          {log && (
            <span className={`${styles.file} small muted`} role="status">
              {log.choice.credit ?? `${titleOf(log.choice)}, read as ${log.format}`}
            </span>
          )}
        </div>
        {problem && <Callout mood="bad">{problem}</Callout>}
        {unmatched && (
          <section className="stack" aria-label="Unknown columns">
            <h3 className="eyebrow">Say which column of {titleOf(unmatched)} is which</h3>
            <ColumnPickers choice={unmatched} />
          </section>
        )}
        {report && log ? (
          <>
            {problem && log.choice.files.length > 0 && log.choice.files !== unmatched?.files && (
              <h3 className="eyebrow">Still open: {titleOf(log.choice)}</h3>
            )}
            {log.runs.length > 1 && <RunChoice runs={log.runs} shown={shown.run} />}
            <Summary report={report} />
            {log.notes.length > 0 && (
              <Callout mood="warn">
                {log.notes.slice(0, SHOWN_NOTES).join(" ")}
                {log.notes.length > SHOWN_NOTES &&
                  ` There are ${log.notes.length - SHOWN_NOTES} more such notes.`}
              </Callout>
            )}
            <div className={styles.log}>
              <div className="stack">
                <Findings report={report} />
                <HowRead log={log} report={report} />
              </div>
              <LogCharts log={log} shown={shown} />
            </div>
            {report.text && (
              <RolloutEvidence key={`${report.name} ${report.text.excerpts.length}`} report={report.text} />
            )}
          </>
        ) : (
          !unmatched && <Welcome />
        )}
      </div>
    </Dialog>
  );
}
