import * as z from "zod/mini";
import type { CompareDraft } from "./compareDraft";
import type { Draft } from "./draft";
import { preference } from "../kit/preferences";

/** The fields of the two forms that the user has changed. The others follow the run that is open in the lab. */
interface Typed {
  readonly sweep: Partial<Draft>;
  readonly compare: Partial<CompareDraft>;
}

const TEXT = z.string();
const SIZES = { seed: TEXT, seeds: TEXT, steps: TEXT };
const TYPED = z.object({
  sweep: z.partial(z.object({ ...SIZES, axes: z.array(z.object({ path: TEXT, values: TEXT, step: TEXT })) })),
  compare: z.partial(
    z.object({
      ...SIZES,
      arms: z.array(z.object({ name: TEXT, settings: TEXT })),
      on: z.enum(["suite", "run"]),
      tasks: z.array(TEXT),
    }),
  ),
});

/** It is kept through Close, Reset, another experiment and a reload, until the user clears the form. */
export const useTyped = preference<Typed>("sweep-forms", { sweep: {}, compare: {} }, { schema: TYPED });

export function keepTyped<Form extends keyof Typed>(form: Form, patch: Typed[Form]): void {
  useTyped.setState({ [form]: { ...useTyped.getState()[form], ...patch } });
}

export function clearForm(form: keyof Typed): void {
  useTyped.setState({ [form]: {} });
}
