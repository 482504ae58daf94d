export interface ArmStyle {
  readonly light: string;
  readonly dark: string;
  /** Lengths of dash and gap, in line widths. */
  readonly dash: readonly number[];
  /** SVG path data for a mark of radius about 1, centred on the origin. */
  readonly mark: string;
}

/**
 * One look for each arm, everywhere. The hues follow Okabe and Ito's colour-blind-safe set, darkened or
 * lightened until they can carry text, and each has a dash and a mark of its own.
 */
export const ARM_STYLES: readonly ArmStyle[] = [
  { light: "#b84a00", dark: "#ff9d57", dash: [], mark: "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0Z" },
  { light: "#1560d0", dark: "#74b2ff", dash: [3.5, 1.5], mark: "M0-1.25 1.25 0 0 1.25-1.25 0Z" },
  { light: "#9c2f8a", dark: "#ee94dd", dash: [1, 1.25], mark: "M0-1.15 1.2 1H-1.2Z" },
  { light: "#00705f", dark: "#4fd6bb", dash: [5, 1.25, 1, 1.25], mark: "M-.9-.9H.9V.9H-.9Z" },
];

/** The arm's dash pattern for a line of this width. */
export function armDash(index: number, width: number): number[] {
  return ARM_STYLES[index].dash.map((length) => length * width);
}
