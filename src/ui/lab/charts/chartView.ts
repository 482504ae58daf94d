import { create } from "zustand";

interface Reading {
  /** The step under the pointer. Every chart reads out its values there. */
  readonly hovered?: number;
  readonly smoothing: boolean;
}

export const useReading = create<Reading>(() => ({ smoothing: false }));
