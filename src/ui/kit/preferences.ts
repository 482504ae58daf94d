/** The one store of what a user has chosen or typed, and expects to find again after a reload. */
import type { ZodMiniType } from "zod/mini";
import { create } from "zustand";

/** One entry of the store. Call it as a hook, with or without a selector. */
export interface Preference<State> {
  <Picked = State>(pick?: (state: State) => Picked): Picked;
  getState(): State;
  /** A field that is set to `undefined` is removed. */
  setState(patch: Partial<State>): void;
}

interface Keeping {
  /** Whether other tabs, and later visits, start without it. */
  readonly tabOnly?: boolean;
  /** What is stored is ignored unless it fits. */
  readonly schema?: ZodMiniType;
}

export const usePreferences = create<Record<string, unknown>>(() => ({}));

/** Where storage is blocked or full, an entry lasts until the page is closed. */
function withStorage<Result>({ tabOnly }: Keeping, act: (storage: Storage) => Result): Result | undefined {
  try {
    return act(tabOnly ? sessionStorage : localStorage);
  } catch {
    return undefined;
  }
}

function recall(key: string, keeping: Keeping): object | undefined {
  return withStorage(keeping, (storage) => {
    const text = storage.getItem(key) ?? "{}";
    // Version 0.1 stored the public address bare.
    const { state } =
      key === "collapse-lab.publicAddress" && !text.startsWith("{")
        ? { state: { address: text } }
        : JSON.parse(text);
    return keeping.schema ? keeping.schema.parse(state) : state;
  });
}

/**
 * Declares an entry. Each has a key of its own in the browser's storage, so that one that is too large is the
 * only one lost, and two tabs overwrite only what both have changed.
 */
export function preference<State extends object>(
  name: string,
  initial: State,
  keeping: Keeping = {},
): Preference<State> {
  const key = `collapse-lab.${name}`;
  const getState = (): State => usePreferences.getState()[name] as State;
  usePreferences.setState({ [name]: { ...initial, ...recall(key, keeping) } });

  function useEntry<Picked>(pick = (state: State) => state as unknown as Picked): Picked {
    return usePreferences((all) => pick(all[name] as State));
  }

  function setState(patch: Partial<State>): void {
    const state = Object.fromEntries(
      Object.entries({ ...getState(), ...patch }).filter(([, value]) => value !== undefined),
    );
    usePreferences.setState({ [name]: state });
    withStorage(keeping, (storage) => storage.setItem(key, JSON.stringify({ state })));
  }

  return Object.assign(useEntry, { getState, setState });
}
