import type { Device } from "./device";
import type { Pointer } from "./routines";

/** Row i has the list items[starts[i] … starts[i + 1]). An index into `items` is an entry. */
export interface Lists {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** Lists of `count` rows, from each one's length and a function that writes its items from an entry on. */
export function listsOf(
  count: number,
  lengthOf: (row: number) => number,
  write: (row: number, items: Int32Array, entry: number) => void,
): Lists {
  const starts = new Int32Array(count + 1);
  for (let row = 0; row < count; row++) starts[row + 1] = starts[row] + lengthOf(row);
  const items = new Int32Array(starts[count]);
  for (let row = 0; row < count; row++) if (starts[row + 1] > starts[row]) write(row, items, starts[row]);
  return { starts, items };
}

/** Lists of one item each, and empty ones for negative indices. */
export function singletons(indices: Int32Array): Lists {
  const write = (row: number, items: Int32Array, entry: number): void => void (items[entry] = indices[row]);
  return listsOf(indices.length, (row) => Number(indices[row] >= 0), write);
}

/**
 * For each of `targets` items, which of the first `rows` rows list it, and at which entry. With this a
 * gradient is gathered and not scattered, so a GPU needs no atomics and adds in a fixed order.
 */
export function transposed(
  { starts, items }: Lists,
  targets: number,
  rows = starts.length - 1,
): Lists & { readonly entries: Int32Array } {
  const total = starts[rows];
  const result = {
    starts: new Int32Array(targets + 1),
    items: new Int32Array(total),
    entries: new Int32Array(total),
  };
  for (let entry = 0; entry < total; entry++) result.starts[items[entry] + 1]++;
  for (let target = 0; target < targets; target++) result.starts[target + 1] += result.starts[target];
  const free = result.starts.slice();
  for (let row = 0; row < rows; row++) {
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      const slot = free[items[entry]]++;
      result.items[slot] = row;
      result.entries[slot] = entry;
    }
  }
  return result;
}

/** Lists on a device, in the order in which routines take them. */
export type UploadedLists = readonly [starts: Pointer, items: Pointer];

export function uploadLists(device: Device, { starts, items }: Lists): UploadedLists {
  return [device.upload(starts), device.upload(items)];
}

/** Takes a gradient back through a sum over lists: each of the `targets` rows of `out` gets Σ dy of those that list it. */
export function sumBackward(
  device: Device,
  lists: Lists,
  { out, targets, dy, width }: { out: Pointer; targets: number; dy: Pointer; width: number },
): void {
  device.run.sumLists(targets, out, dy, ...uploadLists(device, transposed(lists, targets)), width);
}
