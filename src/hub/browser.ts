/** Models in the browser: kept in IndexedDB, where the page and its workers both find them. */
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import { InputError } from "../config/errors";
import type { Folder, StoredFile } from "./folder";
import type { Manifest, ModelStore } from "./store";

interface Schema extends DBSchema {
  manifests: { key: string; value: Manifest };
  /** The key ends with the offsets of the piece's end and start, so that keys alone give a file's size. */
  pieces: { key: [model: string, file: string, end: number, start: number]; value: Uint8Array };
}

const DATABASE = "collapse-lab-models";

/** The pieces of a file, or of a whole model. An array sorts after every number and string. */
function piecesUnder(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

export function browserStore(): ModelStore & { models(): Promise<string[]> } {
  let opening: Promise<IDBPDatabase<Schema>> | undefined;
  const open = async (): Promise<IDBPDatabase<Schema>> => {
    try {
      return await (opening ??= openDB<Schema>(DATABASE, 1, {
        upgrade(database) {
          database.createObjectStore("manifests");
          database.createObjectStore("pieces");
        },
        terminated: () => (opening = undefined),
      }));
    } catch {
      opening = undefined;
      throw new InputError(
        "This browser lets the page store nothing, so it cannot keep a model. Allow site data.",
      );
    }
  };

  async function file(model: string, name: string): Promise<StoredFile> {
    const database = await open();
    const keys = await database.getAllKeys("pieces", piecesUnder(model, name));
    // Tensors are read in order, and most are smaller than a piece.
    let last: { key: unknown; piece: Promise<Uint8Array | undefined> } | undefined;
    return {
      size: keys.at(-1)?.[2] ?? 0,
      async bytes(from, to) {
        const bytes = new Uint8Array(to - from);
        for (const key of keys) {
          const [, , end, start] = key;
          if (end <= from || start >= to) continue;
          if (last?.key !== key) last = { key, piece: database.get("pieces", key) };
          const piece = await last.piece;
          if (!piece) throw new InputError(`${model} was removed from this browser while it was being read.`);
          bytes.set(piece.subarray(Math.max(0, from - start), to - start), Math.max(0, start - from));
        }
        return bytes;
      },
    };
  }

  return {
    place: "this browser's storage",
    models: async () => (await open()).getAllKeys("manifests"),
    manifest: async (model) => (await open()).get("manifests", model),
    setManifest: async (model, manifest) => void (await (await open()).put("manifests", manifest, model)),
    file,
    write: async (model, name, at, bytes) =>
      void (await (await open()).put("pieces", bytes, [model, name, at + bytes.length, at])),
    async remove(model, name) {
      const transaction = (await open()).transaction(["manifests", "pieces"], "readwrite");
      await Promise.all([
        transaction.objectStore("pieces").delete(name ? piecesUnder(model, name) : piecesUnder(model)),
        name ?? transaction.objectStore("manifests").delete(model),
        transaction.done,
      ]);
    },
    async freeBytes() {
      const { quota, usage = 0 } = (await globalThis.navigator?.storage?.estimate?.()) ?? {};
      return quota === undefined ? undefined : quota - usage;
    },
  };
}

export function pickedFolder(picked: readonly File[]): Folder {
  const name = picked[0]?.webkitRelativePath?.split("/")[0] || "The folder";
  const pathOf = (file: File): string => file.webkitRelativePath?.slice(name.length + 1) || file.name;
  const stored = (file: File): StoredFile => ({
    size: file.size,
    bytes: async (from, to) => new Uint8Array(await file.slice(from, to).arrayBuffer()),
  });
  return { name, files: new Map(picked.map((file) => [pathOf(file), stored(file)])) };
}

/** Browsers round the device's memory to a power of two, and some do not tell it. This is the most it can be. */
export function deviceMemory(): number | undefined {
  const { deviceMemory: gibibytes } = navigator as { deviceMemory?: number };
  return gibibytes && 1.5 * gibibytes * 2 ** 30;
}
