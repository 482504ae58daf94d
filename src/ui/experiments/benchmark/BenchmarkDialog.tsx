import { Download, Gauge, Square } from "lucide-react";
import type { ReactElement } from "react";
import { benchTables } from "../../../analysis/benchTables";
import { download } from "../../lab/export/download";
import { Bar, Button, Callout, Dialog, Table, type DialogProps } from "../../kit";
import { useBenchmark } from "./useBenchmark";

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
      <div className="stack">
        {error && <Callout mood="bad">The benchmark failed. {error}</Callout>}
        <p role="status" className={report && "visually-hidden"}>
          {progress && `${progress.task}…`}
          {report && "Finished."}
          {!progress &&
            !report &&
            "It takes about a minute on a laptop, and pauses training. Keep this tab in front."}
        </p>
        {progress && <Bar share={progress.done} />}
        {report &&
          benchTables(report).map(({ title, note, ...table }) => (
            <section key={title}>
              <h3 className="eyebrow">{title}</h3>
              <Table label={title} {...table} />
              <p className="muted small">{note}</p>
            </section>
          ))}
      </div>
    </Dialog>
  );
}
