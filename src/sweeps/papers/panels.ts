// A claim's panels, each with the paper's numbers and ours, and both as shares of their start.
import { mean } from "simple-statistics";
import { describeMetric } from "../../messages/metrics";
import type { Claim, CurvePanel, PaperSeries, RowPanel } from "../claims/claim";
import { drawn, namesOf } from "../claims/figure";
import { linesOf, type ClaimResults } from "../claims/runs";
import { curvesOf } from "../claims/statistics";
import { bandOf, type Band, type Figure, type Panel } from "../../analysis/figure";
import { pointsIn, valueIn, type PublishedFigure } from "./published";

/** What a figure draws. */
export type Drawing = Pick<Figure, "arms" | "panels">;

export const AS_MEASURED = "As measured, since a start is not above 0";
const NO_CURVE = bandOf([]);

/** Our names, and then those of the paper's runs that we did not make. A name's place decides its colour. */
function allNames(claim: Claim): string[] {
  const others = Object.keys(claim.paperFigure!.curves).filter((name) => !(name in claim.arms));
  return [...namesOf(claim), ...others];
}

/** The paper's series for each name. */
function seriesOf(claim: Claim, panel: CurvePanel | RowPanel): (PaperSeries | undefined)[] {
  const { curves, rows } = claim.paperFigure!;
  return allNames(claim).map((name) => {
    if ("metric" in panel) return curves[linesOf(claim, panel)[name] ?? name]?.[panel.metric];
    const [{ arm, metric }] = curvesOf(panel.rows[name]);
    return rows?.[name] ?? curves[arm]?.[metric];
  });
}

const sharedPanels = (claim: Claim): Claim["figure"] =>
  claim.figure.filter((panel) => seriesOf(claim, panel).some(Boolean));

/** Without a unit, since the paper's need not be ours. */
const titleOf = (panel: CurvePanel | RowPanel): string =>
  "metric" in panel ? (panel.title ?? describeMetric(panel.metric).label) : panel.title;

/** The titles of our panels that the paper's figure lacks. */
export function panelsNotInPaper(claim: Claim): string[] {
  return claim.figure.filter((panel) => !sharedPanels(claim).includes(panel)).map(titleOf);
}

function bandsIn(reading: PublishedFigure, all: readonly (PaperSeries | undefined)[]): Band[] {
  return all.map((series) => {
    const points = series ? pointsIn(reading, series) : [];
    return bandOf([{ steps: points.map(([x]) => Number(x)), values: points.map(([, y]) => y) }]);
  });
}

const valuesIn = (
  reading: PublishedFigure,
  all: readonly (PaperSeries | undefined)[],
): (number | undefined)[] => all.map((series) => series && valueIn(reading, series));

/** The paper's side: our panels and colours, under its own names for its runs. */
export function paperPanels(claim: Claim, reading: PublishedFigure): Drawing {
  const shared = sharedPanels(claim);
  const series = shared.map((panel) => seriesOf(claim, panel));
  const arms = allNames(claim)
    .map((name, style) => ({ name, style, theirs: series.find((each) => each[style])?.[style]?.[1] }))
    .filter(({ theirs }) => theirs !== undefined);
  const ownNames =
    shared.every((panel) => "metric" in panel) &&
    arms.length > 1 &&
    new Set(arms.map(({ theirs }) => theirs)).size === arms.length;
  const panels = shared.map((panel, place): Panel => {
    const listed = arms.map(({ style }) => series[place][style]);
    const heading = { title: titleOf(panel), subtitle: reading.subtitles?.[listed.find(Boolean)![0]] };
    return "metric" in panel
      ? { ...heading, curves: bandsIn(reading, listed) }
      : {
          ...heading,
          finals: arms.map(() => []),
          under: valuesIn(reading, listed),
          axis: "Read from the figure",
        };
  });
  return {
    arms: arms.map(({ name, style, theirs }) => ({ name: ownNames ? theirs! : name, style })),
    panels,
  };
}

/**
 * Each curve's start: its first point. Where that is hidden in the figure, it is the mean of the panel's earliest
 * points, since the runs of a panel begin from one model.
 */
export function startsOf(curves: readonly Band[]): number[] {
  const earliest = Math.min(...curves.flatMap(({ steps }) => steps.slice(0, 1)));
  const first = curves.filter(({ steps }) => steps[0] === earliest).map((curve) => curve.mean[0]);
  return curves.map(({ steps, mean: values }) =>
    steps[0] === earliest ? values[0] : first.length > 0 ? mean(first) : NaN,
  );
}

function lineOver({ steps, mean: values }: Band, start: number): Band {
  const shares = values.map((value) => value / start);
  return { steps, mean: shares, low: shares, high: shares };
}

function curvesOverlaid(title: string, ours: readonly Band[], theirs: readonly Band[]): Panel {
  const starts = [ours, theirs].map(startsOf);
  const asShares = !starts.flat().some((start) => start <= 0);
  const [curves, under] = [ours, theirs].map((side, which) =>
    side.map((curve, arm) => lineOver(curve, asShares ? starts[which][arm] : 1)),
  );
  const firstStep = Math.min(...theirs.flatMap(({ steps }) => steps.slice(0, 1)));
  const late = firstStep > 1 ? ` (the paper’s: step ${firstStep})` : "";
  return { title, subtitle: asShares ? `As a share of its start${late}` : AS_MEASURED, curves, under };
}

function rowsOverlaid(
  title: string,
  ours: readonly (readonly (number | null)[])[],
  theirs: readonly (number | undefined)[],
): Panel {
  const first = ours[0].filter((value): value is number => Number.isFinite(value));
  const asShares = first.length > 0 && mean(first) > 0 && theirs.every((value) => value! > 0);
  const [ourStart, theirStart] = asShares ? [mean(first), theirs[0]!] : [1, 1];
  return {
    title,
    subtitle: asShares ? "As a share of the first row" : "As measured",
    finals: ours.map((row) => row.map((value) => value && value / ourStart)),
    under: theirs.map((value) => value && value / theirStart),
  };
}

/** The panels that both sides have, with the paper's under ours. */
export function overlaidPanels(claim: Claim, results: ClaimResults, reading: PublishedFigure): Drawing {
  const names = allNames(claim);
  const panels = sharedPanels(claim).map((panel) => {
    const [ours, series] = [drawn(claim, results, panel), seriesOf(claim, panel)];
    if ("finals" in ours) return rowsOverlaid(titleOf(panel), ours.finals, valuesIn(reading, series));
    const curves = names.map((_, arm) => ("curves" in ours && ours.curves[arm]) || NO_CURVE);
    return curvesOverlaid(titleOf(panel), curves, bandsIn(reading, series));
  });
  const ours = namesOf(claim).length;
  return { arms: names.map((name, arm) => ({ name: arm < ours ? name : `${name} (paper only)` })), panels };
}
