/** The first release stored this sweep, of which three runs in four had ended, and made the table. Never rewrite them. */
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { openDB } from "idb";
import { expect, it, vi } from "vitest";
import { tablesOf } from "../../src/analysis/sweep/outputs";
import { trainJob } from "../../src/train/run/job";
import { testStore } from "../../src/train/testing";
import { Sweeper } from "../../src/ui/experiments/sweeper";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

it("opens and resumes a sweep from a database of version 1", async () => {
  const dump = JSON.parse(read("sweeps-database-v1.json"));
  const database = await openDB("collapse-lab-sweeps", dump.version, {
    upgrade(created) {
      const sweeps = created.createObjectStore("sweeps", { keyPath: "id" });
      for (const { value } of dump.sweeps) sweeps.put(value);
      const runs = created.createObjectStore("runs");
      for (const { key, value } of dump.runs) runs.put(value, key);
    },
  });
  database.close();
  vi.stubGlobal("navigator", {});
  const trained = [];
  const sweeper = new Sweeper(async (jobs, { onResult }) => {
    trained.push(...jobs);
    for (const [place, job] of jobs.entries())
      await onResult(place, await trainJob(job, { store: testStore }));
  });

  await sweeper.restore();
  expect(sweeper.store.getState().saved).toMatchObject([{ id: dump.sweeps[0].key, ended: 3 }]);
  let table = "";
  for await (const part of tablesOf(sweeper.results())["runs.csv"]()) table += part;
  expect(table).toBe(read("sweeps-database-v1.csv"));

  await sweeper.resume();
  const changes = [
    { step: 1, path: "entropyCoef", value: 0.01 },
    { step: 2, path: "filter.enabled", value: true },
  ];
  expect(trained).toMatchObject([{ seed: 4, steps: 3, changes, config: { env: "bandit", groups: 4 } }]);
  // The stored runs were last probed at step 2, so the new one counts at that step too.
  const [, , unfiltered, filtered] = sweeper.store.getState().digests;
  const { steps, values } = filtered.tracks["probe/mi"];
  expect([steps, filtered.finals["probe/mi"]]).toEqual([[0, 2, 3], values[1]]);
  expect(values[0]).toBeCloseTo(unfiltered.tracks["probe/mi"].values[0], 10);
});
