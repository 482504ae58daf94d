/** The tables that settings choose from: ours to begin with, and then whatever plugins add in this thread. */
import type { PolicyKind } from "../../agents/contract";
import { BUILT_IN_POLICIES } from "../../agents";
import { BUILT_IN } from "../../methods";
import { algorithmsOf, type Algorithm } from "../../methods/algorithms";
import type { MethodKind, Methods } from "../../methods/contract";

function byName<Entry extends { readonly name: string }>(entries: readonly Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [entry.name, entry]));
}

export const POLICIES: Map<string, PolicyKind> = byName<PolicyKind>(BUILT_IN_POLICIES);

export const METHODS: { readonly [Kind in MethodKind]: Map<string, Methods[Kind]> } = {
  advantage: byName(BUILT_IN.advantage),
  loss: byName(BUILT_IN.loss),
  filter: byName(BUILT_IN.filter),
  rewardTerm: byName(BUILT_IN.rewardTerm),
  metric: byName(BUILT_IN.metric),
  controller: byName(BUILT_IN.controller),
};

export const ALGORITHM_TABLE: Record<string, Algorithm> = {};

/** Makes the algorithms anew from the advantages and losses that there are now. */
export function listAlgorithms(): void {
  for (const name of Object.keys(ALGORITHM_TABLE)) delete ALGORITHM_TABLE[name];
  Object.assign(
    ALGORITHM_TABLE,
    algorithmsOf({ advantage: METHODS.advantage.values(), loss: METHODS.loss.values() }),
  );
}

listAlgorithms();
