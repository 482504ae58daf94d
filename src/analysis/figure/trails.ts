import { drawAxes, type Point } from "./axes";
import type { Pen } from "./pen";
import { element } from "./svg";
import { ticksOver } from "./ticks";

export type Trail = readonly Point[];

/** One metric against another: for each arm, a line that ends in its mark. */
export interface Trails {
  readonly trails: readonly Trail[];
  /** Somebody else's, drawn wide and pale in the same colours. */
  readonly under?: readonly Trail[];
  /** Names the horizontal axis. */
  readonly across: string;
}

export function trailsSvg(panel: Trails, pen: Pen): string[] {
  const [trails, under] = [panel.trails, panel.under ?? []].map((side) =>
    side.map((trail) => trail.filter((point) => point.every(Number.isFinite))),
  );
  const points = [...trails, ...under].flat();
  const [xTicks, yTicks] = [0, 1].map((axis) => ticksOver(points.map((point) => point[axis])));
  const { x, y, path, axes } = drawAxes(pen, { xTicks, yTicks, across: panel.across });
  const drawn = (side: readonly Trail[], draw: (trail: Trail, arm: number) => string): string[] =>
    side.flatMap((trail, arm) => (trail.length > 0 ? draw(trail, arm) : []));
  return [
    ...axes,
    ...drawn(under, (trail, arm) => element("path", { d: path(trail), ...pen.underStroke(arm) })),
    ...drawn(trails, (trail, arm) => {
      const [along, height] = trail[trail.length - 1];
      return element("path", { d: path(trail), ...pen.stroke(arm) }) + pen.mark(arm, x(along), y(height));
    }),
  ];
}
