import { useEffect, type ReactElement } from "react";
import { useRemedy } from "../lab";

/** What the room needs beside the run: the link as a QR code, and the lecturer's keys. */
export function Presenter(): ReactElement {
  const { label } = useRemedy();
  // Space presses whichever button has the focus.
  useEffect(() => document.getElementById("play")?.focus(), []);
  return (
    <aside className="panel presenter" aria-label="For the room">
      <p>
        <kbd>Space</kbd> play <kbd>N</kbd> step <kbd>F</kbd> {label.toLowerCase()}
      </p>
    </aside>
  );
}
