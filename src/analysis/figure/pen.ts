import { ARM_STYLES, type ArmStyle } from "./armStyles";
import { element, rounded, text } from "./svg";

export const PANEL = { width: 300, height: 232, left: 46 };
const LINE_WIDTH = 1.5;

/** The lab's four looks, then four more for figures with many arms. */
const STYLES: readonly ArmStyle[] = [
  ...ARM_STYLES,
  { light: "#8a6d00", dark: "#e8cd4f", dash: [7, 2], mark: "M0 1.15 1.2-1H-1.2Z" },
  { light: "#c01c3c", dark: "#ff8296", dash: [2, 2], mark: "M-1 -1.2 1.15 0-1 1.2Z" },
  { light: "#5b3fc4", dark: "#b6a4ff", dash: [4, 1, 1, 1, 1, 1], mark: "M1 -1.2-1.15 0 1 1.2Z" },
  { light: "#474b52", dark: "#c4c8d0", dash: [], mark: "M0-1.2 1.15-.35.7 1H-.7L-1.15-.35Z" },
];

/** Past this many arms, looks repeat. */
export const MAX_STYLES: number = STYLES.length;

const THEMES = {
  light: { paper: "#fff", ink: "#191b20", muted: "#55585f", grid: "#e4e4e4" },
  dark: { paper: "#1b1d22", ink: "#eceef2", muted: "#b0b4bd", grid: "#3a3d45" },
};

export type FigureTheme = keyof typeof THEMES;

export interface FigureArm {
  readonly name: string;
  /** Which look it has. By default, that of its place among the arms. */
  readonly style?: number;
}

/** Draws a figure's arms, each known by its place, in one theme. */
export class Pen {
  readonly colours: (typeof THEMES)[FigureTheme];

  constructor(
    readonly arms: readonly FigureArm[],
    readonly theme: FigureTheme,
  ) {
    this.colours = THEMES[theme];
  }

  /** Grey text, such as the label of a tick. */
  small(content: string, x: number, y: number, anchor?: "middle" | "end", size?: number): string {
    return text(content, { x, y, "text-anchor": anchor, "font-size": size, fill: this.colours.muted });
  }

  colour(arm: number): string {
    return this.style(arm)[this.theme];
  }

  stroke(arm: number): Record<string, string | number | undefined> {
    const dash = this.style(arm).dash.map((length) => length * LINE_WIDTH);
    return {
      fill: "none",
      stroke: this.colour(arm),
      "stroke-width": LINE_WIDTH,
      "stroke-dasharray": dash.join(" ") || undefined,
    };
  }

  /** For a line that is not ours, under those that are. */
  underStroke(arm: number): Record<string, string | number> {
    return {
      fill: "none",
      stroke: this.colour(arm),
      "stroke-width": 3 * LINE_WIDTH,
      "stroke-opacity": 0.32,
      "stroke-linejoin": "round",
      "stroke-linecap": "round",
    };
  }

  mark(arm: number, x: number, y: number, radius = 3.4): string {
    return element("path", {
      d: this.style(arm).mark,
      transform: `translate(${rounded(x)} ${rounded(y)}) scale(${radius})`,
      fill: this.colour(arm),
      stroke: this.colours.paper,
      "stroke-width": 0.2,
    });
  }

  private style(arm: number): ArmStyle {
    return STYLES[(this.arms[arm].style ?? arm) % STYLES.length];
  }
}
