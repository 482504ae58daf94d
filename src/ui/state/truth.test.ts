/** Whatever the user does, a number belongs to its label, and arms differ only in what their names and markers say. */
import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { differences } from "../../config";
import { MAX_ARMS, NO_ANSWERS, specsOf } from "../../formats/experiment";
import { readLink, writeFragment } from "../../formats/link";
import { loadRegistry } from "../../config/plugins/module";
import { valueOf } from "../../config/registry";
import { Autosave } from "./storage/autosave";
import { armOf, changeArm, forkArm, replaceFuture, scheduleOf, withoutArm } from "./arms";
import { withRamp } from "./changes";
import { settingsAt } from "./controlled";
import { presetExperiment } from "./experiments";
import { markersOf } from "./markers";
import { withNames } from "./names";
import { emptyLab, localTrainer, moduleOf } from "./testing";

const RUNS = Number(process.env.LAB_PROPERTY_RUNS ?? 15);
const TINY = { groups: 4, "metrics.validationSize": 4, "metrics.probeEvery": 3, "metrics.validateEvery": 4 };
/** Each metric, and the setting that says how often it is measured. */
const METRICS = {
  "actor/grad_norm": undefined,
  "probe/entropy": "metrics.probeEvery",
  "val/success": "metrics.validateEvery",
};

/** A controller that switches the filter by what it sees, and remembers something. */
const RESCUE = `export default { name: "rescue", control(metrics, { memory }) {
  memory.steps = (memory.steps ?? 0) + 1;
  if (memory.steps % 3 === 0) return { "filter.enabled": metrics["reward/mean"] < 0.3 };
} };`;
const registry = await loadRegistry([moduleOf(RESCUE)]);

const CHANGE = fc.constantFrom(
  { entropyCoef: 0.05 },
  { entropyCoef: 0.1 },
  { klCoef: 0.05 },
  { "filter.enabled": true },
  { "filter.enabled": false },
  { algorithm: "dapo" },
  { algorithm: "grpo" },
  { "metrics.probeEvery": 0 },
  { "metrics.probeEvery": 2 },
  { "rescue.enabled": true },
  { "rescue.enabled": false },
);
const of = (kind, value = fc.constant(undefined), weight = 1) => ({
  weight,
  arbitrary: value.map((given) => [kind, given]),
});
const ACTION = fc.oneof(
  of("playFor", fc.integer({ min: 1, max: 9 }), 4),
  of("play"),
  of("pause"),
  of("scrub", fc.integer({ min: 0, max: 10 }), 4),
  of("fork", fc.option(CHANGE, { nil: {}, freq: 2 }), 2),
  of("randomControl"),
  of("flip", undefined, 2),
  of("change", CHANGE, 3),
  of("ramp", fc.integer({ min: -2, max: 3 })),
  of("removeRamp"),
  of("select", fc.nat(3)),
  of("rename"),
  of("remove"),
  of("reload"),
);

/** The arm's settings, trained from step 0 with no lab around them. */
async function plainRun(experiment, arm, last) {
  const trainer = localTrainer();
  const [environments, specs] = [[moduleOf(RESCUE)], specsOf(experiment, arm)];
  await trainer.open({ backend: "wasm", baseUrl: "", environments, specs }, () => undefined);
  const metrics = [];
  while (metrics.length <= last) {
    const { steps } = await trainer.advance(arm.changes, last);
    metrics.push(...steps.map(([report]) => report.metrics));
  }
  const question = {
    question: { kind: "why" },
    changes: arm.changes,
    step: last,
    orLater: false,
    nearest: -1,
  };
  return { metrics, why: async () => (await trainer.inspect(question)).finding };
}

/** As scheduled. `settingsAt` works out each arm's timeline only once. */
const armConfig = ({ config }, { changes }, step) =>
  settingsAt({ config, changes }, () => ({ steps: [] }), step);

/** The steps at which any of these arms can begin to differ from what it was. */
const turningPoints = (...arms) => [1, ...arms.flatMap(({ changes }) => changes.map(({ step }) => step))];

const isTyped = ({ name }) => name.startsWith("Mine");
/** The parts of a name that speak of a setting. An algorithm stands for what it brings, and a controller for the filter. */
function partsOn(path, { name }) {
  const own = { "filter.enabled": "filter", "filter.strategy": "random|Filter rule", algorithm: "DAPO|GRPO" };
  const words = [own[path] ?? registry.settings[path].label];
  if (path.startsWith("filter.")) words.push("rescue");
  if (path !== "filter.enabled" && path in registry.algorithms.dapo.settings) words.push("DAPO");
  return name
    .replace(/ \(\d\)$/, "")
    .split(", ")
    .filter((part) => new RegExp(words.join("|"), "i").test(part));
}

/** Whatever a name says of the filter or of a number holds at every step that it speaks of. */
function expectTrueNames(experiment) {
  for (const arm of experiment.arms.filter((arm) => !isTyped(arm))) {
    for (const part of arm.name.replace(/ \(\d\)$/, "").split(", ")) {
      const [, what, from, until = Infinity] = /^(.*?)(?: from (\d+))?(?: until (\d+))?$/.exec(part);
      const [, label, value] = /^(Entropy bonus|KL penalty) ([\d.]+)$/.exec(what) ?? [];
      const steps = turningPoints(arm).filter((step) => step >= from && step <= until);
      for (const step of [...steps, Math.min(until, 1000)]) {
        const config = armConfig(experiment, arm, step);
        const filter = `${config["filter.enabled"] ? "" : "no "}${config["filter.strategy"] === "random" ? "random " : ""}filter`;
        const where = `“${arm.name}” at step ${step}`;
        if (/^(no )?(random )?filter$/i.test(what)) expect(what.toLowerCase(), where).toBe(filter);
        if (label)
          expect(config[label === "KL penalty" ? "klCoef" : "entropyCoef"], where).toBeCloseTo(
            Number(value),
            5,
          );
      }
    }
  }
}

/** Two arms that differ in a setting, at any step, have names that differ in what they say of it. */
function expectNamesToSayHow(experiment) {
  const named = experiment.arms.filter((arm) => !isTyped(arm));
  expect(new Set(named.map(({ name }) => name)).size).toBe(named.length);
  for (const [a, b] of named.flatMap((a, index) => named.slice(index + 1).map((b) => [a, b]))) {
    // A name that has no room left says how many differences it leaves out.
    if ([a, b].some(({ name }) => / and \d+ more/.test(name))) continue;
    const steps = turningPoints(a, b).flatMap((step) => [step, step + 1]);
    const paths = steps.flatMap((step) =>
      differences(...[a, b].map((arm) => armConfig(experiment, arm, step))),
    );
    for (const path of new Set(paths))
      expect(partsOn(path, a), `${path} in “${a.name}” and “${b.name}”`).not.toEqual(partsOn(path, b));
  }
}

function expectEveryChangeMarked(experiment) {
  const markers = markersOf(experiment);
  for (const arm of experiment.arms) {
    for (const step of turningPoints(arm).filter((step) => step > (arm.fork?.step ?? 0))) {
      const others = { changes: arm.changes.filter((change) => change.step !== step) };
      const [before, after] = [others, arm].map((each) => armConfig(experiment, each, step));
      const label = markers.find((marker) => marker.armId === arm.id && marker.step === step)?.label ?? "";
      const bundle =
        before.algorithm === after.algorithm ? {} : registry.algorithms[after.algorithm].settings;
      for (const path of differences(before, after).filter((path) => bundle[path] !== after[path]))
        expect(label, `the marker of step ${step}`).toContain(registry.settings[path].label);
    }
  }
}

/** A new arm differs from its parent, at every step, only in what was asked for. */
function expectOnlyAskedDifferences(experiment, arm, asked) {
  const parent = armOf(experiment, arm.fork.parent);
  const bundles = asked.algorithm ? Object.keys(registry.algorithms.dapo.settings) : [];
  for (const step of turningPoints(arm, parent)) {
    const differing = differences(armConfig(experiment, parent, step), armConfig(experiment, arm, step));
    // A controller that is switched off leaves its last values behind.
    const left = asked["rescue.enabled"] === false ? ["filter.enabled"] : [];
    const unasked = differing.filter((path) => !(path in asked) && ![...bundles, ...left].includes(path));
    expect(unasked, `“${arm.name}” against its parent at step ${step}`).toEqual([]);
  }
}

/** A user at a lab, who notes every number that it ever offers to show. */
class User {
  /** By arm: its latest settings, each [step, metric, value] and each [step, settings] that was shown. */
  seen = new Map();
  labs = 0;

  async open(start) {
    Object.assign(this, emptyLab());
    this.lab.store.setState({ registry });
    const { lab } = this;
    this.autosave = new Autosave(lab.coordinator);
    this.labs++;
    this.stopNoting = lab.store.subscribe(() => this.note());
    await start(lab);
    lab.setSpeed(10);
    await this.until(({ head }) => head >= 0);
  }

  note() {
    const { experiment, cursor } = this.state();
    for (const arm of experiment.arms) {
      // A reloaded lab may give a removed arm's id to another.
      const key = `${this.labs}/${arm.id}`;
      const { shown = [], settings = [] } = this.seen.get(key) ?? {};
      for (const metric in METRICS) {
        const value = this.lab.valueAt(arm.id, metric);
        if (value !== undefined) shown.push([cursor, metric, value]);
      }
      if (this.lab.hasReached(arm.id)) settings.push([cursor, this.lab.settings(arm.id, cursor)]);
      this.seen.set(key, { experiment, arm, shown, settings });
    }
  }

  async rest() {
    this.lab.pause();
    await this.until(({ status }) => status !== "playing");
  }

  /** Gives the settings that a new arm may differ in. */
  async do(kind, given) {
    const { lab } = this;
    const { experiment, selected, head } = this.state();
    const next = lab.nextStep();
    if (kind === "playFor") await lab.runTo(next + given, "max");
    else if (kind === "play") lab.play();
    else if (kind === "pause") await this.rest();
    else if (kind === "scrub") lab.setCursor((head * given) / 10);
    else if (kind === "fork") lab.fork(given);
    else if (kind === "select") lab.select(experiment.arms[given % experiment.arms.length].id);
    else if (kind === "rename") lab.renameArm(selected, `Mine, number ${selected}`);
    else if (kind === "remove") lab.removeArm(selected);
    else if (kind === "reload") await this.reload();
    else if (kind === "change" && lab.set(given)) {
      for (const path in given) expect(valueOf(lab.settings(undefined, next), path), path).toBe(given[path]);
    } else if (kind === "ramp") {
      const from = Math.max(1, next + given);
      lab.addRamp({ path: "entropyCoef", from, until: from + 6, start: 0.1, end: 0 });
      return { entropyCoef: true };
    } else if (kind === "removeRamp") {
      const ramp = armOf(experiment, selected).changes.findLast((change) => change.ramp);
      if (ramp) lab.removeRamp(ramp);
      return { entropyCoef: true };
    } else if (kind === "flip") {
      lab.setRemedy(!lab.settings()["filter.enabled"]);
      return { "filter.enabled": true };
    } else if (kind === "randomControl") {
      lab.forkRandomControl();
      return { "filter.enabled": true, "filter.strategy": "random" };
    }
    return given;
  }

  async reload() {
    await this.rest();
    await this.autosave.flush();
    const { savedId } = this.autosave.store.getState();
    const { experiment } = readLink(writeFragment(this.state().experiment), registry);
    this.close();
    await this.autosave.flush();
    await this.open((lab) =>
      savedId
        ? this.autosave.open(savedId, `reload ${this.labs}`)
        : lab.coordinator.begin(experiment, NO_ANSWERS),
    );
    expect(this.state().experiment).toEqual(experiment);
  }

  close() {
    this.stopNoting();
    for (const worker of this.workers) worker.terminate();
  }
}

async function expectPlainNumbers({ experiment, arm, shown, settings }) {
  const { metrics } = await plainRun(experiment, arm, Math.max(0, ...shown.map(([step]) => step)));
  for (const [step, config] of settings) {
    for (const path of ["filter.enabled", "entropyCoef"]) {
      const trained = metrics[step][`setting/${path}`] ?? armConfig(experiment, arm, step)[path];
      expect(Number(config[path]), `${path} of “${arm.name}” at step ${step}`).toBe(Number(trained));
    }
  }
  for (const [step, metric, value] of shown) {
    const every = METRICS[metric] ? armConfig(experiment, arm, step)[METRICS[metric]] : 1;
    const span = metrics.slice(Math.max(0, step - every + 1), step + 1);
    const latest = span.findLast((each) => metric in each)?.[metric];
    if (value !== latest) expect(value, `${metric} of “${arm.name}” at step ${step}`).toBe(latest);
  }
}

/** Left alone, every arm comes to the cursor, and its view there is a plain run's. */
async function expectToSettle(user) {
  const { lab } = user;
  await user.rest();
  const { experiment, cursor } = user.state();
  for (const arm of experiment.arms) {
    const stop = lab.feeds.watch("why", arm.id, () => undefined);
    await vi.waitUntil(() => !lab.feeds.read("why", arm.id).pending, { interval: 2, timeout: 60_000 });
    const plain = await plainRun(experiment, arm, cursor);
    expect(lab.feeds.read("why", arm.id).data, `the view of “${arm.name}”`).toEqual(await plain.why());
    expect(lab.valueAt(arm.id, "actor/grad_norm")).toBe(plain.metrics[cursor]["actor/grad_norm"]);
    stop();
  }
}

it("shows only the numbers of a plain run, under names and markers that are true", async () => {
  let checked = 0;
  const property = fc.asyncProperty(
    fc.array(ACTION, { minLength: 1, maxLength: 20, size: "max" }),
    async (actions) => {
      vi.stubGlobal("indexedDB", new IDBFactory());
      const user = new User();
      await user.open((lab) => lab.loadPreset("bandit-lock-in", { overrides: TINY }));
      try {
        for (const [kind, given] of actions) {
          const before = user.state().experiment.arms;
          const asked = await user.do(kind, given);
          const { experiment } = user.state();
          for (const arm of experiment.arms.filter(({ id }) => before.every((old) => old.id !== id)))
            expectOnlyAskedDifferences(experiment, arm, asked);
          expectTrueNames(experiment);
          expectNamesToSayHow(experiment);
          expectEveryChangeMarked(experiment);
        }
        await expectToSettle(user);
      } finally {
        user.close();
      }
      for (const seen of user.seen.values()) {
        await expectPlainNumbers(seen);
        checked += seen.shown.length;
      }
    },
  );
  await fc.assert(property, { seed: 12, numRuns: RUNS });
  expect(checked).toBeGreaterThan(20 * RUNS);
}, 900_000);

/** The same of the names alone, which needs no training and so can try many more histories. */
it("names arms after every difference, whatever their history", async () => {
  const random = { "filter.enabled": true, "filter.strategy": "random" };
  const edits = {
    fork: (from, parent, step, change, id) => forkArm(from, { id, fork: { parent, step } }, change),
    change: (from, armId, step, change) => changeArm(from, armId, step + 1, change),
    ramp(from, armId, step) {
      const ramp = { step: step + 1, path: "entropyCoef", value: 0.1, ramp: { until: step + 4, to: 0 } };
      return replaceFuture(from, armId, step, withRamp(scheduleOf(from, armId), ramp));
    },
    remove: (from, armId) => withoutArm(from, armId),
  };
  const kind = fc.constantFrom("fork", "fork", "change", "change", "change", "ramp", "remove");
  const edit = fc.tuple(kind, fc.nat(3), fc.nat(6), fc.oneof(CHANGE, fc.constantFrom({}, random)));
  const start = presetExperiment("bandit-lock-in", { registry });
  const property = fc.property(fc.array(edit, { maxLength: 8, size: "max" }), (actions) => {
    let experiment = start;
    for (const [id, [kind, place, step, change]] of actions.entries()) {
      const { arms } = experiment;
      if (arms.length === { fork: MAX_ARMS, remove: 1 }[kind]) continue;
      experiment = edits[kind](experiment, arms[place % arms.length].id, step, change, id + 1);
    }
    for (const check of [expectTrueNames, expectNamesToSayHow]) check((experiment = withNames(experiment)));
  });
  fc.assert(property, { seed: 12, numRuns: 10 * RUNS });
}, 900_000);
