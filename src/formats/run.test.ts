import { describe, expect, it } from "vitest";
import { changesOf } from "../cli/spec";
import { presetExperiment } from "../ui/state/experiments";
import { configure, DEFAULTS } from "../config";
import { readLink, writeFragment } from "./link";
import { configAt, timeline } from "../config/run";

const valuesOf = (path, flags, steps) =>
  steps.map((step) => configAt({ config: DEFAULTS, changes: changesOf(flags) }, step)[path]);

describe("a ramp", () => {
  const ramp = ["10:20:entropyCoef=0.5:0.25"];

  it("leaves earlier steps alone, moves in a straight line, and stays at its end", () => {
    expect(valuesOf("entropyCoef", { ramp }, [9, 10, 15, 20, 99])).toEqual([0.001, 0.5, 0.375, 0.25, 0.25]);
  });

  it("goes on through a change of another setting, and ends at a change of its own", () => {
    const at = ["12:algorithm=ppo", "16:entropyCoef=0.1"];
    expect(valuesOf("entropyCoef", { ramp, at }, [15, 16, 20, 21])).toEqual([0.375, 0.1, 0.1, 0.1]);
  });

  it("hands over to one that begins where it ends", () => {
    expect(valuesOf("entropyCoef", { ramp: [...ramp, "20:30:entropyCoef=0.25:0.75"] }, [20, 25, 30])).toEqual(
      [0.25, 0.5, 0.75],
    );
  });

  it("keeps a whole number whole", () => {
    expect(valuesOf("groups", { ramp: ["0:4:groups=4:7"] }, [0, 1, 2, 3, 4])).toEqual([4, 5, 6, 6, 7]);
  });

  it("survives a link", () => {
    const experiment = presetExperiment("template-collapse");
    const arms = [{ ...experiment.arms[0], changes: changesOf({ ramp }) }];
    expect(readLink(writeFragment({ ...experiment, arms })).experiment.arms[0].changes).toEqual([
      { step: 10, path: "entropyCoef", value: 0.5, ramp: { until: 20, to: 0.25 } },
    ]);
  });

  it.each([
    [{ ramp: ["0:300:entropyCoef=0.025"] }, /FIRST:LAST:PATH=FROM:TO/],
    [{ ramp: ["30:30:entropyCoef=0.1:0.2"] }, /last step of a ramp must be a whole number from 31/],
    [{ ramp: ["0:9:entropyCoef=0.1:7"] }, /entropyCoef must be a number from 0 to 1; got "7"/],
    [{ ramp: ["0:9:filter.enabled=0:1"] }, /not a number, so it cannot be ramped/],
    [{ ramp: ["0:9:temperature=1:2"] }, /cannot change during a run/],
    [{ ramp, at: ["10:entropyCoef=0.3"] }, /both begin at step 10/],
    [{ ramp: ["0:9:groups=32:4000"] }, /From step 9: groups × groupSize/],
    [
      { ramp: ["0:9:filter.value=1:4"], at: ["0:filter.enabled=true", "0:filter.strategy=quartile"] },
      /1, 2, 3 or 4/,
    ],
  ])("is refused before training for %j", (flags, message) => {
    expect(() => timeline({ config: DEFAULTS, changes: changesOf(flags) })).toThrow(message);
  });
});

it("holds a method's own settings only while it is in use, or they have been set", () => {
  const using = configure(DEFAULTS, { loss: "clip-cov" });
  expect(using["clip-cov.share"]).toBe(0.0002);
  expect(configure(using, { loss: "ppo" })).toEqual(DEFAULTS);
  expect(configure(configure(using, { "clip-cov.share": 0.1 }), { loss: "ppo" })["clip-cov.share"]).toBe(0.1);
});
