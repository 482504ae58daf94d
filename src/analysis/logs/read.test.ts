import fc from "fast-check";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { curvesOf } from "./curves";
import { readLog } from "./folder";
import { Tape } from "./formats/tape";
import {
  asConsole,
  asHistory,
  asJsonLines,
  asPanel,
  COLLAPSED,
  ENTROPY,
  HEALTHY,
  MI,
  ragenRun,
  reportOf,
  sourceOf,
  stepsOf,
} from "./testing";

const read = (text, size?) => readLog([sourceOf("job.log", text, size)]);
const steps = async (text) => stepsOf(await read(text));
const findings = async (run) => reportOf(await read(asJsonLines(run)));
const names = ({ runs }) => runs.map((run) => run.name);

const RUN = ragenRun(COLLAPSED, 60);
const FILES = {
  console: asConsole(RUN),
  "JSON lines": asJsonLines(RUN),
  history: asHistory(RUN),
  panel: asPanel([["job", RUN]]),
};
const CLEAN = await steps(FILES["JSON lines"]);

describe("the formats", () => {
  it("give our keys for RAGEN's, on its schedule", () => {
    expect(CLEAN[0]).toEqual({ step: 0, "val-env/Sokoban/success": 0.1, "val/success": 0.1 });
    expect(CLEAN[60]).toMatchObject({
      "val/success": 0.01,
      "reward/mean": -0.9,
      "probe/mi": 0.2,
      "probe/mi_ceiling": 2.079,
      "probe/entropy": 2.7,
      "actor/entropy": 0.7,
    });
    expect(Object.keys(CLEAN[2])).not.toContain("probe/mi");
  });

  describe.each(Object.entries(FILES))("%s", (_, text) => {
    it.each([
      ["clean", text],
      ["with CRLF and a byte-order mark", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
      ["with a title and blank rows", `My run, at each step; "final\n\n${text.replaceAll("\n", "\n\n  \n")}`],
    ])("reads the same %s", async (_, saved) => {
      const log = await read(saved, 61);
      expect(stepsOf(log)).toEqual(CLEAN);
      expect(log.notes).toEqual([]);
      expect(reportOf(log)).toMatchObject({ name: "job", diagnosis: "template-collapse" });
    });

    it("never takes a wrong value from a last line that is cut, wherever that is", async () => {
      const short = { console: asConsole, "JSON lines": asJsonLines, history: asHistory }[_]?.(
        RUN.slice(0, 21),
      );
      const whole = short ?? asPanel([["job", RUN.slice(0, 21)]]);
      for (let end = whole.trimEnd().lastIndexOf("\n") + 1; end < whole.length; end++) {
        const got = await steps(whole.slice(0, end));
        expect(got[19]).toEqual(CLEAN[19]);
        expect(got.length).toBeLessThanOrEqual(21);
        expect(CLEAN[20]).toMatchObject(got[20] ?? {});
      }
    });
  });

  it.each([
    ["semicolons and decimal commas", (text) => text.replaceAll(",", ";").replaceAll(".", ",")],
    ["tabs", (text) => text.replaceAll(",", "\t")],
    ["rows of separators", (text) => `,,,\n${text.replaceAll("\n", "\n,,,\n")}`],
    ["padding", (text) => text.replaceAll(",", " , ")],
    ["an unnamed last column", (text) => text.replace(/$/gm, ",7").replace(",7", ",").replace(/\n,7$/, "\n")],
    ["a second header", (text) => text.replace(/^(.*\n)((.*\n){9})/, "$1$2$1")],
    [
      "the newest row first",
      (text) => text.replace(/\n[^]*/, (rows) => `\n${rows.split("\n").reverse().join("\n")}`),
    ],
  ])("read CSV with %s", async (_, save) => {
    for (const text of [FILES.history, FILES.panel]) expect(await steps(save(text))).toEqual(CLEAN);
  });

  it("read keys in any letter case, and with spaces", async () => {
    expect((await steps(FILES.history.toUpperCase().replaceAll("_", " ")))[60]).toMatchObject({
      "val/success": 0.01,
      "probe/mi": 0.2,
    });
  });

  it("read a cell of text that spans lines and blocks", async () => {
    const log = await read('_step,sample,reward/mean\n1,"up,\n""then""\nleft",0.5\n2,,0.25\n', 7);
    expect(stepsOf(log).map((step) => step["reward/mean"])).toEqual([0.5, 0.25]);
  });

  it("tell a panel's runs apart, whatever their names and lengths", async () => {
    const healthy = ragenRun(HEALTHY, 40);
    const log = await read(
      asPanel([
        ["ppo - top-p, 0.9", RUN],
        ["twin", healthy],
        ["twin", RUN],
      ]),
    );
    expect(names(log)).toEqual(["ppo - top-p, 0.9", "twin", "twin (2)"]);
    expect(log.runs.map((_, run) => reportOf(log, run).diagnosis)).toEqual([
      "template-collapse",
      "healthy",
      "template-collapse",
    ]);
    expect(stepsOf(log, 1)).toEqual(await steps(asConsole(healthy)));
  });

  it("tell our arms and seeds apart", async () => {
    const rows = (arm, seed) => [0, 1, 2].map((step) => `${arm},${seed},${step},,${seed}\n`).join("");
    const header = "arm,seed,step,changes,reward/mean\n";
    expect(names(await read(header + rows("'=a", 1) + rows("b", 1) + rows("b", 1)))).toEqual([
      "=a",
      "b",
      "b (2)",
    ]);
    expect(names(await read(header + rows("a b", 1).replace(" ", "\u00a0")))).toEqual(["a b"]);
    expect(names(await read(`${header}${rows("a", 1)}Total,3,3,,3\n`))).toEqual(["a"]);
    expect(names(await read(header + rows("a", 1) + rows("a", 2)))).toEqual(["a, seed 1", "a, seed 2"]);
  });
});

describe("values", () => {
  it.each([
    ["1e-06", 1e-6],
    ["np.float32(-0.625)", -0.625],
    ["tensor(0.5, device='cuda:0')", 0.5],
    ["0.5 [repeated 3x across cluster]", 0.5],
    ["nan", undefined],
    ["np.float64(nan)", undefined],
    ["-inf", undefined],
  ])("reads %s", async (text, value) => {
    const log = await read(`step:1 - actor/grad_norm:1 - actor/entropy:${text}\n`);
    expect(stepsOf(log)[0]["actor/entropy"]).toBe(value);
    expect(log.notes).toEqual([]);
  });

  it("reads a decimal to the same double as JavaScript does", async () => {
    const texts = fc.sample(fc.stringMatching(/^-?[1-9]\d{0,5}\.\d{1,9}$/), { numRuns: 2000, seed: 1 });
    const got = await steps(`step,reward/mean\n${texts.map((text, step) => `${step},${text}\n`).join("")}`);
    expect(got.map((step) => step["reward/mean"])).toEqual(texts.map(Number));
  });

  it("reads Python's NaN in JSON", async () => {
    const text =
      '{"step": 1, "data": {"actor/entropy": NaN, "actor/loss": -Infinity, "actor/grad_norm": 2}}\n';
    expect(await steps(text)).toEqual([{ step: 1, "actor/grad_norm": 2 }]);
  });

  it("reads it in a list too, wherever the pieces end, and leaves the word alone in text", async () => {
    const text = '[{"step": 1, "kl": NaN, "reward": "x: NaN,"},\n{"step": 2, "kl": -Infinity, "reward": 3}]';
    for (let size = 1; size < 20; size++) {
      const log = await read(text, size);
      expect(stepsOf(log)).toMatchObject([{ step: 1 }, { step: 2, "reward/mean": 3 }]);
      expect(log.notes).toEqual([expect.stringContaining('"x: NaN," is not a number')]);
    }
  });

  it("keeps a last value without a line break only if it is as long as those before", async () => {
    const before = "step:1 - actor/entropy:0.625\nstep:2 - actor/grad_norm:1.0 - actor/entropy:";
    expect((await steps(`${before}0.512`))[1]["actor/entropy"]).toBe(0.512);
    const log = await read(`${before}0.51`);
    expect(stepsOf(log)[1]).toEqual({ step: 2, "actor/grad_norm": 1 });
    expect(log.notes).toEqual([expect.stringMatching(/^Line 2 .*"0.51".*cut short/)]);
  });

  it("does not give a job's line to the one that was killed in mid-line", async () => {
    const log = await read("step:1 - actor/loss:1.25 - actor/entropy:0.6step:7 - actor/loss:2.25\n");
    expect(stepsOf(log)).toEqual([
      { step: 1, "actor/loss": 1.25 },
      { step: 7, "actor/loss": 2.25 },
    ]);
  });

  it("says what it left out", async () => {
    const { notes } = await read("step,reward/mean\n1,high\n2,0.5\nMean,0.5\n3");
    expect(notes).toEqual([
      'Line 2: "high" is not a number, so reward/mean has a gap.',
      "Line 4 has no step, and was left out.",
      expect.stringContaining("Line 5, the last, is cut short"),
    ]);
  });

  it("passes over a huge line", async () => {
    const log = await read(`${"x".repeat(5e6)}\n${FILES.console}`, 1e6);
    expect(stepsOf(log)).toEqual(CLEAN);
    expect(log.notes).toEqual(["One line was left out for being over 4,000,000 characters long."]);
  });

  it("are packed without loss", () => {
    const decimal = fc
      .tuple(fc.integer(), fc.nat(8))
      .map(([digits, places]) => Number(`${digits}e-${places}`));
    const tape = new Tape();
    const values = fc
      .sample(fc.oneof(fc.double(), decimal), { numRuns: 3000, seed: 1 })
      .map((value) => value + 0);
    for (let round = 0; round < 60; round++) for (const value of values) tape.writeValue(value);
    expect(tape.length).toBeGreaterThan(2 ** 20);
    for (let round = 0; round < 60; round++) expect(values.map(() => tape.readValue())).toEqual(values);
  });
});

describe("a resumed job", () => {
  it("has its later lines stand, and keeps a step that it only validates again", async () => {
    const lost = ragenRun({ ...HEALTHY, "actor/kl_loss": [9] }, 60).slice(31, 45);
    const validation = {
      step: 30,
      data: { "val-env/Sokoban/success": RUN[30].data["val-env/Sokoban/success"] },
    };
    const log = await read(asConsole([...RUN.slice(0, 31), ...lost, validation, ...RUN.slice(31)]));
    expect(stepsOf(log)).toEqual(CLEAN);
    expect(reportOf(log).caveats).toEqual([expect.stringMatching(/^14 steps are logged again/)]);
  });
});

describe("refusals", () => {
  it.each([
    ["It is empty.", ""],
    ["It is empty.", "\uFEFF \r\n"],
    ["gzip data is cut short", gzipSync(FILES.console).subarray(0, 900)],
    ["not UTF-8 text", Buffer.from(FILES.history, "utf16le")],
    ["no training steps", "Dear all,\nStep: 1 - mix the flour\n"],
    ["one JSON document", '{\n  "reward": [1, 2]\n}'],
    ["run file", '{"format":"collapse-lab-run","version":1,"recordings":[{"step":1}]}\n'],
    ["steps.csv", "arm,seed,status,last_step,error,reward/mean\na,1,finished,9,,1\n"],
    ['The columns found are "step" and "height".', "step,height\n1,2\n"],
    ["no numbers under it", "Step,reward/mean\n"],
    ["Line 2 has 3 cells, and the header 2", "Step,reward/mean\n1,0,5\n"],
    ['Line 3 has the number "1,234", and an earlier one "0.5"', "Step\treward/mean\n1\t0.5\n2\t1,234\n"],
    ["no thousands separators", "Step;reward/mean\n1;1.234,5\n"],
    ['the step "1.000"', "Step;reward/mean\n1.000;0,5\n"],
    ["Two columns", "Step,reward/mean,Reward/Mean\n1,2,3\n"],
    ["Line 2 has a quote", 'Step,reward/mean\n1,"2\n2,"3"\n3,4\n'],
    ["a step is a whole number", '{"step":-1,"reward/mean":1}\n'],
    [
      "over 10,000 runs",
      `run,step,reward/mean\n${Array.from({ length: 10_001 }, (_, run) => `${run},0,1\n`).join("")}`,
    ],
  ])("%s", (cause, text) => expect(read(text)).rejects.toThrow(cause));

  it("refuses a stream as soon as it passes 1 GB", async () => {
    async function* stream() {
      yield new TextEncoder().encode("ab");
      yield { length: 1e9 + 1 };
    }
    await expect(readLog([{ name: "pipe", size: 0, pipe: true, stream }])).rejects.toThrow("limit of 1 GB");
  });
});

describe("findings on a language model's log", () => {
  const without = (paths, pattern) =>
    Object.fromEntries(Object.entries(paths).filter(([key]) => !pattern.test(key)));
  const NARROWED = { ...HEALTHY, [ENTROPY]: [1.8, 0.5, 0.3], "rollout/in_group_reward_std": [2.4, 1, 0.4] };
  const success = (...path) => ({ ...NARROWED, "val-env/Sokoban/success": path });

  it.each([
    ["healthy", "learning", HEALTHY],
    ["template-collapse", "MI gone, entropy up", COLLAPSED],
    [
      "template-collapse",
      "MI sliding while success rises",
      { ...HEALTHY, [MI]: [1.8, 0.8], [ENTROPY]: [1.8, 1.9] },
    ],
    ["echo-trap", "narrowing, then a fall", success(0.1, 0.4, 0.3, 0.05)],
    ["echo-trap", "narrowing without gain", success(0.2, 0.22)],
    ["healthy", "narrowing on a task that it has all but solved", success(0.78, 0.95, 0.97)],
    ["healthy", "narrowing while a low success triples", success(0.08, 0.26)],
    ["unknown", "steady entropy and no MI", without(HEALTHY, /mi_/)],
  ])("say %s of %s", async (expected, _, paths) => {
    for (const length of [200, 400])
      expect((await findings(ragenRun(paths, length))).diagnosis).toBe(expected);
  });

  it("do not take a lucky early batch for a peak of reward", async () => {
    const run = ragenRun({ ...without(HEALTHY, /^val/), "train/Sokoban/episodic_return": [1, 1.2] });
    run[11].data["train/Sokoban/episodic_return"] = 3;
    expect((await findings(run)).diagnosis).toBe("healthy");
  });

  it("name the keys that a plain verl log lacks, and take its score for the reward", async () => {
    const found = await findings(ragenRun(without(HEALTHY, /^(collapse|train|val|rollout)/)));
    expect(found.diagnosis).toBe("unknown");
    expect(found.evidence.join(" ")).toContain("Template collapse cannot be ruled out");
    expect(found.keysToLog).toEqual(["val-core/<source>/acc/mean@N"]);
    expect(found.sources).toEqual({ "reward/mean": ["critic/score/mean"] });
    expect(JSON.stringify(found)).not.toMatch(/kept|is logged/);
  });

  it.each([asConsole, asJsonLines, asHistory])("are unknown if no key is of use", async (write) => {
    expect(reportOf(await read(write(ragenRun({ "my/gain": [0, 1] }))))).toMatchObject({
      columns: expect.arrayContaining(["my/gain"]),
      diagnosis: "unknown",
      keysToLog: ["val_accuracy"],
    });
  });

  it("take the mean over environment tags, and say so", async () => {
    const run = ragenRun({ ...HEALTHY, "val-env/Lake/success": [0.5], "val-env/Lake/non-zero/success": [1] });
    expect((await steps(asConsole(run)))[0]["val/success"]).toBe(0.3);
    expect(await findings(run)).toMatchObject({
      sources: { "val/success": ["val-env/Lake/success", "val-env/Sokoban/success"] },
      caveats: [expect.stringContaining("several environment tags")],
    });
  });

  it("warn of a log that begins late", async () => {
    expect((await findings(ragenRun(HEALTHY).slice(100))).caveats[0]).toContain("begins at step 100");
  });
});

describe("curves", () => {
  it("break where a value is missing, but not between those of a slower schedule", async () => {
    const run = ragenRun(HEALTHY, 30);
    delete run[4].data["train/Sokoban/episodic_return"];
    run[15].data[MI] = NaN;
    const curves = curvesOf((await read(asConsole(run))).runs[0]);
    const gaps = (key) => curves[key][0].filter((_, index) => curves[key][1][index] === null);
    expect([gaps("reward/mean"), gaps("probe/mi"), gaps("val/success")]).toEqual([[4], [15], []]);
    expect(curves["val/success"][0]).toEqual([0, 10, 20, 30]);
  });

  it("thin a long run, and keep its spike and its end", async () => {
    const rows = Array.from({ length: 30_000 }, (_, step) => `${step},${step === 20_001 ? 99 : step % 7}\n`);
    const [at, values] = curvesOf((await read(`step,reward/mean\n${rows.join("")}`)).runs[0])["reward/mean"];
    expect(at.length).toBeLessThan(5000);
    expect(at).toEqual(at.toSorted((a, b) => a - b));
    expect([values[at.indexOf(20_001)], at.at(-1), values.includes(null)]).toEqual([99, 29_999, false]);
  });
});
