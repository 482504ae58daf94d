import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { presetConfig } from "../config/presets";
import { trainJob } from "../train/run/job";
import { Run } from "../train/run/run";
import { testStore } from "../train/testing";
import { forgetJob, keepJobsIn } from "./recorder";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
afterAll(() => rmSync(folder, { recursive: true }));

it("a job that was cut short goes on from its last save, to the same reports", async () => {
  const config = presetConfig("bandit-lock-in", { groups: 4, "metrics.validationSize": 16 });
  const job = { config, seed: 1, changes: [], steps: 7, measureAtEnd: true };
  const whole = await trainJob(job, { store: testStore });

  // Each step takes two seconds, so steps 2 and 5 are saved.
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const host = { store: testStore, keep: keepJobsIn(folder) };
  await trainJob(job, host, ({ step }) => {
    now += 2000;
    if (step === 7) throw new Error("killed");
  });
  const advance = vi.spyOn(Run.prototype, "advance");
  expect(await trainJob(job, host)).toEqual(whole);
  expect(advance).toHaveBeenCalledTimes(2);

  const path = join(folder, readdirSync(folder)[0]);
  writeFileSync(path, readFileSync(path, "utf8").replace(/"baseHash":"\w+"/, '"baseHash":"0"'));
  expect(await trainJob(job, host)).toEqual(whole);
  expect(advance).toHaveBeenCalledTimes(2 + 8);

  writeFileSync(join(folder, `.${basename(path)}.${crypto.randomUUID()}.partial`), "");
  await forgetJob(folder, job);
  expect(readdirSync(folder)).toEqual([]);
});
