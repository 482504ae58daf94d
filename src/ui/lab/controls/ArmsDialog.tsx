import { Trash2 } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { range } from "../../../../envs/chance";
import { MAX_SEEDS } from "../../../formats/experiment";
import { describeMetric } from "../../../messages/metrics";
import { formatShare, formatStep, formatValue } from "../../kit/format";
import { chartsFor, type ChartSpec } from "../charts/stories";
import { ArmMark, Choices, Dialog, DraftField, IconButton, type DialogProps } from "../../kit";
import {
  armDifferences,
  lab,
  pageRegistry,
  useAbsence,
  useLab,
  useLocked,
  useMarkers,
  useMeasurement,
} from "../../state";
import { showValue } from "../../state/names";
import { useScreen } from "../../state/screen";
import styles from "./arms.module.css";

/** An arm's value at the cursor, or why it has none. */
function Measured({ armId, spec }: { armId: number; spec: ChartSpec }): ReactNode {
  const cursor = useLab((state) => state.cursor);
  const measured = useMeasurement(armId, spec.key);
  const absence = useAbsence(armId);
  if (!measured) return <span className="muted">{absence ?? "Not measured"}</span>;
  return (
    <>
      {(spec.share ? formatShare : formatValue)(measured.value)}
      {measured.step !== cursor && <span className="muted"> at step {formatStep(measured.step)}</span>}
    </>
  );
}

function Row({ title, cells }: { title: string; cells: readonly ReactNode[] }): ReactElement {
  return (
    <tr>
      <th scope="row">{title}</th>
      {cells.map((cell, index) => (
        <td key={index}>{cell}</td>
      ))}
    </tr>
  );
}

function Seeds(): ReactElement {
  const seeds = useLab((state) => state.experiment.seeds);
  const disabled = useLocked("settings");
  return (
    <>
      <p className={`small muted ${styles.seedsNote}`}>
        <strong>Seeds for each arm.</strong> With several, charts show their mean in a band from the lowest to
        the highest. A change restarts the run.
      </p>
      <Choices
        label="Seeds for each arm"
        disabled={disabled}
        value={String(seeds)}
        options={range(MAX_SEEDS).map((index) => ({ value: String(index + 1), label: index + 1 }))}
        onValueChange={lab.setSeeds}
      />
    </>
  );
}

export function ArmsDialog(props: DialogProps): ReactElement {
  const experiment = useLab((state) => state.experiment);
  const cursor = useLab((state) => state.cursor);
  const markers = useMarkers();
  const locked = useLocked("arms");
  const unnamed = useScreen((state) => state.unnamed);
  const { arms } = experiment;
  const differing = armDifferences(experiment, cursor + 1, lab.settings);
  const history = arms.map(({ id, fork }) =>
    [
      fork
        ? `Forked from ${arms.find((arm) => arm.id === fork.parent)?.name} at step ${formatStep(fork.step)}.`
        : "From step 0.",
      ...markers
        .filter(({ armId }) => armId === id)
        .map(({ label, step }) => `${label} from step ${formatStep(step)}.`),
    ].join("\n"),
  );
  const heading = (text: string): ReactElement => (
    <tr>
      <th colSpan={arms.length + 1} scope="rowgroup" className="eyebrow">
        {text}
      </th>
    </tr>
  );
  return (
    <Dialog
      {...props}
      title="Compare arms"
      description="An arm is one line of the comparison. Arms share their seeds, and differ only in the settings below."
      size={arms.length > 2 ? "large" : "medium"}
      footer={<Seeds />}
    >
      <table className={`table ${styles.table}`}>
        <thead>
          <tr>
            <th scope="col">Arm</th>
            {arms.map(({ id, name, colour }, index) => (
              <th key={id} scope="col">
                <div>
                  <ArmMark index={colour} />
                  <DraftField
                    hideLabel
                    label={`Name of arm ${index + 1}`}
                    value={name}
                    onCommit={(text) => (text.trim() ? void lab.renameArm(id, text) : "An arm needs a name.")}
                  />
                  <IconButton
                    icon={Trash2}
                    label={`Remove ${name}`}
                    disabled={locked || arms.length === 1}
                    onClick={() => lab.removeArm(id)}
                  />
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Row title="History" cells={history} />
        </tbody>
        <tbody>
          {heading(differing.length > 0 ? "Settings that differ" : "No setting differs")}
          {differing.map(({ path, values }) => (
            <Row
              key={path}
              title={pageRegistry().settings[path].label}
              cells={values.map((value) => showValue(value))}
            />
          ))}
        </tbody>
        <tbody>
          {heading(
            `At step ${formatStep(cursor)}${experiment.seeds > 1 ? `, the mean of ${experiment.seeds} seeds` : ""}`,
          )}
          {chartsFor(unnamed ? undefined : experiment.preset)
            .flatMap((spec) => (spec.partner ? [spec, spec.partner] : spec))
            .map((spec) => (
              <Row
                key={spec.key}
                title={describeMetric(spec.key, pageRegistry()).label}
                cells={arms.map(({ id }) => (
                  <Measured armId={id} spec={spec} />
                ))}
              />
            ))}
        </tbody>
      </table>
    </Dialog>
  );
}
