import * as z from "zod/mini";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { CompareDraft } from "./compareDraft";
import type { Draft } from "./draft";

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
export const useTyped = create<Typed>()(
  persist((): Typed => ({ sweep: {}, compare: {} }), {
    name: "collapse-lab.sweep-forms",
    version: 1,
    merge: (stored, blank) => (TYPED.safeParse(stored).data as Typed | undefined) ?? blank,
  }),
);

export function keepTyped<Form extends keyof Typed>(form: Form, patch: Typed[Form]): void {
  useTyped.setState((typed) => ({ [form]: { ...typed[form], ...patch } }));
}

export function clearForm(form: keyof Typed): void {
  useTyped.setState({ [form]: {} });
}
