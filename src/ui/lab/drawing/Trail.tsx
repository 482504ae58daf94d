import type { ReactElement } from "react";
import { ARM_STYLES, armColour, armDash } from "../../kit/theme/arms";

interface TrailProps {
  colour: number;
  /** Each is "x y". */
  places: readonly string[];
  /** Of the arm's mark at its end. */
  size: number;
}

/** An arm's way across a map. */
export function Trail({ colour, places, size }: TrailProps): ReactElement | null {
  if (places.length === 0) return null;
  return (
    <>
      <path
        d={`M${places.join("L")}`}
        fill="none"
        stroke={armColour(colour)}
        strokeWidth={size / 4}
        strokeLinejoin="round"
        strokeDasharray={armDash(colour, size / 4).join(" ")}
      />
      <path
        d={ARM_STYLES[colour].mark}
        fill={armColour(colour)}
        stroke="var(--surface)"
        strokeWidth={0.25}
        transform={`translate(${places.at(-1)}) scale(${size})`}
      />
    </>
  );
}
