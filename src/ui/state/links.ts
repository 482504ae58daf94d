import { InputError, quote } from "../../config/errors";
import type { Experiment } from "../../formats/experiment";
import { writeFragment } from "../../formats/link";
import { lab } from "./instance";
import { preference } from "../kit/preferences";

/** The user's own choice of address. */
const chosen = preference("publicAddress", { address: "" });

/** A web address as typed, such as `example.org/lab`, in the form that a link begins with. */
export function parseAddress(typed: string): string {
  const text = typed.trim();
  const withScheme = /^[a-z][\w+.-]*:(?!\d)/i.test(text)
    ? text
    : `${isLocal(`http://${text}`) ? "http" : "https"}://${text}`;
  const url = URL.canParse(withScheme) && !/\s/.test(text) ? new URL(withScheme) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      `The address must be one on the web, such as https://example.org/lab/; got ${quote(text)}.`,
    );
  }
  return url.origin + url.pathname;
}

/** Whether only this computer can open the address. */
export function isLocal(address: string): boolean {
  return (
    URL.canParse(address) &&
    /^(.*\.)?localhost$|^127(\.\d+){3}$|^0\.0\.0\.0$|^\[::1?\]$/.test(new URL(address).hostname)
  );
}

/** Where links point: the user's choice, or the address set at build time, or this page. */
export function publicAddress(): string {
  return chosen.getState().address || import.meta.env.LAB_PUBLIC_URL || location.origin + location.pathname;
}

/** Empty text goes back to the default. Throws an InputError for anything but a web address. */
export function setPublicAddress(typed: string): void {
  chosen.setState({ address: typed.trim() && parseAddress(typed) });
}

/** A link to the open experiment as it stands, with `patch` on top. */
export function currentLink(patch: Partial<Experiment> = {}): string {
  return publicAddress() + writeFragment({ ...lab.store.getState().experiment, ...patch });
}
