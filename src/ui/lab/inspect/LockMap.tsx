import { Lock } from "lucide-react";
import type { ReactElement } from "react";
import { mean } from "simple-statistics";
import type { Inquiry } from "../../../../envs/contract";
import { clamp } from "../../../rl/stats";
import { formatShare, formatValue } from "../../kit/format";
import { indexAt } from "../charts/lines";
import { ArmName } from "../../kit";
import { lab, useEnvironment, useLab, useSeries } from "../../state";
import { Term } from "../../kit/Term";
import { Trail } from "../drawing";
import failureStyles from "./failure.module.css";

const [AS, BT] = ["probe/as", "probe/bt"];
const TRAIL_POINTS = 24;
const FIELD = { left: 40, top: 10, size: 240 };

/** Each arm's way through action selection and belief tracking, up to the cursor. */
export function LockMap({
  inquiry,
  problems,
}: {
  inquiry: Inquiry<unknown>;
  problems: readonly unknown[];
}): ReactElement {
  const { turns } = useEnvironment().horizon;
  const cursor = useLab((state) => state.cursor);
  // What each reply gains for an agent that ends on the truth.
  const ceiling = mean(problems.map((problem) => 1 - inquiry.closeness(problem))) / (turns - 1);
  const trails = useSeries(AS)
    .map(({ arm, steps }) => {
      const last = indexAt(steps, cursor);
      const stride = Math.ceil((last + 1) / TRAIL_POINTS);
      const shown = steps.filter((_, index) => index === last || (index < last && index % stride === 0));
      const points = shown.map((step) => [AS, BT].map((key) => lab.valueAt(arm.id, key, step) ?? NaN));
      return { arm, points: points.filter((point) => point.every(Number.isFinite)) };
    })
    .filter(({ points }) => points.length > 0);
  const floor = Math.min(0, ...trails.flatMap(({ points }) => points.map(([, bt]) => bt)));
  const { left, top, size } = FIELD;
  const x = (as: number): number => left + size * as;
  const y = (bt: number): number => top + size * clamp((ceiling - bt) / (ceiling - floor), 0, 1);
  const place = ([as, bt]: number[]): string => `${x(as).toFixed(1)} ${y(bt).toFixed(1)}`;
  const bottom = top + size;
  return (
    <figure className={failureStyles.lockMap}>
      <h3>
        <Term id="as">Action selection</Term> × <Term id="bt">belief tracking</Term>
      </h3>
      <svg
        viewBox="0 0 290 288"
        role="img"
        aria-label="Map of action selection against belief tracking. Each arm's place is listed below."
      >
        <rect x={left} y={top} width={size} height={size} rx={6} fill="var(--sunken)" />
        <rect
          x={left}
          y={y(ceiling / 2)}
          width={size / 2}
          height={bottom - y(ceiling / 2)}
          rx={6}
          fill="var(--warn-soft)"
          stroke="var(--warn)"
          strokeDasharray="3 3"
        />
        <text x={left + 8} y={y(ceiling / 2) + 18} className={failureStyles.lockMapCorner}>
          Locked
        </text>
        <text x={left + 8} y={top + 18}>
          Listens, asks badly
        </text>
        <text x={left + size - 8} y={bottom - 9} textAnchor="end">
          Asks, never listens
        </text>
        {[0, 0.5, 1].map((share) => (
          <g key={share}>
            <text x={x(share)} y={bottom + 15} textAnchor={share < 1 ? "middle" : "end"}>
              {formatShare(share)}
            </text>
            <text x={left - 4} y={y(share * ceiling) + 4} textAnchor="end">
              {share === 0.5 ? "" : formatValue(share * ceiling)}
            </text>
          </g>
        ))}
        <text x={x(0.5)} y={bottom + 33} textAnchor="middle">
          Informative queries →
        </text>
        <text transform={`translate(${left - 12} ${top + size / 2}) rotate(-90)`} textAnchor="middle">
          Belief gained a reply →
        </text>
        {trails.map(({ arm: { id, colour }, points }) => (
          <Trail key={id} colour={colour} places={points.map(place)} size={6.5} />
        ))}
      </svg>
      <ul className="small numeric">
        {trails.map(({ arm, points }) => {
          const [as, bt] = points.at(-1)!;
          return (
            <li key={arm.id}>
              <ArmName index={arm.colour}>{arm.name}</ArmName>
              <span className="pushed">
                AS {formatShare(as)}, BT {formatValue(bt)}
              </span>
              {as < 0.5 && bt < ceiling / 2 && <Lock role="img" aria-label="locked" />}
            </li>
          );
        })}
      </ul>
      <figcaption className="small muted">
        The paper draws no border. Ours is at half of what a perfect agent reaches on each axis.
      </figcaption>
    </figure>
  );
}
