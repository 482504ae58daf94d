import { useEffect } from "react";

/** The longest that systems wait for the second click, by default. */
export const DOUBLE_CLICK_MS = 500;

const PRESSABLE = "button, label, summary, a, [role=button]";

function swallowRepeat(event: MouseEvent): void {
  const { detail, target } = event;
  if (detail < 2 || !(target instanceof Element)) return;
  if (!target.closest(PRESSABLE) || target.closest("[data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Makes a double click count once. Its second click would undo the first, or press whatever the first has put
 * under the pointer. Controls that are meant to be pressed in a run carry `data-repeats`, or lie in what does.
 */
export function useSingleClicks(): void {
  useEffect(() => {
    addEventListener("click", swallowRepeat, true);
    return () => removeEventListener("click", swallowRepeat, true);
  }, []);
}
