import { drawFigure, metricTitle } from "../../../analysis/figure";
import { definitionOf, policyOf } from "../../../config/environment";
import type { Experiment } from "../../../formats/experiment";
import { algorithmOf } from "../../../config/algorithms";
import { registryOf } from "../../../config/registry";
import { showsCeiling } from "../charts/stories";
import { markersOf } from "../../state/markers";
import type { Series } from "../../state/types";

export { svgAddress } from "../../../analysis/figure";

export const FIGURE_METRICS: readonly string[] = ["probe/entropy", "probe/mi", "val/success"];

export interface Figure {
  readonly experiment: Experiment;
  /** Such as `lab.series`. */
  series(armId: number, key: string): Series;
  /** A panel for each, three to a row. */
  readonly keys?: readonly string[];
  /** By default, as far as any arm has come. */
  readonly lastStep?: number;
}

/** Changes of one arm and setting that follow each other closely, as those of a dragged slider do, count as one. */
function changeNotes(
  { experiment, series }: Figure,
  lastStep: number,
): { step: number; letter: string; note: string }[] {
  const markers = markersOf(experiment, series).filter(({ step }) => step <= lastStep);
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
  const task = `${definitionOf(config).title}, ${algorithmOf(config).title}`;
  if (seeds === 1) return [`${task}, seed ${seed}.`];
  return [
    `${task}, seeds ${seed}–${seed + seeds - 1}.`,
    "Lines are means; bands span the lowest and highest seed.",
  ];
}

/**
 * A figure for a paper or a report, as a standalone SVG document on white: a panel for each metric, with bands
 * over seeds, a mark at each change of setting, and a legend.
 */
export function figureSvg({ experiment, series, keys = FIGURE_METRICS, lastStep: given }: Figure): string {
  const { arms, title } = experiment;
  const lastStep = given ?? Math.max(0, ...arms.map(({ id }) => series(id, "reward/mean").steps.at(-1) ?? 0));
  const notes = changeNotes({ experiment, series }, lastStep);
  return drawFigure({
    title,
    arms: arms.map(({ name, colour }) => ({ name, style: colour })),
    panels: keys.map((key) => ({
      title: metricTitle(key, registryOf(experiment.config)),
      curves: arms.map(({ id, fork }) => ({ ...series(id, key), from: fork?.step })),
      ceiling: showsCeiling(key, policyOf(experiment.config).can)
        ? series(arms[0].id, `${key}_ceiling`).mean.findLast(Number.isFinite)
        : undefined,
      lastStep,
      marks: notes,
    })),
    notes: [...notes.map(({ note }) => note), ...provenance(experiment)],
  });
}
