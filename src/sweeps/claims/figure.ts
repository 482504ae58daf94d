import { bandOf, drawFigure, metricTitle, type Look, type Panel as Drawn } from "../../analysis/figure";
import { csvLines } from "../results/csv";
import type { Claim, Panel } from "./claim";
import { linesOf, pointsOf, reuseOf, type ClaimResults } from "./runs";
import { valuesOf } from "./verdict";

/** The names in a figure's legend, or of its rows. */
export function namesOf(claim: Claim): string[] {
  const names = claim.figure.flatMap((panel) =>
    Object.keys("rows" in panel ? panel.rows : linesOf(claim, panel)),
  );
  return [...new Set(names)];
}

/** One panel of a claim's figure, with its numbers. */
export function drawn(claim: Claim, results: ClaimResults, panel: Panel): Drawn {
  const { title, cover } = panel;
  if ("rows" in panel) {
    const finals = namesOf(claim).map((name) => valuesOf(claim, results, panel.rows[name]));
    return { title: panel.title, cover, finals, seeds: results.seeds };
  }
  const [steps, lines] = [pointsOf(claim), linesOf(claim, panel)];
  const curves = namesOf(claim).map((name) =>
    bandOf((results.curves[lines[name]]?.[panel.metric] ?? []).map((values) => ({ steps, values }))),
  );
  return { title: title ?? metricTitle(panel.metric), cover, curves, lastStep: claim.setup.steps };
}

/** How to read the figure. */
export function captionOf(claim: Claim): string {
  if (claim.figure.every((panel) => "rows" in panel)) return "";
  const reused = Object.keys(claim.arms).some((arm) => reuseOf(claim, arm) > 1);
  const steps = reused ? " Each use of a rollout counts as a step." : "";
  const { every } = claim.setup;
  const points = every > 1 ? ` A point is the mean of what was measured in the ${every} steps up to it.` : "";
  return `Lines are means over seeds, and bands reach from the lowest seed to the highest.${points}${steps}`;
}

/** The small print of a claim's figure. `origin` says whose runs it shows. */
export function noteOf(claim: Claim, origin: string): string {
  return `After ${claim.paper}, ${claim.source}. ${captionOf(claim)} ${origin}`.replace(/ +/g, " ");
}

/** A claim's figure, as an SVG document. */
export function claimFigure(claim: Claim, results: ClaimResults, look: Look = {}): string {
  return drawFigure({
    title: claim.title,
    arms: namesOf(claim).map((name) => ({ name })),
    panels: claim.figure.map((panel) => drawn(claim, results, panel)),
    ...look,
  });
}

/** A row for each arm, seed and point, with a column for each metric. */
export function claimCsv(claim: Claim, { seeds, curves }: ClaimResults): string {
  const metrics = [...new Set(Object.values(curves).flatMap(Object.keys))];
  const rows = Object.keys(claim.arms).flatMap((arm) =>
    seeds.flatMap((seed, place) =>
      pointsOf(claim).map((round, point) => [
        arm,
        seed,
        round / reuseOf(claim, arm),
        ...metrics.map((metric) => curves[arm][metric]?.[place][point]),
      ]),
    ),
  );
  return csvLines([["arm", "seed", "step", ...metrics], ...rows]);
}
