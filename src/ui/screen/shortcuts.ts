import { useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Control } from "../../schema/experiment";
import { configAt } from "../../schema/run";
import { lab } from "../lab";
import { isRemedyOn } from "../lab/arms";
import { director } from "../lessons/guide";
import { openDialog, setPresenting, useScreen } from "./view";

interface Shortcut {
  /** Values of `KeyboardEvent.key`, in lower case. */
  readonly keys: readonly string[];
  readonly shown: readonly string[];
  readonly does: string;
  readonly lockedBy?: Control;
  run(event: KeyboardEvent): void;
}

/** Single keys can be set off by voice control, so they can be switched off. */
export const useKeys = create(persist(() => ({ enabled: true }), { name: "collapse-lab.keys", version: 1 }));

export function togglePlay(): void {
  if (lab.store.getState().status === "playing") lab.pause();
  else lab.play();
}

function toggleRemedy(): void {
  const { experiment, selected, cursor } = lab.store.getState();
  const changes = experiment.arms.find(({ id }) => id === selected)?.changes ?? [];
  const on = isRemedyOn(experiment.preset, configAt({ config: experiment.config, changes }, cursor + 1));
  if (!useScreen.getState().unnamed) lab.setRemedy(!on);
}

function moveCursor({ key, shiftKey }: KeyboardEvent): void {
  lab.setCursor(lab.store.getState().cursor + (key === "ArrowLeft" ? -1 : 1) * (shiftKey ? 10 : 1));
}

function selectArm({ key }: KeyboardEvent): void {
  const arm = lab.store.getState().experiment.arms[Number(key) - 1];
  if (arm) lab.select(arm.id);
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
  { keys: ["."], shown: ["."], does: "Next page of the lesson", run: () => director.next() },
  { keys: [","], shown: [","], does: "Previous page of the lesson", run: () => director.back() },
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
    does: "Close a dialog, or stop presenting",
    run: () => setPresenting(false),
  },
  { keys: ["?"], shown: ["?"], does: "Show this sheet", run: () => openDialog("keys") },
];

/** Whether the key belongs to what has the focus: a text box, an open dialog or menu, or a button's Space. */
function isTaken({ target, key, defaultPrevented, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const within = (selector: string): boolean =>
    target instanceof Element && target.closest(selector) !== null;
  return (
    (defaultPrevented && !/^\S$/.test(key)) ||
    ctrlKey ||
    metaKey ||
    altKey ||
    within("input, textarea, [role=dialog], [role=menu], [role=listbox]") ||
    (key === " " && within("button, summary"))
  );
}

function onKeyDown(event: KeyboardEvent): void {
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(event.key.toLowerCase()));
  if (!shortcut || !useKeys.getState().enabled || isTaken(event)) return;
  if (shortcut.lockedBy && lab.store.getState().experiment.locked.includes(shortcut.lockedBy)) return;
  event.preventDefault();
  if (!event.repeat || shortcut.run === moveCursor) shortcut.run(event);
}

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
