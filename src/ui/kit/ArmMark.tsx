import type { ReactElement, ReactNode } from "react";
import { ARM_STYLES, armColour } from "./theme/arms";

/** An arm's mark in its colour, as large as the text around it. */
export function ArmMark({ index }: { index: number }): ReactElement {
  return (
    <svg className="arm-mark" viewBox="-1.3 -1.3 2.6 2.6" aria-hidden>
      <path d={ARM_STYLES[index].mark} fill={armColour(index)} />
    </svg>
  );
}

export function ArmName({ index, children }: { index: number; children: ReactNode }): ReactElement {
  return (
    <span className="arm-name" style={{ color: armColour(index) }}>
      <ArmMark index={index} />
      <span>{children}</span>
    </span>
  );
}
