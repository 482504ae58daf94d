import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { SHIPPED_ADAPTERS } from "../../agents/language/warmStart";
import { presetConfig } from "../../config/presets";
import { startBackend } from "./backend";
import { baseFile, buildBase, loadBase, SHIPPED } from "./base";
import { openRun } from "./run";
import { testStore } from "../testing";

it("ships exactly the listed base policies, and each fits its environment", async () => {
  expect(readdirSync(new URL("../../../public/base", import.meta.url)).sort()).toEqual(
    [...SHIPPED.map(baseFile), ...SHIPPED_ADAPTERS].sort(),
  );
  await startBackend("wasm");
  for (const config of SHIPPED) (await openRun({ config, seed: 1, changes: [] }, testStore)).dispose();
});

it("rebuilds a shipped base policy byte for byte", async () => {
  const config = presetConfig("bandit-lock-in", { "bandit.reversed": true });
  expect(Buffer.from(await buildBase(config)).equals(await testStore.read(baseFile(config)))).toBe(true);
});

it("warm-starts a base policy that is not shipped, once", async () => {
  const config = presetConfig("bandit-lock-in", { "reply.looseFormat": true });
  const kept = new Map<string, Uint8Array>();
  let steps = 0;
  const cache = { get: async (key) => kept.get(key), set: async (key, bytes) => void kept.set(key, bytes) };
  const store = { ...testStore, cache, onWarmStart: () => steps++ };
  const first = await loadBase(config, store);
  expect((await loadBase(config, store)).hash).toBe(first.hash);
  expect([steps, [...kept.keys()]]).toEqual([300, ["bandit-v1-looseFormat.bin"]]);
});

it("makes a cached base policy again if it is cut short, and names a shipped one that is", async () => {
  const config = presetConfig("bandit-lock-in", { "reply.looseFormat": true });
  let kept = new Uint8Array(1001);
  const cache = { get: async () => kept, set: async (_, bytes) => void (kept = bytes) };
  const { weights } = await loadBase(config, { ...testStore, cache });
  expect(kept.length).toBe(weights.byteLength);
  expect(weights.length).toBeGreaterThan(50_000);

  const read = async (file) => (await testStore.read(file)).subarray(0, 4000);
  await expect(loadBase(SHIPPED[0], { read })).rejects.toThrow("base/sokoban-v1.bin is damaged");
});
