/** The folder was written by the first release that had comparisons, on a suite that has changed. Never rewrite it. */
import "fake-indexeddb/auto";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openDB } from "idb";
import Papa from "papaparse";
import { expect, it, onTestFinished } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { differenceRecords, differencesOf } from "../../src/sweeps/results/differences";
import { parseStudy, planOf } from "../../src/sweeps/plan/study";
import { listSets, RunSet, useSets } from "../../src/ui/experiments/runSet";

const RELEASED = "tests/released/comparison-v2";
const read = (name) => readFileSync(join(RELEASED, name));
const { command, sweep } = JSON.parse(read("sweep.json"));

// With one difference no correction changes anything, so the release's test and interval stand too.
const [{ holm_p, ...row }] = Papa.parse(String(read("differences.csv")), {
  header: true,
  dynamicTyping: true,
}).data;
const EXPECTED = Object.fromEntries(
  Object.entries({ ...row, adjusted_p: holm_p }).map(([key, value]) => [
    key,
    typeof value === "number" ? expect.closeTo(value, 8) : value,
  ]),
);

it("resumes a comparison's folder of version 2 on the task that it ran, and says what that lacked", async () => {
  const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(RELEASED, folder, { recursive: true, filter: (path) => !/(\.csv|0002\.json\.gz)$/.test(path) });
  const flags = [...command.split(" ").slice(1), "--out", folder, "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, [await cli(), ...flags], { encoding: "utf8" });
  expect(stderr).toContain("Runs to train: 1, after 5");
  expect(JSON.parse(stdout).differences).toMatchObject([EXPECTED]);
  expect(readFileSync(join(folder, "figures/differences.svg"), "utf8")).toContain("tried one learning rate");
});

it("opens the same comparison from a browser's database of version 1", async () => {
  const database = await openDB("collapse-lab-sweeps", 1, {
    upgrade(created) {
      const id = JSON.stringify(sweep);
      created.createObjectStore("sweeps", { keyPath: "id" }).put({ id, sweep, usedAt: 1 });
      const runs = created.createObjectStore("runs");
      for (const [index, name] of readdirSync(join(RELEASED, "runs")).sort().entries())
        runs.put(JSON.parse(gunzipSync(read(join("runs", name)))), [id, index]);
    },
  });
  database.close();
  await listSets();
  const set = RunSet.of(planOf(parseStudy(useSets.getState().saved[0].sweep)));
  await set.read(["val/success"]);
  const scored = differencesOf({ plan: set.plan, ...set.state.getState(), metrics: [] });
  expect(differenceRecords(scored)).toMatchObject([EXPECTED]);
});
