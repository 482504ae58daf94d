import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, it } from "vitest";
import { planOf } from "../sweeps/plan/study";
import { RunFolder } from "./runFolder";
import { readManifest } from "./sweepFolder";

const RELEASED = "tests/released/sweep-v1";
const RUN = "runs/0000.json.gz";
const RECORD = JSON.parse(gunzipSync(readFileSync(join(RELEASED, RUN))));
const DEEP = "[".repeat(200_000) + "]".repeat(200_000);
let path;

beforeEach(() =>
  cpSync(RELEASED, (path = mkdtempSync(join(tmpdir(), "collapse-lab-"))), { recursive: true }),
);
afterEach(() => rmSync(path, { recursive: true }));

async function open() {
  const plan = planOf((await readManifest(path)).sweep);
  return new RunFolder(path, plan).load(plan.runs[0]);
}

const patched = (patch) => JSON.stringify({ ...RECORD, ...patch });
const track = (steps, values) => patched({ tracks: { mi: { steps, values } } });

it.each([
  ["is empty", "{}", '"status" is missing'],
  ["is null", "null", "Its content is missing"],
  ["is cut short", patched({}).slice(0, 99), "not JSON"],
  ["is nested deeply", DEEP, "nested more than"],
  ["has no tracks", patched({ tracks: null }), '"tracks" is missing'],
  ["is a longer run's", patched({ lastStep: 1e9 }), "ends at step 1000000000"],
  ["has a step past its end", track([0, 3], [1, 1]), 'values of "mi"'],
  ["has text for a number", track([0], ["1"]), 'values of "mi"'],
  ["unpacks past the limit", " ".repeat(3e6) + patched({}), "unpacks to more than 2 MB"],
])("names a record that %s, and says what to do", async (_, text, cause) => {
  writeFileSync(join(path, RUN), gzipSync(text));
  await expect(open()).rejects.toThrow(new RegExp(`0000.json.gz" cannot be used. .*${cause}.* Delete it`));
});

it("refuses a manifest that is nested deeply, and a folder in a file's place", async () => {
  rmSync(join(path, RUN));
  mkdirSync(join(path, RUN));
  await expect(open()).rejects.toThrow('0000.json.gz" cannot be used. It is not a file.');
  const manifest = readFileSync(join(path, "sweep.json"), "utf8");
  writeFileSync(join(path, "sweep.json"), manifest.replace('"groups": 4', `"groups": ${DEEP}`));
  await expect(open()).rejects.toThrow('sweep.json" cannot be opened. It is nested more than');
});
