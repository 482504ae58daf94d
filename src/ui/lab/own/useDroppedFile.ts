import { useEffect, useEffectEvent } from "react";

/** While its component is mounted, takes a file that is dropped anywhere, ahead of the page's own drop zone. */
export function useDroppedFile(onFile: (file: File) => void): void {
  const take = useEffectEvent(onFile);
  useEffect(() => {
    const intercept = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      const [file] = event.dataTransfer.files;
      if (event.type === "drop" && file) take(file);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, intercept, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
}
