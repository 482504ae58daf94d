import { Autosave } from "./storage/autosave";
import { createLab, type Lab } from "./createLab";
import { BROWSER } from "./platform";

/** The page's one lab. */
export const lab: Lab = createLab(BROWSER);
export const autosave: Autosave = new Autosave(lab.coordinator);
