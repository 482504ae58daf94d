import { useEffect } from "react";
import type { Control } from "../../formats/experiment";
import { lab } from "../state";
import { isRemedyOn } from "../state/arms";
import { togglePlay } from "../lab/controls/Transport";
import { director } from "../learn/lessons/guide";
import { enlarge, openDialog, setPresenting, useScreen } from "../state/screen";
import { preference } from "../kit/preferences";

interface Shortcut {
  /** Values of `KeyboardEvent.key`, in lower case. */
  readonly keys: readonly string[];
  readonly shown: readonly string[];
  readonly does: string;
  readonly lockedBy?: Control;
  run(event: KeyboardEvent): void;
}

/** Single keys can be set off by voice control, so they can be switched off. */
export const useKeys = preference("keys", { enabled: true });

function toggleRemedy(): void {
  const on = isRemedyOn(lab.store.getState().experiment.preset, lab.settings());
  if (!useScreen.getState().unnamed) lab.setRemedy(!on);
}

function moveCursor({ key, shiftKey }: KeyboardEvent): void {
  lab.setCursor(lab.store.getState().cursor + (key === "ArrowLeft" ? -1 : 1) * (shiftKey ? 10 : 1));
}

function selectArm({ key }: KeyboardEvent): void {
  const arm = lab.store.getState().experiment.arms[Number(key) - 1];
  if (arm) lab.select(arm.id);
}

function goBack(): void {
  if (useScreen.getState().enlarged) enlarge();
  else setPresenting(false);
}

export const SHORTCUTS: readonly Shortcut[] = [
  { keys: [" ", "k"], shown: ["Space", "K"], does: "Play or pause", run: togglePlay },
  { keys: ["n"], shown: ["N"], does: "Train one step", run: () => lab.step() },
  {
    keys: ["f"],
    shown: ["F"],
    does: "Flip the filter, or this experiment's remedy",
    lockedBy: "remedy",
    run: toggleRemedy,
  },
  {
    keys: ["arrowleft", "arrowright"],
    shown: ["Left", "Right"],
    does: "Move the time cursor, by ten with Shift",
    run: moveCursor,
  },
  {
    keys: [".", "pagedown"],
    shown: [".", "Page Down"],
    does: "Next page of the lesson",
    run: () => director.next(),
  },
  {
    keys: [",", "pageup"],
    shown: [",", "Page Up"],
    does: "Previous page of the lesson",
    run: () => director.back(),
  },
  { keys: ["b"], shown: ["B"], does: "Fork at the cursor", lockedBy: "arms", run: () => lab.fork() },
  { keys: ["1", "2", "3", "4"], shown: ["1", "2", "3", "4"], does: "Select an arm", run: selectArm },
  { keys: ["r"], shown: ["R"], does: "Reset", run: () => lab.reset() },
  { keys: ["s"], shown: ["S"], does: "All settings", run: () => openDialog("settings") },
  { keys: ["m"], shown: ["M"], does: "All metrics", run: () => openDialog("metrics") },
  {
    keys: ["p"],
    shown: ["P"],
    does: "Start or stop presenting",
    run: () => setPresenting(!useScreen.getState().presenting),
  },
  {
    keys: ["escape"],
    shown: ["Esc"],
    does: "Close a dialog, go back to the whole screen, or stop presenting",
    run: goBack,
  },
  { keys: ["?"], shown: ["?"], does: "Show this sheet", run: () => openDialog("keys") },
];

/** Whether a click has moved the focus since the keyboard last did. */
let clicked = false;

/** Whether the key belongs to what has the focus: a text box, an open dialog or menu, or a button's Space. */
function isTaken({ target, key, defaultPrevented, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const within = (selector: string): boolean =>
    target instanceof Element && target.closest(selector) !== null;
  if (ctrlKey || metaKey || altKey || within("[role=dialog], [role=menu], [role=listbox]")) return true;
  // A hint that closes takes Esc for itself, but the user meant more by it.
  if (key === "Escape") return within("input, textarea");
  if (defaultPrevented && !/^\S$/.test(key)) return true;
  // A presenter's clicker sends these. Without a lesson they scroll.
  if (key.startsWith("Page")) return !director.place().page;
  // A button that was clicked keeps the focus, but Space should not press it again.
  return within("input, textarea") || (key === " " && !clicked && within("button, summary"));
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.key === "Tab") clicked = false;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(event.key.toLowerCase()));
  if (!shortcut || isTaken(event)) return;
  if (!useKeys.getState().enabled && event.key !== "Escape") return;
  if (shortcut.lockedBy && lab.store.getState().experiment.locked.includes(shortcut.lockedBy)) return;
  event.preventDefault();
  if (!event.repeat || shortcut.run === moveCursor) shortcut.run(event);
}

/** Firefox presses a button when Space comes up, even if it was taken on its way down. */
function onKeyUp(event: KeyboardEvent): void {
  if (event.key === " " && useKeys.getState().enabled && !isTaken(event)) event.preventDefault();
}

export function useShortcuts(): void {
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", onKeyDown, { signal });
    addEventListener("keyup", onKeyUp, { signal });
    addEventListener("pointerdown", () => (clicked = true), { signal, capture: true });
    return () => listening.abort();
  }, []);
}
