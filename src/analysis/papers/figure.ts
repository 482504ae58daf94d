// A paper's figure, drawn from its reading: alone, beside ours, or under ours.
import type { Claim } from "../claims/claim";
import { captionOf, claimFigure } from "../claims/figure";
import type { Results } from "../claims/runs";
import { originText } from "../claims/words";
import { drawFigure, type FigureTheme } from "../figure";
import { drawBeside, type Side } from "../figure/beside";
import { overlaidPanels, paperPanels, type Drawing } from "./panels";
import { ourPlanes, overlaidPlanes, paperPlanes } from "./planes";
import { creditOf, type Reading } from "./reading";

export interface Look {
  readonly theme?: FigureTheme;
  /** The most panels to a row. */
  readonly columns?: number;
  /** Small print at the foot. */
  readonly notes?: readonly string[];
}

export const hasPlanes = (claim: Claim): boolean => claim.paperFigure?.planes !== undefined;

/** So many to a row that no panel is left alone under three. */
export function columnsFor(panels: number, most: number): number {
  return Math.max(1, Math.min(panels === 4 && most === 3 ? 2 : panels, most));
}

function draw(title: string, drawing: Drawing, { columns = 3, ...look }: Look): string {
  return drawFigure({ title, ...drawing, ...look, columns: columnsFor(drawing.panels.length, columns) });
}

export function paperFigure(claim: Claim, reading: Reading, look: Look = {}): string {
  const drawing = (hasPlanes(claim) ? paperPlanes : paperPanels)(claim, reading);
  return draw(`${reading.paper}, ${reading.figure}, as read from the figure`, drawing, look);
}

/** Our runs as the paper plots its own, where that is not over training. */
export function planesFigure(claim: Claim, results: Results, look: Look = {}): string {
  return draw(`${claim.title}, in the paper’s axes`, ourPlanes(claim, results), look);
}

export function overlayFigure(claim: Claim, results: Results, reading: Reading, look: Look = {}): string {
  const drawing = (hasPlanes(claim) ? overlaidPlanes : overlaidPanels)(claim, results, reading);
  return draw(`${claim.title}: ours over the paper’s`, drawing, look);
}

export function overlayCaption(claim: Claim): string {
  return claim.figure.every((panel) => "rows" in panel)
    ? "Rings are the paper’s values. Solid marks are our means, with a 95% interval and a dot for each seed."
    : "Wide, pale lines are the paper’s runs, and thin ones are our means over seeds.";
}

/** The files of a claim's results, as SVG documents that carry their own credits. `origin` says whose they are. */
export function figureFiles(
  claim: Claim,
  results: Results,
  reading: Reading | undefined,
  origin = originText(results),
): { figure: string; overlay?: string } {
  const ours: Side[] = [
    {
      heading: "Ours",
      svg: claimFigure(claim, results, {
        bare: true,
        columns: columnsFor(claim.figure.length, reading ? 2 : 3),
      }),
      note: `After ${claim.paper}, ${claim.source}. ${captionOf(claim)} ${origin}`,
    },
  ];
  if (!reading) return { figure: drawBeside(claim.title, ours) };
  const credit = creditOf(reading);
  const sides = [
    {
      heading: "The paper’s, read from the figure",
      svg: paperFigure(claim, reading, { columns: 2 }),
      note: credit,
    },
    ...(hasPlanes(claim)
      ? [{ heading: "Ours, in its axes", svg: planesFigure(claim, results), note: "" }]
      : []),
    ...ours,
  ];
  return {
    figure: drawBeside(claim.title, sides),
    overlay: overlayFigure(claim, results, reading, {
      notes: [`${overlayCaption(claim)} ${origin}`, credit],
    }),
  };
}
