/** A colour by its role. The page gives each a value for light and for dark. */
export type Tone =
  | "ink" // text and outlines
  | "muted" // secondary text, faint lines
  | "paper" // what shows on top of a strong fill
  | "floor" // open ground, cards
  | "wall"
  | "wood"
  | "ice"
  | "agent"
  | "goal"
  | "good"
  | "bad";

interface Styled {
  /** Shapes that keep their key from one state to the next glide to their new place. */
  readonly key?: string;
  readonly x: number;
  readonly y: number;
  readonly fill?: Tone;
  readonly stroke?: Tone;
  readonly strokeWidth?: number;
  readonly opacity?: number;
}

export type Shape = Styled &
  (
    | { readonly kind: "rect"; readonly width: number; readonly height: number; readonly radius?: number }
    | { readonly kind: "circle"; readonly radius: number }
    /** SVG path data, relative to (x, y). */
    | { readonly kind: "path"; readonly d: string }
    /** One line, centred vertically on y. */
    | {
        readonly kind: "text";
        readonly text: string;
        readonly size: number;
        readonly anchor?: "start" | "middle" | "end";
        readonly bold?: boolean;
        readonly mono?: boolean;
      }
  );

/** A picture of a state as plain data, painted in order. The page shows it about 130 px high, or larger. */
export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly shapes: readonly Shape[];
}
