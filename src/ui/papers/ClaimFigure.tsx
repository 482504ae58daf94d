import { useMemo, useState, type CSSProperties, type MouseEvent, type ReactElement } from "react";
import type { Claim } from "../../analysis/claims/claim";
import { claimFigure, namesOf } from "../../analysis/claims/figure";
import type { Results } from "../../analysis/claims/runs";
import { curvesOf } from "../../analysis/claims/statistics";
import { brief } from "../../analysis/claims/words";
import { trainsLanguageModel } from "../../analysis/papers/changes";
import { columnsFor } from "../../analysis/papers/figure";
import { useSize, type Size } from "../kit";
import { lab } from "../state";
import { useTheme } from "../kit/theme/theme";
import { openPoint, plottedPoints, spanOf, type PlottedPoint, type Point } from "./points";
import styles from "./gallery.module.css";

/** Any narrower, and a panel's ticks would be too small to read. */
const PANEL_REM = 16;
/** The most that a drawing is enlarged, in rem for each of its pixels. */
const MOST_REM_A_PIXEL = 0.075;
/** How near the pointer must come to a point, in pixels. */
const REACH = 24;

/** The point under the pointer, and where it lies in the figure, in pixels. */
type Pointed = PlottedPoint & { readonly left: number; readonly top: number };

export const mostColumns = ({ width, rem }: Size): number => Math.max(1, Math.floor(width / rem / PANEL_REM));

/** Keeps a figure of few panels from growing to fill its place. */
export function figureWidth(svg: string): CSSProperties {
  return { maxWidth: `${MOST_REM_A_PIXEL * Number(/ width="([\d.]+)"/.exec(svg)![1])}rem` };
}

/** Our figure. A point opens on a click; `OpenRun` serves the keyboard. */
export function ClaimFigure({ claim, results }: { claim: Claim; results: Results }): ReactElement {
  const theme = useTheme();
  const [ref, size] = useSize();
  const columns = columnsFor(claim.figure.length, mostColumns(size));
  const opens = useMemo(() => !trainsLanguageModel(claim), [claim]);
  const markup = useMemo(
    () => ({ __html: claimFigure(claim, results, { theme, columns, bare: true }) }),
    [claim, results, theme, columns],
  );
  const plotted = useMemo(
    () => claim.figure.map((panel) => plottedPoints(claim, results, panel)),
    [claim, results],
  );
  const [pointed, setPointed] = useState<Pointed>();

  const panelsIn = (figure: Element): Element[] => [...figure.querySelectorAll("svg > g")];

  function nearest({ currentTarget, clientX, clientY }: MouseEvent): Pointed | undefined {
    const origin = currentTarget.getBoundingClientRect();
    let [best, reach]: [Pointed | undefined, number] = [undefined, REACH];
    for (const [place, panel] of panelsIn(currentTarget).entries()) {
      // A panel's first path is its two axes.
      const plot = panel.querySelector("path")!.getBoundingClientRect();
      for (const point of plotted[place]) {
        const [x, y] = [plot.left + point.x * plot.width, plot.bottom - point.y * plot.height];
        const distance = Math.hypot(x - clientX, y - clientY);
        if (distance < reach)
          [best, reach] = [{ ...point, left: x - origin.left, top: y - origin.top }, distance];
      }
    }
    return best;
  }

  /** A seed's dot stands for a whole run or, where its statistic pools several, for the first. */
  function dot({ currentTarget, target }: MouseEvent): Point | undefined {
    const { arm: row, seed } = (target as SVGElement).dataset;
    const panel = claim.figure[panelsIn(currentTarget).findIndex((each) => each.contains(target as Node))];
    if (!row || !("rows" in panel)) return undefined;
    const [{ arm }] = curvesOf(panel.rows[namesOf(claim)[Number(row)]]);
    return { arm, seed: results.seeds[Number(seed)], step: claim.setup.steps };
  }

  // On the way down, since a live redraw may replace what was pressed before the button comes up.
  function open(event: MouseEvent): void {
    // The second press of a double click on a card would land here.
    if (event.button !== 0 || event.detail > 1) return;
    const [whole, point] = [dot(event), nearest(event)];
    if (whole) {
      openPoint(claim, whole);
      lab.say("That dot sums up more than one step, so no single readout need match it.");
    } else if (point) {
      openPoint(claim, point);
      const span = spanOf(claim, point);
      if (span.startsWith("Mean")) lab.say(`${span}: ${brief(point.value)}. The readouts show one step.`);
    }
  }

  return (
    <div ref={ref}>
      <div
        className={styles.claimFigure}
        data-near={opens && pointed !== undefined}
        style={figureWidth(markup.__html)}
        onMouseMove={(event) => setPointed(nearest(event))}
        onMouseLeave={() => setPointed(undefined)}
        onMouseDown={opens ? open : undefined}
      >
        <div dangerouslySetInnerHTML={markup} />
        {pointed && (
          <span
            className={styles.claimPoint}
            data-side={pointed.x > 0.5 ? "left" : "right"}
            style={{ left: pointed.left, top: pointed.top }}
          >
            <span className="hint numeric">
              {pointed.arm}, seed {pointed.seed}
              <br />
              {spanOf(claim, pointed)}: {brief(pointed.value)}
            </span>
          </span>
        )}
      </div>
    </div>
  );
}
