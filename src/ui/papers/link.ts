// The address says which claim is open, and with what changes: `?claim=ID&set=…`. The lab owns the `#…`.
import { create } from "zustand";
import { openDialog } from "../state/screen";

/** The maps of collapse have a page among the claims, under this name. */
export const MAP_PAGE = "map";

const OWN_PARAMETERS = ["claim", "set", "seed", "seeds", "steps"];

/** What the gallery shows, as a query. Without a claim in it, that is the list of all. */
export const useQuery = create<string>(() => location.search);

export const pageIn = (query: string): string | undefined =>
  new URLSearchParams(query).get("claim") ?? undefined;

/** Opens the claim that the address names: now, and after Back and Forward. */
export function followClaimLink(): void {
  function follow(): void {
    useQuery.setState(location.search);
    if (pageIn(location.search) !== undefined) openDialog("gallery");
  }
  follow();
  addEventListener("popstate", follow);
}

/** Another page gets an entry of its own in the tab's history, unless it is to `replace` the present one. */
export function showInAddress(query: string, replace = pageIn(query) === pageIn(location.search)): void {
  const address = new URL(location.href);
  for (const name of OWN_PARAMETERS) address.searchParams.delete(name);
  for (const [name, value] of new URLSearchParams(query)) address.searchParams.append(name, value);
  history[replace ? "replaceState" : "pushState"](history.state, "", address);
}
