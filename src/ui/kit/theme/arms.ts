export { ARM_STYLES, armDash, type ArmStyle } from "../../../analysis/figure/armStyles";

/** The CSS colour of the arm with this index, in the current theme. */
export function armColour(index: number): string {
  return `var(--arm-${index})`;
}
