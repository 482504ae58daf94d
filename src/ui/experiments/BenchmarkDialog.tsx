import { proxy } from "comlink";
import { Download, Gauge, Square } from "lucide-react";
import { useEffect, useState, type ReactElement } from "react";
import { benchTables } from "../../analysis/benchTables";
import type { BenchProgress, BenchReport } from "../../messages/bench";
import { Bar, Button, Callout, Dialog, Table, type DialogProps } from "../kit";
import { download } from "../lab/export/download";
import { lab } from "../state";
import { askBenchWorker } from "../state/benchWorker";
import { BROWSER } from "../state/platform";
import { Task } from "../state/task";

/** At most one of these is set. */
type BenchState = Partial<{ progress: BenchProgress; report: BenchReport; error: string }>;

const task = new Task();
const stop = (): void => task.stop();

async function benchmark(signal: AbortSignal, show: (state: BenchState) => void): Promise<void> {
  lab.pause();
  let isOver = false;
  // Progress has a channel of its own, so it may arrive after the end.
  const onProgress = (progress: BenchProgress): void => void (isOver || show({ progress }));
  onProgress({ task: "Loading", done: 0 });
  await askBenchWorker(signal, (worker) => worker.run(BROWSER.baseUrl(), proxy(onProgress))).then(
    (report) => show({ report }),
    (error: Error) => show({ error: error.message }),
  );
  isOver = true;
}

export function BenchmarkDialog(props: DialogProps): ReactElement {
  const [{ progress, report, error }, show] = useState<BenchState>({});
  useEffect(() => stop, []);
  const start = (): void => void task.run((signal) => benchmark(signal, show));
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
