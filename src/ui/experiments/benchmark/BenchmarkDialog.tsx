import { Download, Gauge, Square } from "lucide-react";
import type { ReactElement } from "react";
import { benchTables, type BenchTable } from "../../../analysis/benchTables";
import { download } from "../../lab/export/download";
import { Bar, Button, Callout, Dialog, type DialogProps } from "../../kit";
import { useBenchmark } from "./useBenchmark";
import styles from "./benchmark.module.css";

function Table({ title, header, rows, note }: BenchTable): ReactElement {
  return (
    <div>
      <h3 className="eyebrow">{title}</h3>
      <div className={styles.benchTable} role="region" aria-label={title} tabIndex={0}>
        <table className="table">
          <thead>
            <tr>
              {header.map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, ...cells]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {cells.map((cell, i) => (
                  <td key={i}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="muted small">{note}</p>
    </div>
  );
}

export function BenchmarkDialog(props: DialogProps): ReactElement {
  const { progress, report, error, start, stop } = useBenchmark();
  const save = (): void =>
    download("benchmark.json", new Blob([JSON.stringify(report, null, 2)], { type: "application/json" }));
  return (
    <Dialog
      {...props}
      title="Benchmark this device"
      description="Times whole training steps of both policies on one core: the lab's own kernels against plain TensorFlow.js and jax-js."
      footer={
        <>
          {report && (
            <Button icon={Download} onClick={save}>
              Save as JSON
            </Button>
          )}
          <Button variant="primary" icon={progress ? Square : Gauge} onClick={progress ? stop : start}>
            {progress ? "Stop" : report ? "Run again" : "Run the benchmark"}
          </Button>
        </>
      }
    >
      <div className={`stack ${styles.bench}`}>
        {error && <Callout mood="bad">The benchmark failed. {error}</Callout>}
        <p role="status" className={report && "visually-hidden"}>
          {progress && `${progress.task}…`}
          {report && "Finished."}
          {!progress &&
            !report &&
            "It takes about a minute on a laptop, and pauses training. Keep this tab in front."}
        </p>
        {progress && <Bar share={progress.done} />}
        {report && benchTables(report).map((table) => <Table key={table.title} {...table} />)}
      </div>
    </Dialog>
  );
}
