/** The folder was written by the first release that had sweeps. Never rewrite it. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cli } from "../../scripts/build.mjs";

const RELEASED = "tests/released/sweep-v1";

it.each([
  ["without training", [], "Runs to train: 0, after 2"],
  ["of which one run is missing", ["0001.json.gz"], "Runs to train: 1, after 1"],
])("resumes a sweep's folder of version 1 %s, and gives its summary again", async (_, missing, said) => {
  const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const filter = (path) => ![".csv", ...missing].some((end) => path.endsWith(end));
  cpSync(RELEASED, folder, { recursive: true, filter });
  const flags = JSON.parse(readFileSync(join(folder, "sweep.json"), "utf8"))
    .command.split(" ")
    .slice(1);
  const { stderr } = spawnSync(process.execPath, [await cli(), ...flags, "--out", folder], {
    encoding: "utf8",
  });
  expect(stderr).toContain(said);
  expect(stderr).toContain("In 2 of 2 runs, Success counts as last measured, at step 0.");
  const [now, then] = [folder, RELEASED].map((each) => readFileSync(join(each, "summary.csv"), "utf8"));
  // A run that is trained now may report metrics that the release did not have.
  if (missing.length > 0) expect(now.split("\n")).toEqual(expect.arrayContaining(then.split("\n")));
  else expect(now).toBe(then);
});
