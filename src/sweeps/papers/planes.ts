// Figures that plot one metric against another, and our runs drawn in the same way.
import { mean } from "simple-statistics";
import { describeMetric } from "../../messages/metrics";
import type { Claim, PaperPlane } from "../claims/claim";
import type { ClaimResults } from "../claims/runs";
import type { Panel, Trail } from "../../analysis/figure";
import type { Drawing } from "./panels";
import type { PublishedFigure } from "./published";

const planesOf = (claim: Claim): readonly PaperPlane[] => claim.paperFigure?.planes ?? [];

function heading({ x, y, toPeak }: PaperPlane): { title: string; subtitle?: string; across: string } {
  return {
    title: describeMetric(y).label,
    subtitle: toPeak ? "Each run, from its start to its peak (the mark)" : undefined,
    across: describeMetric(x).label,
  };
}

function theirTrails(reading: PublishedFigure, { panel }: PaperPlane): Trail[] {
  return Object.values(reading.panels[panel]).map(({ x, y }) => x.map((at, i) => [Number(at), y[i]]));
}

const theirNames = (claim: Claim, reading: PublishedFigure): string[] =>
  Object.keys(reading.panels[planesOf(claim)[0].panel]);

/** An arm's mean over seeds: at every point, or at the start and at each seed's own peak. */
function ourTrail({ curves }: ClaimResults, arm: string, { x, y, toPeak }: PaperPlane): Trail {
  const bySeed = curves[arm][y].map((heights, seed): Trail => {
    const points = heights.flatMap((height, point): Trail => {
      const along = curves[arm][x][seed][point];
      return height === null || along === null ? [] : [[along, height]];
    });
    if (!toPeak || points.length === 0) return points;
    return [points[0], points.reduce((best, point) => (point[1] > best[1] ? point : best))];
  });
  return Array.from({ length: Math.max(...bySeed.map(({ length }) => length)) }, (_, place) => {
    const points = bySeed.flatMap((trail) => trail.slice(place, place + 1));
    return [mean(points.map(([along]) => along)), mean(points.map(([, height]) => height))];
  });
}

const ourTrails = (claim: Claim, results: ClaimResults, plane: PaperPlane): Trail[] =>
  Object.keys(claim.arms).map((arm) => ourTrail(results, arm, plane));

export function paperPlanes(claim: Claim, reading: PublishedFigure): Drawing {
  return {
    arms: theirNames(claim, reading).map((name) => ({ name })),
    panels: planesOf(claim).map((plane) => ({ ...heading(plane), trails: theirTrails(reading, plane) })),
  };
}

export function ourPlanes(claim: Claim, results: ClaimResults): Drawing {
  return {
    arms: Object.keys(claim.arms).map((name) => ({ name })),
    panels: planesOf(claim).map((plane) => ({ ...heading(plane), trails: ourTrails(claim, results, plane) })),
  };
}

/** A trail whose start is hidden in the figure has no shares. */
const asShares = (trail: Trail): Trail =>
  trail.length < 2 ? [] : trail.map(([x, y]) => [x / trail[0][0], y / trail[0][1]]);

export function overlaidPlanes(claim: Claim, results: ClaimResults, reading: PublishedFigure): Drawing {
  const [ours, theirs] = [Object.keys(claim.arms), theirNames(claim, reading)];
  const panels = planesOf(claim).map((plane): Panel => {
    const scaled = (trails: Trail[]): Trail[] => (plane.toPeak ? trails.map(asShares) : trails);
    return {
      ...heading(plane),
      subtitle: plane.toPeak ? "At each run’s peak, both as shares of their start" : "As measured",
      trails: scaled(ourTrails(claim, results, plane)),
      under: scaled(theirTrails(reading, plane)),
    };
  });
  const arms = Array.from({ length: Math.max(ours.length, theirs.length) }, (_, arm) => ({
    name: [ours[arm], theirs[arm] && `the paper’s ${theirs[arm].toLowerCase()}`]
      .filter(Boolean)
      .join(", and "),
  }));
  return { arms, panels };
}
