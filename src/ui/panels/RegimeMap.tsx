import type { ReactElement } from "react";
import type { Arm } from "../../schema/experiment";
import { indexAt } from "../charts/lines";
import { ENTROPY, INFORMATION } from "../charts/stories";
import { useSize } from "../kit";
import { lab, useLab, useSeries } from "../lab";
import { useNoun } from "../screen/hooks";
import { useScreen } from "../screen/view";
import { ARM_STYLES, armColour, armDash } from "../theme/arms";
import { along, regimeOf, REGIMES, type Point } from "./regimes";

const TRAIL_POINTS = 24;
/** MI that starts under this share of its ceiling is too small for its changes to mean anything. */
const FLOOR = 0.05;

/** An arm's way up to `cursor`. */
function trailOf({ id, fork }: Arm, cursor: number): Point[] {
  const { steps } = lab.series(id, INFORMATION.key);
  const last = indexAt(steps, cursor);
  const first = Math.min(last, Math.max(0, indexAt(steps, fork?.step ?? 0)));
  if (last < 0) return [];
  const stride = 2 ** Math.ceil(Math.log2(Math.max(1, (last - first) / TRAIL_POINTS)));
  const indices = Array.from({ length: Math.ceil((last - first) / stride) }, (_, n) => first + n * stride);
  return [...indices, last]
    .map((index): Point => {
      const at = (key: string, step = steps[index]): number => lab.valueAt(id, key, step) ?? NaN;
      const share = ({ key, ceiling }: typeof INFORMATION | typeof ENTROPY): number =>
        along(at(key), at(key, steps[0]), at(ceiling));
      return [share(INFORMATION), share(ENTROPY)];
    })
    .filter((point) => point.every(Number.isFinite));
}

/** MI against entropy. */
export function RegimeMap(): ReactElement {
  const [ref, { width, height, rem }] = useSize();
  const cursor = useLab((state) => state.cursor);
  const noun = useNoun();
  const unnamed = useScreen((state) => state.unnamed);
  const series = useSeries(INFORMATION.key);
  const blank = series.some(
    ({ arm, mean }) => mean[0] < FLOOR * lab.series(arm.id, INFORMATION.ceiling).mean[0],
  );
  const trails = series
    .map(({ arm }) => ({ arm, points: trailOf(arm, cursor) }))
    .filter(({ points }) => points.length > 0);
  if (blank) {
    return (
      <p className="map-blank">
        Here the first reply says next to nothing about the {noun}, even before training. So MI has nothing to
        lose, and this panel cannot show a collapse.
      </p>
    );
  }
  const margin = 0.4 * rem;
  const pixel = (share: number, length: number): number => margin + (length - 2 * margin) * share;
  const place = ([information, entropy]: Point): string =>
    `${pixel(information, width).toFixed(1)} ${pixel(1 - entropy, height).toFixed(1)}`;

  const summary = (unnamed ? [] : trails).map(
    ({ arm, points }) => `${arm.name}: ${regimeOf(points[points.length - 1])}.`,
  );
  return (
    <div
      className="map"
      role="img"
      aria-label={["Map of mutual information against entropy.", ...summary].join(" ")}
    >
      <span className="map-axis map-entropy">Entropy: more varied</span>
      <div ref={ref} className="map-field">
        {REGIMES.map((regime) => (
          <span key={regime}>{!unnamed && regime.replace(" ", "\n")}</span>
        ))}
        <svg>
          {trails.map(({ arm: { id, colour }, points }) => (
            <g key={id} color={armColour(colour)}>
              <path
                d={`M${points.map(place).join("L")}`}
                className="map-trail"
                strokeWidth={rem / 9}
                strokeDasharray={armDash(colour, rem / 9).join(" ")}
              />
              <path
                d={ARM_STYLES[colour].mark}
                className="map-head"
                transform={`translate(${place(points[points.length - 1])}) scale(${margin})`}
              />
            </g>
          ))}
        </svg>
      </div>
      <span className="map-axis map-information">Mutual information: more specific</span>
    </div>
  );
}
