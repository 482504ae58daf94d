import { Download } from "lucide-react";
import { useMemo, useState, type ReactElement } from "react";
import { checkFileSize, writeRunFile, type StoredRun } from "../../../formats/runFile";
import { metricsCsv } from "../export/csv";
import { download, fileName, pngOf } from "../export/download";
import { FIGURE_METRICS, figureSvg, svgAddress } from "../export/figure";
import { Button, Callout } from "../../kit";
import { lab, useAbilities, useLab, useMetricKeys } from "../../state";
import { metricOption, PanelPicker } from "../export/PanelPicker";
import styles from "./share.module.css";

/** The run with a checkpoint at each arm's last step, so that whoever resumes it replays nothing. */
async function runFile(): Promise<Blob> {
  await Promise.all([...lab.coordinator.sessions.values()].map((session) => session.checkpointHead()));
  const file = new Blob([writeRunFile(openRun())], { type: "application/json" });
  checkFileSize(file.size);
  return file;
}

function openRun(): StoredRun {
  const run = lab.coordinator.snapshot();
  if (!run) throw new Error("The run has not started yet.");
  return run;
}

/** The open run as a figure, as a table and as a run file. */
export function Exports(): ReactElement {
  const experiment = useLab((state) => state.experiment);
  // The preview stands still while training plays, and the downloads take the latest steps.
  const shownStep = useLab((state) => (state.status === "playing" ? undefined : state.head));
  const available = useMetricKeys();
  const can = useAbilities();
  const recorded = useLab((state) => state.recorded);
  const [keys, setKeys] = useState(FIGURE_METRICS);
  const [problem, setProblem] = useState<string>();
  const preview = useMemo(
    () => svgAddress(figureSvg({ experiment, series: lab.series, keys, lastStep: shownStep })),
    [experiment, keys, shownStep],
  );
  const figure = () => figureSvg({ experiment, series: lab.series, keys });

  function button(label: string, extension: string, make: () => Blob | Promise<Blob>): ReactElement {
    async function save(): Promise<void> {
      try {
        download(fileName(experiment.title, extension), await make());
        setProblem(undefined);
      } catch (error) {
        setProblem(`It could not be exported. ${(error as Error).message}`);
      }
    }
    return (
      <Button icon={Download} onClick={() => void save()}>
        {label}
      </Button>
    );
  }

  const labels = keys.map((key) => metricOption(key).label);
  return (
    <div className={`stack ${styles.exportsTab}`}>
      <img
        className={styles.figurePreview}
        src={preview}
        alt={`The figure: ${labels.join(", ")}, by training step.`}
      />
      <div className="row">
        <PanelPicker chosen={keys} available={available} onChange={setKeys} />
      </div>
      {problem && <Callout mood="bad">{problem}</Callout>}
      <div className={styles.exports}>
        <div className="row">
          {button("SVG", "svg", () => new Blob([figure()], { type: "image/svg+xml" }))}
          {button("PNG", "png", () => pngOf(figure()))}
        </div>
        <p>The figure above. Its arms can be told apart in black and white.</p>
        <div>{button("CSV", "csv", () => new Blob(metricsCsv(openRun()), { type: "text/csv" }))}</div>
        <p>Every metric, with a row for each arm, seed and step.</p>
        <div>{button("Run file", "run.json", runFile)}</div>
        {recorded ? (
          <p>All of it, with lesson answers. A recorded run has no weights.</p>
        ) : (
          <p>
            All of it, with weights and lesson answers. Open it here, or go on with{" "}
            <code>collapse-lab train --resume</code>.
          </p>
        )}
        {can.exportAdapter && !recorded && (
          <>
            <div>
              {button("Adapter", "adapter.zip", async () =>
                (await import("../language/adapter")).adapterZip(),
              )}
            </div>
            <p>The selected arm’s LoRA adapter after its last step, as a folder that PEFT loads.</p>
          </>
        )}
      </div>
    </div>
  );
}
