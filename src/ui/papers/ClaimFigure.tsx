import { useCallback, useMemo, useState, type MouseEvent, type ReactElement } from "react";
import type { Claim } from "../../sweeps/claims/claim";
import { claimFigure, namesOf } from "../../sweeps/claims/figure";
import { planClaim, type ClaimResults } from "../../sweeps/claims/runs";
import { curvesOf } from "../../sweeps/claims/statistics";
import { brief } from "../../sweeps/claims/words";
import type { Look } from "../../analysis/figure";
import { trainsLanguageModel } from "../../sweeps/plan/runs";
import { Figure, type Dot } from "../experiments/Figure";
import { lab } from "../state";
import styles from "./gallery.module.css";
import { openPoint, plottedPoints, spanOf, type PlottedPoint } from "./points";

/** How near the pointer must come to a point, in pixels. */
const REACH = 24;

/** The point under the pointer, and where it lies in the figure, in pixels. */
type Pointed = PlottedPoint & { readonly left: number; readonly top: number };

const panelsIn = (figure: Element): Element[] => [...figure.querySelectorAll("svg > g")];

/** Our figure. A point opens on a click. */
export function ClaimFigure({ claim, results }: { claim: Claim; results: ClaimResults }): ReactElement {
  const opens = useMemo(() => !trainsLanguageModel(planClaim(claim)), [claim]);
  const draw = useCallback((look: Look) => claimFigure(claim, results, look), [claim, results]);
  const plotted = useMemo(
    () => claim.figure.map((panel) => plottedPoints(claim, results, panel)),
    [claim, results],
  );
  const [pointed, setPointed] = useState<Pointed>();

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

  function open(dot: Dot | undefined, event: MouseEvent): void {
    const pressed = panelsIn(event.currentTarget).findIndex((each) => each.contains(event.target as Node));
    const [panel, point] = [claim.figure[pressed], nearest(event)];
    if (dot && "rows" in panel) {
      // A seed's dot stands for a whole run or, where its statistic pools several, for the first.
      const [{ arm }] = curvesOf(panel.rows[namesOf(claim)[dot.arm]]);
      if (openPoint(claim, { arm, seed: results.seeds[dot.seed], step: claim.setup.steps }))
        lab.say("That dot sums up more than one step, so no single readout need match it.");
    } else if (point && openPoint(claim, point)) {
      const span = spanOf(claim, point);
      if (span.startsWith("Mean")) lab.say(`${span}: ${brief(point.value)}. The readouts show one step.`);
    }
  }

  return (
    <Figure
      draw={draw}
      data-near={opens && pointed !== undefined}
      onMouseMove={(event) => setPointed(nearest(event))}
      onMouseLeave={() => setPointed(undefined)}
      onPress={opens ? open : undefined}
    >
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
    </Figure>
  );
}
