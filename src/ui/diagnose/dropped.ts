// The files of a drop or a file picker, each with its path.
import { checkFileCount, isHidden } from "../../analysis/logs/file";
import type { Chosen } from "../../analysis/logs/messages";

export function chosenOf(files: readonly File[]): Chosen[] {
  return files
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !path.split("/").slice(1).some(isHidden));
}

/** Walks the folders among what was dropped. */
export async function filesIn(dropped: readonly (FileSystemEntry | File)[]): Promise<Chosen[]> {
  const chosen: Chosen[] = [];
  async function visit(entry: FileSystemEntry): Promise<void> {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      return checkFileCount(chosen.push({ path: entry.fullPath.slice(1), file }));
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A folder's entries come in batches, until one is empty.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
        reader.readEntries(resolve, reject),
      );
      if (batch.length === 0) return;
      for (const inner of batch.filter(({ name }) => !isHidden(name))) {
        // One that cannot be opened, such as a broken link, is named among the skipped files as empty.
        await visit(inner).catch((error: unknown) => {
          if (!(error instanceof DOMException)) throw error;
          chosen.push({ path: inner.fullPath.slice(1), file: new Blob() });
        });
      }
    }
  }
  for (const item of dropped) {
    if (item instanceof File) chosen.push({ path: item.name, file: item });
    else await visit(item);
  }
  return chosen;
}
