import { useEffect, useMemo, useState, type ReactElement, type ReactNode } from "react";
import type { PresetName } from "../../../config/presets";
import { describeMetric } from "../../../messages/metrics";
import { ArmName, Callout, Dialog, useSize, type DialogProps } from "../../kit";
import { Terms } from "../../kit/Term";
import { rangeOf, type Line } from "../../lab/charts/lines";
import { Plot, type Stroke } from "../../lab/charts/Plot";
import { lab, pageRegistry } from "../../state";
import { readRecording } from "../../state/recordings";
import type { BlindCurves, ChoicePage } from "./lesson";
import styles from "./lessons.module.css";

/** The first two colours stand for the control and the filter in every lesson, and would give the answer away. */
const FIRST_COLOUR = 2;

function Curves({ lines }: { lines: readonly Line[] }): ReactElement {
  const [ref, size] = useSize();
  const [strokes, range] = useMemo(
    () => [lines.map((_, index): Stroke => ({ colour: FIRST_COLOUR + index, role: "main" })), rangeOf(lines)],
    [lines],
  );
  const horizon = Math.max(1, ...lines.flatMap(([steps]) => steps));
  return (
    <div ref={ref} className={styles.curves}>
      {size.width > 0 && lines.length > 0 && <Plot {...{ strokes, lines, horizon, range, size }} timeAxis />}
    </div>
  );
}

const inWords = ([steps, values]: Line): string =>
  steps.map((step, index) => `${values[index]?.toFixed(2)} at step ${step}`).join(", ");

interface CurvesDialogProps extends DialogProps {
  page: ChoicePage;
  curves: BlindCurves;
  preset: PresetName;
  /** The options. */
  children: ReactNode;
}

/** A question, over curves of a recording that carry no names but those of its options. */
export function CurvesDialog({ page, curves, preset, children, ...props }: CurvesDialogProps): ReactElement {
  const [lines, setLines] = useState<readonly Line[]>([]);
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    readRecording(lab.coordinator.platform, preset).then(
      ({ recordings }) => {
        const columns = Object.values(curves.arms).map((id) =>
          recordings.get(id)!.history.columns.get(curves.key)!,
        );
        setLines(columns.map(({ steps, mean }) => [steps, mean]));
      },
      (error: Error) => setProblem(error.message),
    );
  }, [curves, preset]);
  const names = Object.keys(curves.arms).map((option) => page.options[option]);
  const { label, unit } = describeMetric(curves.key, pageRegistry());
  return (
    <Dialog {...props} title={curves.title} size="large" footer={children}>
      <div className="stack">
        <p>
          <Terms text={page.text} />
        </p>
        {problem && <Callout mood="bad">The recording could not be loaded. {problem}</Callout>}
        <figure aria-label={label}>
          <figcaption className="row">
            {lines.map((line, index) => (
              <ArmName key={index} index={FIRST_COLOUR + index}>
                {names[index]}
                <span className="visually-hidden">: {inWords(line)}</span>
              </ArmName>
            ))}
            <span className="muted">
              {label} ({unit}) by training step
            </span>
          </figcaption>
          <Curves lines={lines} />
        </figure>
      </div>
    </Dialog>
  );
}
