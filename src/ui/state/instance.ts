import { Autosave } from "./storage/autosave";
import { createLab, type Lab } from "./createLab";
import { BROWSER } from "./platform";
import type { Registry } from "../../config/registry";

/** The page's one lab. */
export const lab: Lab = createLab(BROWSER);
export const autosave: Autosave = new Autosave(lab.coordinator);

/** For code outside React. A component takes `useRegistry`, which follows an edit of a plugin. */
export const pageRegistry = (): Registry => lab.store.getState().registry;
