import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

interface Edit {
  /** The environment and the problem that the edit began from, as JSON. */
  readonly origin?: string;
  readonly problem?: unknown;
}

/** The last problem that the user edited. It outlasts the editor, and a reload of the tab. */
export const useEditedProblem = create<Edit>()(
  persist((): Edit => ({}), {
    name: "collapse-lab.edited-problem",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);
