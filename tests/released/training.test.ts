// The digests in training-v1.json were written by the release. Never edit them.
import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { advanceTo, testRun } from "../../src/train/testing";
import released from "./training-v1.json";

const digest = (content) => createHash("sha256").update(content).digest("hex").slice(0, 16);

it.each(released.runs)("trains $preset with $settings as the release did", async (pinned) => {
  const run = await testRun(pinned.preset, { ...released.measuring, ...pinned.settings });
  const reports = await advanceTo(run, released.steps);
  const { weights } = await run.checkpoint();
  run.dispose();
  const metrics = reports.map(({ metrics }) => released.keys.map((key) => String(metrics[key])));
  expect({ weights: digest(weights), metrics: digest(JSON.stringify(metrics)) }).toEqual(pinned.digests);
});
