/**
 * Release 0.1.0 wrote these two databases in a browser: a tiny model from a folder, and a run of it with a fork and
 * an answer, at step 3. Never rewrite the file.
 */
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { openDB } from "idb";
import { beforeAll, expect, it, vi } from "vitest";
import { browserStore } from "../../src/hub/browser";
import { keptModels } from "../../src/hub/store";
import { loadRun } from "../../src/ui/state/storage/database";
import { emptyLab } from "../../src/ui/state/testing";
import { findKeptModel } from "../../src/worker/languageModel";

const text = gunzipSync(readFileSync(new URL("model-databases-v1.json.gz", import.meta.url))).toString();
const dump = JSON.parse(text, (_, value) => {
  if (value?.base64)
    return new globalThis[value.array](Uint8Array.from(Buffer.from(value.base64, "base64")).buffer);
  return value === "NaN" ? NaN : value;
});
const { runs, stretches, checkpoints } = dump["collapse-lab"];

beforeAll(async () => {
  vi.stubGlobal("navigator", {});
  for (const [name, stores] of Object.entries(dump)) {
    const database = await openDB(name, 1, {
      upgrade(created) {
        for (const [storeName, entries] of Object.entries(stores)) {
          const store = created.createObjectStore(storeName, storeName === "runs" ? { keyPath: "id" } : {});
          for (const { key, value } of entries) store.put(value, store.keyPath ? undefined : key);
        }
      },
    });
    database.close();
  }
});

async function reopened() {
  const test = emptyLab((name, options) => findKeptModel(name, { ...options, threads: 1 }));
  await test.lab.coordinator.resume((await loadRun(runs[0].key)).run);
  return test;
}

it("shows every step of the run without its model", async () => {
  const { lab, state, workers } = await reopened();
  const { experiment, answers } = runs[0].value;
  expect(state()).toMatchObject({ cursor: 3, selected: 1, experiment, answers });
  for (const [armId, { value }] of stretches.entries()) {
    for (const [key, { steps, bySeed }] of Object.entries(value.columns))
      expect(lab.series(armId, key)).toMatchObject({ steps, bySeed });
    expect(value.transcripts).toHaveLength(4);
    for (const [step, transcript] of value.transcripts) {
      expect(await lab.view("policy", armId, step)).toMatchObject({ step, ...transcript });
      const { groups } = await lab.view("why", armId, step);
      expect(groups.map(({ scores }) => scores)).toEqual(
        transcript.groups.map(({ episodes }) => episodes.map(({ reward }) => reward)),
      );
    }
    expect(lab.coordinator.sessions.get(armId).checkpoints).toEqual([checkpoints[armId].value]);
  }
  expect(workers).toEqual([]);
});

it("goes on training with the model that the browser kept", async () => {
  expect(await keptModels(browserStore())).toMatchObject([{ name: "./model", complete: true }]);
  const { lab, state } = await reopened();
  const steps = [];
  // A worker tells of its activity only so often, so each look at the clock must find that time has passed.
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  lab.coordinator.activity.subscribe(
    (arms) => arms[0] && arms[0].phase !== "loading" && steps.push(arms[0].step),
  );
  expect([await lab.runTo(5, "max"), state().fault]).toEqual([true, undefined]);
  expect(Math.min(...steps)).toBe(4);
  expect(lab.valueAt(0, "actor/grad_norm")).toBeGreaterThan(0);
});
