import { PAPERS, type Paper, type PaperSeries } from "../claims/claim";

/** The points of one of a figure's curves, in the order of x. */
export type Points = readonly (readonly [x: number | string, y: number])[];

/** A published figure as numbers, with its credit. */
export interface PublishedFigure {
  readonly paper: string;
  readonly figure: string;
  /** The repository, commit and file of the picture. */
  readonly source: string;
  readonly readFrom: string;
  /** How far a value may be off. */
  readonly error: string;
  readonly caveat?: string;
  /** What a panel plots, where its name does not say. */
  readonly subtitles?: Readonly<Record<string, string>>;
  /** By panel and series. */
  readonly panels: Readonly<Record<string, Readonly<Record<string, Series>>>>;
}

/** `x` is the training step, another metric, or the name of a bar. */
export interface Series {
  readonly x: readonly (number | string)[];
  readonly y: readonly number[];
}

export function pointsIn(reading: PublishedFigure, [panel, series]: PaperSeries): Points {
  const found = reading.panels[panel]?.[series];
  if (!found) throw new Error(`${reading.paper}, ${reading.figure} has no series ${series} in ${panel}.`);
  return found.x.map((x, place) => [x, found.y[place]]);
}

/** The one point that a series' `x` names. */
export function valueIn(reading: PublishedFigure, series: PaperSeries): number | undefined {
  return pointsIn(reading, series).find(([x]) => String(x) === series[2])?.[1];
}

export function creditOf({ paper, figure, source, readFrom, error, caveat = "" }: PublishedFigure): string {
  const { reference } = PAPERS[paper as Paper];
  return `${paper} (${reference}), ${figure}. Read from the figure, by ${readFrom}, to within ${error}; these are not the authors’ logs. ${caveat} Picture: ${source}.`.replace(
    / +/g,
    " ",
  );
}
