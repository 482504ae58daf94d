import { useMemo, type MouseEvent, type ReactElement } from "react";
import { COMPARISON_FIGURES } from "../../analysis/sweep/comparisonFigures";
import { FIGURES, type SweepView } from "../../analysis/sweep/figures";
import { hasMap, MAP } from "../../analysis/sweep/map";
import type { Comparison } from "../../schema/sweeps/comparison";
import { runsOfArm, type Plan } from "../../schema/sweeps/runs";
import { useSize } from "../kit";
import { useTheme } from "../kit/theme/theme";
import { openInLab } from "./actions";
import styles from "./sweep.module.css";

const PANEL_REM = 18;

interface DrawnProps {
  svg: string;
  /** Of the dialog's width. Without it, the figure has its own size where that fits. */
  share?: number;
  plan: Plan;
  /** The place in the plan of the arm that a dot names. */
  armOf?(named: number): number;
}

export function Drawn({ svg, share, plan, armOf = (named) => named }: DrawnProps): ReactElement {
  // On the way down, since a redraw may replace the dot before the button comes up. `Runs` serves the keyboard.
  function openDot({ target, button }: MouseEvent): void {
    const { arm, seed } = (target as SVGElement).dataset;
    if (arm && button === 0) openInLab(plan, runsOfArm(plan, armOf(Number(arm)))[Number(seed)]);
  }
  return (
    <div
      className={share ? styles.figure : styles.map}
      style={{ width: share && `${100 * share}%` }}
      dangerouslySetInnerHTML={{ __html: svg }}
      onMouseDown={openDot}
    />
  );
}

export function SweepFigures({ plan, digests, metrics, arms }: SweepView): ReactElement {
  const theme = useTheme();
  const [ref, { width, rem }] = useSize();
  const room = Math.max(1, Math.floor(width / rem / PANEL_REM));
  const columns = Math.min(room, metrics.length);
  const drawn = useMemo(
    () => Object.values(FIGURES).map(({ draw }) => draw({ plan, digests, metrics, arms, columns, theme })),
    [plan, digests, metrics, arms, columns, theme],
  );
  const map = useMemo(() => {
    if (!hasMap(plan.sweep)) return undefined;
    const page = MAP.pages(plan).find((some) => some.includes(arms[0]))!;
    return MAP.draw({ plan, digests, metrics, arms: page, columns: room > 1 ? undefined : 1, theme });
  }, [plan, digests, metrics, arms, room, theme]);
  return (
    <div ref={ref} className={`stack ${styles.figures}`}>
      {map && <Drawn svg={map} plan={plan} />}
      {drawn.map((svg, place) => (
        <Drawn key={place} {...{ svg, plan }} share={columns / room} armOf={(named) => arms[named]} />
      ))}
    </div>
  );
}

export function ComparisonFigures({ plan, digests, metrics, arms }: SweepView<Comparison>): ReactElement {
  const theme = useTheme();
  const [ref, { width, rem }] = useSize();
  const room = Math.max(1, Math.min(3, Math.floor(width / rem / PANEL_REM)));
  const columns = Math.min(room, plan.sweep.tasks.length);
  const [differences, curves] = useMemo(() => {
    const view = { plan, digests, metrics, columns, theme };
    return [
      COMPARISON_FIGURES.differences.draw({ ...view, arms: [...plan.sweep.arms.keys()] }),
      COMPARISON_FIGURES.curves.draw({ ...view, arms }),
    ];
  }, [plan, digests, metrics, arms, columns, theme]);
  return (
    <div ref={ref} className={`stack ${styles.figures}`}>
      <Drawn svg={differences} share={columns / room} plan={plan} />
      <Drawn svg={curves} share={columns / room} plan={plan} />
    </div>
  );
}
