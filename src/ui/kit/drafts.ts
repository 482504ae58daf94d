import { createContext } from "react";

/** Commits what is typed in a box. It gives false if the text is refused, and the user has yet to see why. */
export type Settle = () => boolean;

/** The boxes that a dialog settles before it closes. */
export const Drafts = createContext<Set<Settle> | undefined>(undefined);
