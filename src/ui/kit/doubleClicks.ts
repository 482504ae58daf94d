import { useEffect } from "react";

/** The longest that systems wait for the second click, by default. */
export const DOUBLE_CLICK_MS = 500;
/** How far the pointer may move between the two. */
const DOUBLE_CLICK_PX = 5;

const PRESSABLE = "button, label, summary, a, [role=button], [role=menuitem], [role=option]";

/** The control that an event is on, unless it is meant to be pressed in a run. */
function controlOf({ target }: Event): Element | null {
  return target instanceof Element && !target.closest("[data-repeats]") ? target.closest(PRESSABLE) : null;
}

/**
 * Makes a double click count once. Its second half would undo the first, or work whatever the first has put
 * under the pointer. Controls that are meant to be pressed in a run carry `data-repeats`, or lie in what does.
 */
export function useSingleClicks(): void {
  useEffect(() => {
    let first: { press: PointerEvent; control: Element | null } | undefined;

    // Sliders and menus act on this event, which does not count clicks.
    function onPress(press: PointerEvent): void {
      const repeats =
        first &&
        press.timeStamp - first.press.timeStamp < DOUBLE_CLICK_MS &&
        Math.hypot(press.x - first.press.x, press.y - first.press.y) <= DOUBLE_CLICK_PX;
      if (!first || !repeats) first = { press, control: controlOf(press) };
      else if (first.control && first.control !== controlOf(press)) press.stopPropagation();
    }

    function onCounted(event: MouseEvent): void {
      if (event.detail < 2 || !(first?.control ?? controlOf(event))) return;
      event.preventDefault();
      event.stopPropagation();
    }

    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener("pointerdown", onPress, options);
    for (const type of ["mousedown", "click", "dblclick"] as const)
      addEventListener(type, onCounted, options);
    return () => listening.abort();
  }, []);
}
