import { InputError } from "../../schema/errors";
import { inScreenWords } from "../../schema/config/screenWords";
import { armCount, planOf, type Study } from "../../schema/sweeps/study";
import type { Plan } from "../../schema/sweeps/runs";

/** More arms than this are checked one by one on Start, and not at every keystroke. */
const ARMS_CHECKED_LIVE = 200;

/** What a form describes, or why it cannot run. */
export interface Checked {
  readonly study?: Study;
  readonly plan?: Plan<Study>;
  readonly refusal?: string;
}

export function checked(make: () => Study): Checked {
  try {
    const study = make();
    return { study, plan: armCount(study) <= ARMS_CHECKED_LIVE ? planOf(study) : undefined };
  } catch (error) {
    if (error instanceof InputError) return { refusal: inScreenWords(error.message) };
    throw error;
  }
}
