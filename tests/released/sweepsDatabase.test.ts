/** The first release stored this sweep, of which three runs in four had ended, and made the table. Never rewrite them. */
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { openDB } from "idb";
import { expect, it, vi } from "vitest";
import { runsTable } from "../../src/sweeps/results/tables";
import { parseStudy, planOf } from "../../src/sweeps/plan/study";
import { answerJob } from "../../src/train/run/job";
import { testStore } from "../../src/train/testing";
import { listSets, RunSet, useSets } from "../../src/ui/experiments/runSet";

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
  vi.stubGlobal("navigator", { hardwareConcurrency: 1 });
  const trained = [];
  const spawn = (say) => ({
    terminate() {},
    post(job) {
      trained.push(job);
      void answerJob(job, { store: testStore }, say);
    },
  });

  await listSets();
  const { saved } = useSets.getState();
  expect(saved).toMatchObject([{ id: dump.sweeps[0].key, ended: 3 }]);
  const set = RunSet.of(planOf(parseStudy(saved[0].sweep)));
  await set.read(["probe/mi"]);
  let table = "";
  for await (const part of runsTable({ plan: set.plan, ...set.state.getState() })) table += part;
  expect(table).toBe(read("sweeps-database-v1.csv"));

  await set.train(spawn);
  const changes = [
    { step: 1, path: "entropyCoef", value: 0.01 },
    { step: 2, path: "filter.enabled", value: true },
  ];
  expect(trained).toMatchObject([{ seed: 4, steps: 3, changes, config: { env: "bandit", groups: 4 } }]);
  // The stored runs were last probed at step 2, so the new one counts at that step too.
  const [, , unfiltered, filtered] = set.state.getState().digests;
  const { steps, values } = filtered.tracks["probe/mi"];
  expect([steps, filtered.finals["probe/mi"]]).toEqual([[0, 2, 3], values[1]]);
  expect(values[0]).toBeCloseTo(unfiltered.tracks["probe/mi"].values[0], 10);
});
