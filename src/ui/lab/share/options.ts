import type { Control, Experiment } from "../../../formats/experiment";
import { preference } from "../../kit/preferences";

/** What the Share dialog adds to a link. */
export interface LinkOptions {
  readonly pinned: boolean;
  readonly locked: readonly Control[];
  /** The questions, one on each line. */
  readonly typed: string;
}

/** What was entered, under the options that it began from. So a link that brings its own shows those. */
const useEntered = preference<Record<string, Partial<LinkOptions>>>("linkOptions", {});

/** The options for a link to `experiment`. What is entered outlasts the dialog, other experiments and reloads. */
export function useLinkOptions({
  backend,
  locked,
  questions,
}: Experiment): [LinkOptions, (patch: Partial<LinkOptions>) => void] {
  const key = JSON.stringify([locked, questions]);
  const entered = useEntered((all) => all[key]);
  const options = { pinned: backend !== "auto", locked, typed: questions.join("\n"), ...entered };
  return [options, (patch) => useEntered.setState({ [key]: { ...entered, ...patch } })];
}
