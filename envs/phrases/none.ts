import type { Environment, PhraseCodec, Task } from "../contract";

/**
 * A task that brings no phrases, as an environment with no fields and an empty grammar. It may still wait, so
 * whatever plays one takes it as a `Task`.
 */
export function withoutPhrases<State>(task: Task<State>): Environment<State> {
  const nothing = (): never[] => [];
  return {
    ...(task as Environment<State>),
    fields: [],
    grammar: [],
    observe: nothing,
    actions: nothing,
    check: () => false,
    teach: nothing,
  };
}

export function hasPhrases({ fields = [] }: Task & Partial<PhraseCodec>): boolean {
  return fields.length > 0;
}
