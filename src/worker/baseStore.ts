import { openDB } from "idb";
import type { BaseStore } from "../train/run/base";

const STORE = "bases";

/** Shipped base policies come from the page's host. Those that were warm-started here stay in IndexedDB. */
export function browserBaseStore(baseUrl: string): BaseStore {
  const inMemory = new Map<string, Uint8Array>();
  const open = async () =>
    openDB("collapse-lab-bases", 1, { upgrade: (database) => void database.createObjectStore(STORE) });
  // Full or blocked storage costs only another warm start.
  const ignore = () => undefined;

  return {
    async read(file) {
      const known = inMemory.get(file);
      if (known) return known;
      const response = await fetch(new URL(file, baseUrl)).catch(ignore);
      if (!response?.ok)
        throw new Error(`The base policy ${file} could not be loaded. Check the connection.`);
      const bytes = new Uint8Array(await response.arrayBuffer());
      inMemory.set(file, bytes);
      return bytes;
    },
    cache: {
      get: async (key) =>
        inMemory.get(key) ??
        open()
          .then((database) => database.get(STORE, key))
          .catch(ignore),
      async set(key, bytes) {
        inMemory.set(key, bytes);
        await open()
          .then((database) => database.put(STORE, bytes, key))
          .catch(ignore);
      },
    },
  };
}
