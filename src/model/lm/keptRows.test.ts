import { expect, it } from "vitest";
import { openShared } from "../wasm/device";
import { CachedNode } from "./cache";
import { KeptRows } from "./keptRows";

it("keeps the latest rows of one version, and computes the others", async () => {
  const device = await openShared(64, 1);
  const kept = new KeptRows(device, 4 * 4);
  const nodes = [0, 1, 2, 3, 4, 5].map((token) => new CachedNode(undefined, token));
  for (const pair of [nodes.slice(0, 2), nodes.slice(2, 4), nodes.slice(4)]) {
    const { to, confirm } = kept.reserve(pair, 1, [1])!;
    device.write(
      to[0],
      Float32Array.from(pair, ({ token }) => 10 + token),
    );
    confirm();
  }
  async function recalled(version: number): Promise<number[]> {
    const [rows] = await kept.recall(nodes, version, async (missing) => [
      device.upload(Float32Array.from(missing, ({ token }) => 20 + token)),
    ]);
    return [...(await device.read(rows, nodes.length))];
  }
  expect(await recalled(1)).toEqual([20, 21, 12, 13, 14, 15]);
  expect(await recalled(2)).toEqual([20, 21, 22, 23, 24, 25]);
  expect(kept.reserve(nodes, 1, [1])).toBeUndefined();
});
