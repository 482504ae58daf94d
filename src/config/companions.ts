/** `filter.value` means something else under each `filter.strategy`, so the two must move together. */
import { parseOverrides, type Config, type Overrides } from ".";
import { filterValueFault, USUAL_FILTER_VALUES } from "./conflicts";
import { InputError } from "./errors";
import { registryOf } from "./registry";
import { algorithmOf } from "./algorithms";

export interface Accompanied {
  readonly overrides: Partial<Config>;
  /** Tells the user what else has changed, if anything has. */
  readonly note?: string;
}

/**
 * For an interface that changes one setting at a time: `overrides`, with whatever must change beside them.
 * Choosing a rule, or switching the filter on, brings a value that suits the rule. A value that does not suit
 * it is refused even while the filter is off, so that the switch always works.
 */
export function withCompanions(config: Config, overrides: Overrides): Accompanied {
  const given = parseOverrides(overrides, registryOf(config));
  const next = { ...config, ...(given.algorithm && algorithmOf(config, given.algorithm).settings), ...given };
  const fault = filterValueFault(next);
  if (fault && "filter.value" in given) throw new InputError(fault);
  if (!fault || !(given["filter.strategy"] || given["filter.enabled"])) return { overrides: given };
  const strategy = next["filter.strategy"];
  const value = USUAL_FILTER_VALUES[strategy];
  return {
    overrides: { ...given, "filter.value": value },
    note: `filter.value is now ${value}, because ${next["filter.value"]} does not suit the rule ${strategy}.`,
  };
}
