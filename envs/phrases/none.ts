import type { Environment, Task } from "../contract";

/** A task that brings no phrases, as an environment with no fields and an empty grammar. */
export function withoutPhrases<State>(task: Task<State>): Environment<State> {
  const nothing = (): never[] => [];
  return {
    ...task,
    fields: [],
    grammar: [],
    observe: nothing,
    actions: nothing,
    check: () => false,
    teach: nothing,
  };
}

export function hasPhrases({ fields }: Environment): boolean {
  return fields.length > 0;
}
