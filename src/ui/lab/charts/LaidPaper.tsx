// RAGEN-2's Fig. 5 under the live charts.
import { BookImage, X } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../../kit";
import { lab } from "../../state";
import { armColour } from "../../kit/theme/arms";
import { useChartView, type LaidFigure } from "./chartView";
import type { Line } from "./lines";
import styles from "./charts.module.css";

/** In the colours of the lab's first two arms. */
const RUNS = ["No filter", "Top-p 0.9"];
const ENTROPY = "probe/entropy";
const PANELS = {
  "val/success": "Success",
  "train/success_in_reach": "Success",
  "probe/retrieval": "Retrieval accuracy",
  [ENTROPY]: "Reasoning entropy",
};

async function lay(): Promise<void> {
  const [{ default: reading }, { creditOf, pointsIn }] = await Promise.all([
    import("../../../../claims/readings/ragen2-training-dynamics.json"),
    import("../../../sweeps/papers/published"),
  ]);
  const lineOf = (panel: string, run: string): Line => {
    const points = pointsIn(reading, [panel, run]);
    return [points.map(([step]) => Number(step)), points.map(([, value]) => value)];
  };
  const lines = Object.entries(PANELS).map(
    ([key, panel]) => [key, RUNS.map((run) => lineOf(panel, run))] as const,
  );
  const lastStep = Math.max(...lines.flatMap(([, each]) => each.flatMap(([steps]) => steps)));
  useChartView.setState({ paper: { credit: creditOf(reading), lastStep, lines: Object.fromEntries(lines) } });
}

const remove = (): void => useChartView.setState({ paper: undefined });

/** The figure's lines for one chart. Its entropy is in another unit, so that is scaled to begin at `start`. */
export function paperLines(figure: LaidFigure | undefined, key: string, start?: number): readonly Line[] {
  const lines = figure?.lines[key] ?? [];
  if (key !== ENTROPY || lines.length === 0) return lines;
  if (!start) return [];
  const [[, [first]]] = lines.toSorted(([a], [b]) => a[0] - b[0]);
  return lines.map(([steps, values]) => [steps, values.map((value) => (value! * start) / first!)]);
}

export function PaperButton(): ReactElement {
  const laid = useChartView((state) => !!state.paper);
  const failed = (): void =>
    lab.say("The paper’s figure could not be loaded. Check the connection, and reload.", "error");
  return (
    <IconButton
      icon={BookImage}
      size="small"
      label="Lay the paper’s Fig. 5 under the run"
      aria-pressed={laid}
      onClick={() => (laid ? remove() : void lay().catch(failed))}
    />
  );
}

/** Names the figure that lies under the charts, and takes it off. */
export function LaidPaper(): ReactElement | null {
  const figure = useChartView((state) => state.paper);
  if (!figure) return null;
  return (
    <div className={styles.laidLog}>
      <p className={styles.laidLogText} title={figure.credit}>
        <strong>
          RAGEN-2’s Fig. 5:
          {RUNS.map((run, colour) => (
            <span key={run} className={styles.laidRun}>
              <span style={{ background: armColour(colour) }} /> {run}
            </span>
          ))}
        </strong>
        <span className="muted">Read from the figure. Its entropy is scaled to our start.</span>
      </p>
      <IconButton icon={X} size="small" label="Remove the paper’s figure from the charts" onClick={remove} />
    </div>
  );
}
