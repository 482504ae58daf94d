// A link to a claim is `?claim=ID`, with any changes after it, since the lab owns the address's `#…`.
import { publicAddress } from "../state/links";
import { openDialog } from "../state/screen";

/** The query that the page was opened with. */
export const LINKED_QUERY = location.search;

/** The claim that the page was opened on, if any. */
export const LINKED_CLAIM: string | undefined = new URLSearchParams(LINKED_QUERY).get("claim") ?? undefined;

/** The maps of collapse have a page among the claims, under this name. */
export const MAP_PAGE = "map";

const OWN_PARAMETERS = ["claim", "set", "seed", "seeds", "steps"];

export function claimLink(query: string): string {
  return publicAddress() + query;
}

export function followClaimLink(): void {
  if (LINKED_CLAIM !== undefined) openDialog("gallery");
}

/** The address names what is on the screen, so that a copy of it or a reload comes back there. */
export function showInAddress(query = ""): void {
  const address = new URL(location.href);
  for (const name of OWN_PARAMETERS) address.searchParams.delete(name);
  for (const [name, value] of new URLSearchParams(query)) address.searchParams.append(name, value);
  history.replaceState(history.state, "", address);
}
