// A paper's figure, drawn from its reading: alone, beside ours, or under ours.
import type { Claim } from "../claims/claim";
import { claimCsv, claimFigure, noteOf } from "../claims/figure";
import type { ClaimResults } from "../claims/runs";
import { drawFigure, type Figure, type Look } from "../../analysis/figure";
import { drawBeside } from "../../analysis/figure/beside";
import type { OutputFile } from "../results/outputs";
import { originOf, type Variant } from "./changes";
import { overlaidPanels, panelsNotInPaper, paperPanels } from "./panels";
import { ourPlanes, overlaidPlanes, paperPlanes } from "./planes";
import { creditOf, type PublishedFigure } from "./published";

/** A figure that stands beside ours. */
export interface Side {
  readonly heading: string;
  readonly note: string;
  draw(look: Look): string;
}

const hasPlanes = (claim: Claim): boolean => claim.paperFigure?.planes !== undefined;

/** The paper's figure and, where that is not over training, our runs as the paper plots its own. */
export function sidesOf(claim: Claim, results: ClaimResults, reading: PublishedFigure): Side[] {
  const side = (heading: string, note: string, figure: Figure): Side => ({
    heading,
    note,
    draw: (look) => drawFigure({ ...figure, ...look }),
  });
  const lacking = hasPlanes(claim) ? "" : panelsNotInPaper(claim).join(", ");
  const theirs = side(
    "The paper’s, read from the figure",
    `${lacking && `It has no panel for: ${lacking}. `}${creditOf(reading)}`,
    {
      title: `${reading.paper}, ${reading.figure}, as read from the figure`,
      ...(hasPlanes(claim) ? paperPlanes : paperPanels)(claim, reading),
    },
  );
  if (!hasPlanes(claim)) return [theirs];
  const title = `${claim.title}, in the paper’s axes`;
  return [theirs, side("Ours, in its axes", "", { title, ...ourPlanes(claim, results) })];
}

export function overlayFigure(
  claim: Claim,
  results: ClaimResults,
  reading: PublishedFigure,
  look: Look,
): string {
  const drawing = (hasPlanes(claim) ? overlaidPlanes : overlaidPanels)(claim, results, reading);
  return drawFigure({ title: `${claim.title}: ours over the paper’s`, ...drawing, ...look });
}

export function overlayCaption(claim: Claim): string {
  return claim.figure.every((panel) => "rows" in panel)
    ? "Rings are the paper’s values. Solid marks are our means, with a 95% interval and a dot for each seed."
    : "Wide, pale lines are the paper’s runs, and thin ones are our means over seeds.";
}

/** The files of a claim's results, whose names begin with `base`. Each figure carries its own credits. */
export function claimFiles(
  base: string,
  variant: Variant,
  results: ClaimResults,
  reading: PublishedFigure | undefined,
): OutputFile[] {
  const { claim } = variant;
  const origin = originOf(variant, results);
  function beside(): string {
    const ours: Side = {
      heading: "Ours",
      note: noteOf(claim, origin),
      draw: (look) => claimFigure(claim, results, look),
    };
    const sides = [...(reading ? sidesOf(claim, results, reading) : []), ours].map(
      ({ heading, note, draw }) => ({
        heading,
        svg: draw({ columns: reading ? 2 : 3, notes: [note] }),
      }),
    );
    return drawBeside(claim.title, sides);
  }
  const overlay = reading && {
    name: `${base}-overlay.svg`,
    about: "Ours over the paper’s",
    make: () =>
      overlayFigure(claim, results, reading, {
        notes: [`${overlayCaption(claim)} ${origin}`, creditOf(reading)],
      }),
  };
  return [
    { name: `${base}.csv`, about: "Our points, for each arm and seed", make: () => claimCsv(claim, results) },
    { name: `${base}.svg`, about: "The figure", make: beside },
    ...(overlay ? [overlay] : []),
  ];
}
