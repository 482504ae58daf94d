import { preference } from "../../kit/preferences";

interface Edit {
  /** The environment and the problem that the edit began from, as JSON. */
  readonly origin?: string;
  readonly problem?: unknown;
}

/** The last problem that the user edited. It outlasts the editor, and a reload of the tab. */
export const useEditedProblem = preference<Edit>("edited-problem", {}, { tabOnly: true });
