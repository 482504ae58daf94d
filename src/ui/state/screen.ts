import { create } from "zustand";
import { lab } from "./instance";

export type DialogName =
  | "share"
  | "runs"
  | "own"
  | "model"
  | "settings"
  | "metrics"
  | "mechanism"
  | "arms"
  | "ask"
  | "keys"
  | "glossary"
  | "llm"
  | "slowMotion"
  | "matchGame"
  | "play"
  | "context"
  | "failure"
  | "report"
  | "benchmark"
  | "gallery"
  | "sweep"
  | "logs";

/** The parts of the main screen that a lesson can point at. */
export type Spot =
  | "says"
  | "matrix"
  | "map"
  | "charts"
  | `chart:${string}` // by metric key, such as "chart:probe/mi"
  | "why"
  | "play"
  | "timeline"
  | "remedy"
  | "causes"
  | "arms"
  | "diagnosis";

interface Screen {
  readonly dialog?: DialogName;
  /** The problem that the `ask` dialog opens on. */
  readonly problem?: unknown;
  readonly spots: readonly Spot[];
  /** The panel or chart that fills the window. */
  readonly enlarged?: Spot;
  readonly presenting: boolean;
  /** Hides whatever names the failure, for a lesson in which the student must find it. */
  readonly unnamed: boolean;
}

/** What the screen shows apart from the experiment itself. */
export const useScreen = create<Screen>(() => ({ spots: [], presenting: false, unnamed: false }));

/** These put questions to the policy, which no record answers. */
const ASKING: readonly DialogName[] = ["ask", "mechanism", "slowMotion", "failure"];

/** A dialog that needs a model which is not running yet opens the one that starts it. */
export function openDialog(dialog: DialogName): void {
  useScreen.setState({
    dialog: lab.store.getState().awaitsModel && ASKING.includes(dialog) ? "model" : dialog,
  });
}

export function closeDialog(): void {
  useScreen.setState({ dialog: undefined });
}

/** Rings these parts, and scrolls the first into view on a small screen. With none, clears the rings. */
export function pointAt(...spots: Spot[]): void {
  useScreen.setState(spots.length > 0 ? { spots, enlarged: undefined } : { spots });
}

/** Lets a panel or a chart fill the window. With none, shows the whole screen again. */
export function enlarge(enlarged?: Spot): void {
  useScreen.setState({ enlarged });
}

export function setPresenting(presenting: boolean): void {
  useScreen.setState({ presenting });
}

export function setUnnamed(unnamed: boolean): void {
  useScreen.setState({ unnamed });
}

/** Opens the editor on a problem, which is a state of the current environment. */
export function askAbout(problem: unknown): void {
  useScreen.setState({ problem });
  openDialog("ask");
}
