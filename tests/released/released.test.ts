/** These files were written by the first release. Never rewrite them: add files for a new version beside them. */
import "fake-indexeddb/auto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { openDB } from "idb";
import { expect, it } from "vitest";
import { readLink } from "../../src/formats/link";
import { readRunFile } from "../../src/formats/runFile";
import { emptyLab } from "../../src/ui/state/testing";
import { loadRun } from "../../src/ui/state/storage/database";

const read = (name) => readFileSync(new URL(name, import.meta.url));
const runText = gunzipSync(read("run-v1.json.gz")).toString();
const [recording] = JSON.parse(runText).recordings;

const BONUS = { step: 3, path: "entropyCoef", value: 0.01 };
const EXPERIMENT = {
  title: "Week 3",
  preset: "bandit-lock-in",
  config: { env: "bandit", groups: 8, groupSize: 4, klCoef: 0.001 },
  seed: 5,
  backend: "wasm",
  locked: ["task"],
  questions: ["Which arm is better?"],
};

async function expectToGoOn(stored) {
  const { lab, state } = emptyLab();
  await lab.coordinator.resume(stored);
  expect(state()).toMatchObject({
    cursor: 4,
    experiment: { ...EXPERIMENT, arms: [{ changes: [BONUS] }] },
    answers: { name: "A student", texts: { "question-0": "The risky one." } },
  });
  expect(lab.series(0, "reward/mean").mean).toEqual(recording.history.columns["reward/mean"].bySeed[0]);
  // The probe of the stored weights gives what it gave when they were stored.
  const { rows } = (await lab.view("policy", 0)).probe;
  const surprise = rows.reduce((sum, { problem, logProbs }) => sum - logProbs[problem], 0) / rows.length;
  expect(surprise).toBeCloseTo(lab.valueAt(0, "probe/entropy") * lab.valueAt(0, "probe/length"), 3);
  expect(await lab.runTo(6, "max")).toBe(true);
}

it("opens a link of version 1", () => {
  const filter = {
    name: "Filter",
    fork: { parent: 0, step: 4 },
    changes: [BONUS, { step: 5, path: "filter.enabled", value: true }],
  };
  expect(readLink(read("link-v1.txt").toString()).experiment).toMatchObject({
    ...EXPERIMENT,
    arms: [{ changes: [BONUS] }, filter],
  });
});

it("resumes a run file of version 1", () => expectToGoOn(readRunFile(runText)));

it("resumes a run from a database of version 1", async () => {
  // The dump leaves out the checkpoint's three large arrays, which are the run file's.
  const floats = (key) =>
    new Float32Array(Uint8Array.from(Buffer.from(recording.checkpoints[0][key], "base64")).buffer);
  const dump = JSON.parse(read("database-v1.json").toString(), (key, value) =>
    value === "as in the run file" ? floats(key) : value,
  );
  const database = await openDB("collapse-lab", 1, {
    upgrade(created) {
      const runs = created.createObjectStore("runs", { keyPath: "id" });
      for (const { value } of dump.runs) runs.put(value);
      for (const name of ["stretches", "checkpoints"]) {
        const store = created.createObjectStore(name);
        for (const { key, value } of dump[name]) store.put(value, key);
      }
    },
  });
  database.close();
  await expectToGoOn((await loadRun("released")).run);
});
