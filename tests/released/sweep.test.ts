/** The folder was written by the first release that had sweeps. Never rewrite it. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cli } from "../../scripts/build.mjs";

it("resumes a sweep's folder of version 1 without training, and gives its summary again", async () => {
  const [released, folder] = ["tests/released/sweep-v1", mkdtempSync(join(tmpdir(), "collapse-lab-"))];
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(released, folder, { recursive: true, filter: (path) => !path.endsWith(".csv") });
  const flags = JSON.parse(readFileSync(join(folder, "sweep.json"), "utf8"))
    .command.split(" ")
    .slice(1);
  const { stderr } = spawnSync(process.execPath, [await cli(), ...flags, "--out", folder], {
    encoding: "utf8",
  });
  expect(stderr).toContain("Runs to train: 0, after 2");
  const [now, then] = [folder, released].map((each) => readFileSync(join(each, "summary.csv"), "utf8"));
  expect(now).toBe(then);
});
