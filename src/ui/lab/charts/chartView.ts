import { create } from "zustand";
import type { Line } from "./lines";

export interface LaidFigure {
  readonly credit: string;
  readonly lastStep: number;
  /** By the key of the chart that they belong on, one for each of its runs. */
  readonly lines: Readonly<Record<string, readonly Line[] | undefined>>;
}

interface ChartView {
  /** The step under the pointer. Every chart reads out its values there. */
  readonly hovered?: number;
  readonly smoothing: boolean;
  /** A published figure that lies under the curves. */
  readonly paper?: LaidFigure;
}

export const useChartView = create<ChartView>(() => ({ smoothing: false }));
