// A link to a claim is `?claim=ID`, since the lab owns the address's `#…`.
import { publicAddress } from "../lab/links";
import { openDialog } from "../screen/view";

/** The claim that the page was opened on, if any. */
export const LINKED_CLAIM: string | undefined =
  new URLSearchParams(location.search).get("claim") ?? undefined;

export function claimLink(id: string): string {
  return `${publicAddress()}?claim=${id}`;
}

/** Opens the gallery for such a link, and drops the query so that a reload goes back to the lab. */
export function followClaimLink(): void {
  if (LINKED_CLAIM === undefined) return;
  const address = new URL(location.href);
  address.searchParams.delete("claim");
  history.replaceState(history.state, "", address);
  openDialog("gallery");
}
