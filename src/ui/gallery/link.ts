// A link to a claim is `?claim=ID`, since the lab owns the address's `#…`.
import { publicAddress } from "../lab/links";
import { openDialog } from "../screen/view";

/** The claim that the page was opened on, if any. */
export const LINKED_CLAIM: string | undefined =
  new URLSearchParams(location.search).get("claim") ?? undefined;

export function claimLink(id: string): string {
  return `${publicAddress()}?claim=${id}`;
}

export function followClaimLink(): void {
  if (LINKED_CLAIM !== undefined) openDialog("gallery");
}

/** The address names the claim on the screen, so that a copy of it or a reload comes back there. */
export function showInAddress(id: string | undefined): void {
  const address = new URL(location.href);
  if (id === undefined) address.searchParams.delete("claim");
  else address.searchParams.set("claim", id);
  history.replaceState(history.state, "", address);
}
