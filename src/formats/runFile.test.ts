import { describe, expect, it } from "vitest";
import { freshMemory } from "../train/step/context";
import { presetExperiment } from "../ui/state/experiments";
import { NO_ANSWERS } from "./experiment";
import { History } from "./history";
import { readRunFile, writeRunFile } from "./runFile";

const report = (step, metrics, notices = []) => ({ step, metrics, notices, stopped: false });
const floats = (...values) => Float32Array.from(values);
const checkpoint = {
  step: 1,
  updates: 1,
  memory: { ...freshMemory(), more: [0.1] },
  weights: floats(0.1, -0),
  firstMoments: floats(1e-40, 2),
  secondMoments: floats(3, 4),
};

const history = new History(2);
history.append([report(0, { a: 1, mi: null }), report(0, { a: 3, mi: 2 })]);
history.append([
  report(1, { a: 0.1 + 0.2 }, [{ kind: "non-finite-reward", message: "Hm." }]),
  report(1, { a: 5 }),
]);

const run = {
  experiment: presetExperiment("template-collapse", { seeds: 2 }),
  answers: { ...NO_ANSWERS, name: "Zoë" },
  selected: 0,
  origin: { envVersion: 1, baseHash: "abc" },
  backend: "wasm",
  recordings: new Map([[0, { history, checkpoints: [[checkpoint, checkpoint]], ended: "stopped" }]]),
};
const text = writeRunFile(run);
const ZEROS = "AAAAAAAAAAA=";
const DEEP = "[".repeat(1e5) + "]".repeat(1e5);

function edited(edit) {
  const json = JSON.parse(text);
  edit(json, json.recordings[0]);
  return JSON.stringify(json);
}

describe("a history", () => {
  it("leaves a value that could not be computed out of the mean, and never takes it for 0", () => {
    expect(history.columns.get("mi")).toEqual({
      steps: [0],
      bySeed: [[NaN], [2]],
      mean: [2],
      low: [2],
      high: [2],
    });
    expect(history.reports(0)).toEqual([report(0, { a: 1, mi: null })]);
  });
});

describe("a run file", () => {
  it("from before checksums and methods' memories is read in today's form", () => {
    const older = edited((_, { checkpoints: [first] }) => {
      first.memory.phase = "liquid";
      delete first.checksum;
    });
    const methods = { "rewardTerm/carl-coherence": { phase: "liquid" } };
    expect(readRunFile(older).recordings.get(0).checkpoints[0][0]).toEqual({
      ...checkpoint,
      memory: { ...checkpoint.memory, methods },
    });
  });

  it("gives back every number bit for bit, however it is laid out", () => {
    expect(readRunFile(text)).toEqual(run);
    expect(readRunFile(JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n"))).toEqual(run);
  });

  it("puts names on one line, and fills in an empty one", () => {
    const { experiment } = readRunFile(
      edited((json) =>
        Object.assign(json.experiment, {
          title: " a\n\tb\0",
          arms: [{ ...json.experiment.arms[0], name: "" }],
        }),
      ),
    );
    expect([experiment.title, experiment.arms[0].name]).toEqual(["a b", "Unnamed"]);
  });

  it.each([
    ["", /empty/],
    ["step,reward\n0,1", /not a run file/],
    ['{"step":0}\n{"step":1}', /not a run file/],
    [text.slice(0, -40), /cut short/],
    [edited((json) => (json.version = 2)), /newer version.*format 2/],
    [edited((json) => (json.version = "1")), /"version" is missing or damaged/],
    [edited((json) => delete json.origin), /"origin" is missing/],
    [edited((json) => (json.recordings = [])), /arms are missing/],
    [edited((json) => (json.experiment.config.groups = 0)), /groups must be/],
    [edited((_, arm) => (arm.history.last = 1e12)), /history.last/],
    [edited((_, arm) => arm.history.columns.a.steps.reverse()), /columns.a.steps/],
    [edited((_, arm) => arm.history.columns.a.bySeed[1].pop()), /metrics do not fit/],
    [edited((_, arm) => arm.checkpoints.pop()), /checkpoints do not fit/],
    [edited((_, arm) => (arm.checkpoints[0].weights = "AAAA")), /checkpoint is damaged/],
    [edited((_, arm) => (arm.checkpoints[0].weights = "AADAfwAAwH8=")), /checkpoint is damaged/],
    [edited((_, arm) => (arm.checkpoints[0].memory = null)), /checkpoints.0.memory" is missing or damaged/],
    [edited((_, arm) => (arm.checkpoints[0].memory.earlyStops.fired = 3)), /earlyStops.fired" is missing/],
    [edited((_, arm) => (arm.checkpoints[0].memory.phase = "plasma")), /memory.phase" is missing/],
    [edited((_, arm) => (arm.checkpoints[0].firstMoments = ZEROS)), /changed since it was saved/],
    [edited((_, arm) => (arm.checkpoints[0].updates = 7)), /changed since it was saved/],
    [
      edited((_, arm) => Object.assign(arm.checkpoints[0], { weights: ZEROS, checksum: undefined })),
      /every weight is 0/,
    ],
    [text.replace('"more":[0.1]', `"more":${DEEP}`), /nested more than 64 levels deep/],
    [text.replace('"seed":1', `"seed":${DEEP}`), /nested more than 64 levels deep/],
  ])("names the cause of a refusal (%#)", (broken, message) => {
    expect(() => readRunFile(broken)).toThrow(message);
  });
});
