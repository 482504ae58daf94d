import { useEffect, useState, type ReactElement } from "react";
import { lab } from "../state";
import styles from "./drop.module.css";

/** A drag reports itself at least every 350 ms, and does not always say when it has left. */
const SILENCE_MS = 500;

function hasFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes("Files") ?? false;
}

/** Takes the files and folders that are dropped on the page, unless a box of its own stops the drop first. */
export function DropZone(): ReactElement | null {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    const over = (event: DragEvent): void => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      setDragging(true);
      clearTimeout(timer);
      timer = setTimeout(() => setDragging(false), SILENCE_MS);
    };
    const drop = (event: DragEvent): void => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      setDragging(false);
      // A drop's items can be taken only while it is being handled.
      const dropped = [...event.dataTransfer!.items].flatMap(
        (item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? [],
      );
      if (dropped.length === 0) return;
      import("./opened").then(
        ({ openDropped }) => openDropped(dropped),
        () => lab.say("The reader of logs could not be loaded. Check the connection.", "error"),
      );
    };
    // The address that `diagnose --serve` prints.
    if (new URLSearchParams(location.search).has("watch"))
      void import("./opened").then(({ openWatched }) => openWatched());
    addEventListener("dragover", over);
    addEventListener("drop", drop);
    return () => {
      clearTimeout(timer);
      removeEventListener("dragover", over);
      removeEventListener("drop", drop);
    };
  }, []);
  if (!dragging) return null;
  return (
    <div className={styles.zone}>
      <p className="card">
        <strong>Drop a training log to diagnose it, prompts to train on, or a run file to open it</strong>
        It stays on this device.
      </p>
    </div>
  );
}
