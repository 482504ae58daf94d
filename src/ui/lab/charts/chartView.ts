import { create } from "zustand";

interface ChartView {
  /** The step under the pointer. Every chart reads out its values there. */
  readonly hovered?: number;
  readonly smoothing: boolean;
}

export const useChartView = create<ChartView>(() => ({ smoothing: false }));
