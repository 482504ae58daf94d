import { describe, expect, it } from "vitest";
import { advanceEarlyStops, INITIAL_EARLY_STOPS } from "./earlyStop";

const times = (count, evidence) => new Array(count).fill(evidence);

/** What fires when, with the state passing through JSON at every step as it would through a checkpoint. */
function firings(steps) {
  let saved = JSON.stringify(INITIAL_EARLY_STOPS);
  return steps.flatMap((evidence, step) => {
    const { state, fired } = advanceEarlyStops(JSON.parse(saved), evidence);
    saved = JSON.stringify(state);
    return fired.map((stop) => `${stop} at ${step}`);
  });
}

describe("early stops", () => {
  const empty = { keptGroups: 0, rewardStd: 0 };
  const varied = { keptGroups: 4, rewardStd: 2 };
  const flat = { keptGroups: 4, rewardStd: 0.19 };

  it("fire once, on the fifth empty selection in a row", () => {
    const steps = [...times(4, empty), varied, ...times(7, empty), varied, ...times(5, empty)];
    expect(firings(steps)).toEqual(["empty-filtered-steps at 9"]);
  });

  it("leave empty steps out of the variance baseline and streak", () => {
    const steps = [...times(2, empty), ...times(10, varied), ...times(5, flat), empty, ...times(6, flat)];
    expect(firings(steps)).toEqual(["reward-variance-collapse at 22"]);
  });

  it("count validations, not the steps between them", () => {
    const steps = [0, 0.01, 0, 0, 0, 0, 0.009].flatMap((validationSuccess) => [
      { validationSuccess },
      varied,
    ]);
    expect(firings(steps)).toEqual(["low-validation-success at 12"]);
  });
});
