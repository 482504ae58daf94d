import { ALGORITHMS } from "../../schema/algorithms";
import { definitionOf } from "../../schema/environment";
import type { Experiment } from "../../schema/experiment";
import { markersOf } from "../lab/arms";
import type { Series } from "../lab/types";
import { armMark, armStroke, INK, MUTED, PANEL, panelSvg } from "./panel";
import { element, fitted, text, textWidth } from "./svg";

export const FIGURE_METRICS: readonly string[] = ["probe/entropy", "probe/mi", "val/success"];

const MARGIN = 12;
const LINE = 16;
const SIZE = 11;

export interface Figure {
  readonly experiment: Experiment;
  /** Such as `lab.series`. */
  series(armId: number, key: string): Series;
  /** A panel for each, three to a row. */
  readonly keys?: readonly string[];
  /** By default, as far as any arm has come. */
  readonly lastStep?: number;
}

interface Item {
  readonly width: number;
  draw(x: number, y: number): string;
}

/** Changes of one arm and setting that follow each other closely, as those of a dragged slider do, count as one. */
function changeNotes(
  experiment: Experiment,
  lastStep: number,
): { step: number; letter: string; note: string }[] {
  const markers = markersOf(experiment).filter(({ step }) => step <= lastStep);
  const settled = markers.filter((marker, index) => {
    const next = markers[index + 1];
    const continued = next?.armId === marker.armId && next.paths.join() === marker.paths.join();
    return !(continued && next.step - marker.step <= lastStep / 50);
  });
  const steps = [...new Set(settled.map(({ step }) => step))].sort((a, b) => a - b);
  return steps.map((step, index) => {
    const letter = index < 26 ? String.fromCharCode(97 + index) : String(index + 1);
    const parts = settled
      .filter((marker) => marker.step === step)
      .map(({ armId, label }) => `${label} in “${experiment.arms.find(({ id }) => id === armId)?.name}”`);
    return { step, letter, note: `(${letter}) from step ${step}: ${parts.join("; ")}` };
  });
}

function provenance({ config, seed, seeds }: Experiment): string[] {
  const task = `${definitionOf(config).title}, ${ALGORITHMS[config.algorithm].title}`;
  if (seeds === 1) return [`${task}, seed ${seed}.`];
  return [
    `${task}, seeds ${seed}–${seed + seeds - 1}.`,
    "Lines are means; bands span the lowest and highest seed.",
  ];
}

/** Lays items out like words, from `top`. Gives them drawn, and where the next line would be. */
function flow(items: readonly Item[], top: number, width: number): { drawn: string[]; next: number } {
  let [x, y] = [0, top];
  const drawn = items.map((item) => {
    if (x > 0 && x + item.width > width) [x, y] = [0, y + LINE];
    x += item.width + 14;
    return item.draw(MARGIN + x - item.width - 14, y);
  });
  return { drawn, next: items.length > 0 ? y + LINE : top };
}

/**
 * A figure for a paper or a report, as a standalone SVG document on white: a panel for each metric, with bands
 * over seeds, a mark at each change of setting, and a legend. Arms differ in dash and mark as well as in colour.
 */
export function figureSvg({ experiment, series, keys = FIGURE_METRICS, lastStep: given }: Figure): string {
  const { arms, title } = experiment;
  const lastStep = given ?? Math.max(0, ...arms.map(({ id }) => series(id, "reward/mean").steps.at(-1) ?? 0));
  const notes = changeNotes(experiment, lastStep);
  const columns = Math.max(1, keys.length === 4 ? 2 : Math.min(3, keys.length));
  const width = columns * PANEL.width;
  const room = width - MARGIN;

  const panels = keys.map((key, index) => {
    const curves = arms.map((arm) => ({ arm, series: series(arm.id, key) }));
    const ceiling = series(arms[0].id, `${key}_ceiling`).mean.findLast(Number.isFinite);
    const transform = `translate(${(index % columns) * PANEL.width} ${MARGIN + Math.floor(index / columns) * PANEL.height})`;
    return element("g", { transform }, panelSvg({ key, curves, ceiling, lastStep, marks: notes }));
  });
  const legend = arms.map((arm): Item => {
    const name = fitted(arm.name, SIZE, room - 42);
    return {
      width: 42 + textWidth(name, SIZE),
      draw: (x, y) =>
        element("path", { d: `M${x} ${y - 4}h30`, ...armStroke(arm) }) +
        armMark(arm, x + 32, y - 4) +
        text(name, { x: x + 42, y }),
    };
  });
  const note = (content: string): Item => {
    const shown = fitted(content, 10, room);
    return {
      width: textWidth(shown, 10),
      draw: (x, y) => text(shown, { x, y, "font-size": 10, fill: MUTED }),
    };
  };
  const names = flow(legend, MARGIN + Math.ceil(keys.length / columns) * PANEL.height + 12, room);
  const remarks = flow(
    [...notes.map((change) => change.note), ...provenance(experiment)].map(note),
    names.next + 2,
    room,
  );

  const size = { width: width + MARGIN, height: remarks.next - 4 };
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      role: "img",
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": SIZE,
      fill: INK,
    },
    text(title, {}, "title"),
    element("rect", { ...size, fill: "#fff" }),
    ...panels,
    ...names.drawn,
    ...remarks.drawn,
  );
}

/** For an `img`, where the figure can run nothing and takes no styles from the page. */
export function svgAddress(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
