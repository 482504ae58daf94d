import { useEffect, useState, type ReactElement } from "react";
import { lab } from "../lab";
import "./drop.css";

/** A drag reports itself at least every 350 ms, and does not always say when it has left. */
const SILENCE_MS = 500;

function hasFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes("Files") ?? false;
}

/** Takes a file that is dropped anywhere on the page. */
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
      const [file, ...others] = event.dataTransfer!.files;
      if (!file) return;
      if (others.length > 0) lab.say(`Files are opened one at a time, so only “${file.name}” was.`);
      import("./opened").then(
        ({ openAny }) => openAny(file),
        () => lab.say("The reader of logs could not be loaded. Check the connection.", "error"),
      );
    };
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
    <div className="drop-zone">
      <p className="card">
        <strong>Drop a training log to diagnose it, or a run file to open it</strong>
        It stays on this device.
      </p>
    </div>
  );
}
