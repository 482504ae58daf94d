import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as textOf } from "node:stream/consumers";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it } from "vitest";
import { asConsole, COLLAPSED, HEALTHY, MI, ragenRun } from "../analysis/logs/testing";
import { asLines, generic, specific, stepOf } from "../analysis/rollouts/testing";
import { readRunFile } from "../formats/runFile";
import { metricsCsv } from "../ui/lab/export/csv";

const folder = mkdtempSync(join(tmpdir(), "diagnose-"));
const cli = (args, input?) =>
  spawnSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8", input });

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

beforeAll(() => void execFileSync(process.execPath, ["scripts/build.mjs", "cli"]));
afterAll(() => rmSync(folder, { recursive: true }));

it("prints a report, and warns of a cut line on stderr", () => {
  const { status, stdout, stderr } = cli([
    "diagnose",
    saved("job.log", `${asConsole(ragenRun(COLLAPSED))}step:201 - act`),
  ]);
  expect(status).toBe(0);
  expect(stdout).toContain("job (201 steps, from 0 to 200)");
  expect(stdout).toContain("Diagnosis: Template collapse");
  expect(stdout).toContain(`probe/mi is ${MI}`);
  expect(stderr).toMatch(/^warning: Line \d+, the last, is cut short/);
});

it("prints flat steps with our keys, also from standard input", () => {
  const { runs, ...others } = JSON.parse(
    cli(["diagnose", "-", "--json"], asConsole(ragenRun(HEALTHY))).stdout,
  );
  expect(others).toEqual({});
  expect(runs).toMatchObject([{ name: "stdin", diagnosis: "healthy" }]);
  expect(runs[0].steps).toHaveLength(201);
  expect(runs[0].steps[0]).toEqual({ step: 0, "val/success": 0.1 });
});

it.each([
  ["template-collapse", "metrics.probeEvery=10"],
  ["unknown", "metrics.probeEvery=0"],
])("gives our own output and CSV export the run's steps, and its diagnosis of %s", (expected, probe) => {
  const out = join(folder, `${expected}.json`);
  const settings = [
    probe,
    "groups=8",
    "entropyCoef=0.2",
    "metrics.validationSize=16",
    "metrics.informationEvery=10",
  ];
  const { stdout } = cli([
    "train",
    "--steps",
    "40",
    "--out",
    out,
    ...settings.flatMap((setting) => ["--set", setting]),
  ]);
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const steps = lines.map((line) =>
    Object.fromEntries(Object.entries(line).filter(([, value]) => typeof value === "number")),
  );
  expect(lines.at(-1).diagnosis).toBe(expected);
  for (const text of [stdout, metricsCsv(readRunFile(readFileSync(out, "utf8"))).join("")]) {
    const [run] = JSON.parse(cli(["diagnose", "-", "--json"], text).stdout).runs;
    expect(run.diagnosis).toBe(expected);
    expect(run.steps).toEqual(steps);
    expect(run.keysToLog).toEqual(expected === "unknown" ? ["probe/mi"] : []);
  }
});

it("refuses a missing file, an empty folder and a file over 1 GB, each in one line", () => {
  const huge = saved("huge.log", "");
  truncateSync(huge, 1e9 + 1);
  const causes = {
    [join(folder, "absent")]: "no such file",
    [mkdtempSync(join(folder, "empty"))]: "no file in the directory",
    [huge]: "limit of 1 GB",
  };
  for (const [file, cause] of Object.entries(causes)) {
    const { status, stdout, stderr } = cli(["diagnose", file]);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(new RegExp(`^error: .*${cause}.*\n$`));
  }
});

it("reads a folder with gzip and mapped columns, names what it skips, and draws a figure", () => {
  const run = mkdtempSync(join(folder, "run"));
  const rows = Array.from({ length: 60 }, (_, step) => `${step},${step < 50 ? 0.8 : 0.1 + step / 1e6}\n`);
  writeFileSync(join(run, "own.csv.gz"), gzipSync(`step,gain\n${rows.join("")}`));
  writeFileSync(join(run, "model.safetensors"), "");
  expect(cli(["diagnose", run]).stderr).toMatch(/^error: .*"step" and "gain".*--map reward\/mean=COLUMN/);

  const figure = join(folder, "figure.svg");
  const { stdout, stderr } = cli(["diagnose", run, "--map", "reward/mean=gain", "--figure", figure]);
  expect(stdout.split("\n")[0]).toBe("The run crashed at step 50: reward fell from 0.80 to 0.10.");
  expect(stdout).toMatch(/Reward +█+.?▁+ /);
  expect(stderr).toMatch(/^warning: Skipped .*model.safetensors/);
  expect(readFileSync(figure, "utf8")).toContain("1. Crash, from step 50.");

  const log = saved("kept.log", "step:1 - reward/mean:0.5\n");
  expect(cli(["diagnose", log, "--figure", log]).stderr).toContain("would overwrite");
  expect(cli(["diagnose", log, "--figure", log, "--force"]).stderr).toContain("would overwrite");
  const other = saved("drawing.svg", "<svg><title>Mine</title></svg>");
  expect(cli(["diagnose", log, "--figure", other]).stderr).toContain("add --force");
  expect(readFileSync(other, "utf8")).toContain("Mine");
  for (const flags of [[figure], [other, "--force"]]) {
    expect(cli(["diagnose", log, "--figure", ...flags]).status).toBe(0);
    expect(readFileSync(flags[0], "utf8")).toContain("kept: The run");
  }
});

it("lets no escape sequence of a log reach the terminal", () => {
  const sly = "\x1b]0;x\x07\x9b2J";
  const logs = [
    `${JSON.stringify({ step: 1, "actor/entropy": sly, [`val-env/${sly}/success`]: 1, "actor/grad_norm": 1 })}\n`,
    `run,step,reward/mean\n${sly},1,1\n`,
    `step,${sly}\n1,1\n`,
  ];
  for (const [log, ...flags] of [...logs.map((text) => [text]), [logs[0], "--json"]]) {
    const { stdout, stderr } = cli(["diagnose", "-", ...flags], log);
    expect(stdout + stderr).toContain("]0;x");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

const rewards = (from, to, level) =>
  Array.from(
    { length: to - from + 1 },
    (_, at) => `step:${from + at} - reward:${level + (at % 3) / 100}\n`,
  ).join("");

it("exits with status 3 on a finding that --fail-on names, in a file or at the end of a pipe", () => {
  const text = rewards(1, 30, 0.6) + rewards(31, 35, 0.1);
  const statusOf = (...flags) => cli(["diagnose", "-", ...flags], text).status;
  expect(statusOf("--fail-on", "no-signal, reward-crash")).toBe(3);
  expect(statusOf("--fail-on", "reward-crash", "--watch")).toBe(3);
  expect(statusOf("--fail-on", "no-signal", "--watch")).toBe(0);
  expect(cli(["diagnose", "-", "--fail-on", "crash"], text).stderr).toMatch(
    /no finding "crash".*reward-crash/,
  );
});

it("watches a file, posts each finding once, and outlives a webhook that fails", async () => {
  const posted = [];
  const hook = createServer(async (request, response) => {
    posted.push(JSON.parse(await textOf(request)).text);
    response.writeHead(500).end();
  });
  await once(hook.listen(0, "127.0.0.1"), "listening");
  const path = saved("a&b.log", `${rewards(1, 30, 0.6)}step:31 - reward:0.6 - grad_norm:nan\n`);
  const flags = [
    "--watch",
    "--json",
    "--fail-on",
    "reward-crash",
    "--webhook",
    `http://127.0.0.1:${hook.address().port}/secret`,
  ];
  const child = spawn(process.execPath, ["dist/cli.js", "diagnose", path, ...flags], { timeout: 60_000 });
  const outputs = Promise.all([textOf(child.stdout), textOf(child.stderr), once(child, "close")]);
  await once(hook, "request");
  appendFileSync(path, rewards(32, 36, 0.1));
  const [stdout, stderr, [status]] = await outputs;
  hook.close();
  expect(status).toBe(3);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { kind: "non-finite", at: 31 },
    { kind: "reward-crash", step: 32, at: 36 },
  ]);
  expect(posted).toEqual([
    expect.stringMatching(/^a&amp;b: Numbers that/),
    expect.stringContaining("The run crashed at step 32"),
  ]);
  expect(stderr).toContain("The webhook answered with status 500.");
  expect(stderr).not.toContain("secret");
});

it("writes a page and a figure with a baseline on the same axes, and events of its measures", () => {
  const sly = "<script>alert(1)</script>";
  const rows = [stepOf(1, specific), stepOf(40, (...given) => `${sly} ${generic(...given)}`)].flat();
  const run = mkdtempSync(join(folder, "shared"));
  writeFileSync(join(run, "train.log"), rewards(1, 20, 0.6) + rewards(21, 40, 0.2));
  writeFileSync(
    join(run, "replies.jsonl"),
    asLines(rows.map((row) => ({ ...row, prompt: `${row.prompt} ${sly}` }))),
  );
  const [page, figure, events] = ["report.html", "curves.svg", "board"].map((name) => join(run, name));
  const flags = [
    "--baseline",
    saved("sound.log", rewards(1, 40, 0.6)),
    "--html",
    page,
    "--figure",
    figure,
    "--tensorboard",
    events,
  ];
  // The second time, its own outputs lie among the run's files.
  for (const more of [[], ["--json"]]) {
    const { status, stdout } = cli(["diagnose", run, ...flags, ...more]);
    expect(status).toBe(0);
    if (more.length > 0)
      expect(JSON.parse(stdout)).toMatchObject({ runs: [{}, {}], parting: { step: 21, key: "reward/mean" } });
  }
  const html = readFileSync(page, "utf8");
  expect(html).toMatch(
    /sound \(baseline\).*The two runs part at step 21.*<svg.*Early and late replies.*&#60;script/s,
  );
  expect(html).not.toMatch(/<script|<link|src=/);
  expect(readFileSync(figure, "utf8").match(/>Reward</g)).toHaveLength(1);

  const written = join(events, `1-${basename(run)}`, "events.out.tfevents.0.collapse-lab");
  const [read] = JSON.parse(
    cli(["diagnose", written, "--json", "--map", "reward/mean=collapse-lab/reward/mean"]).stdout,
  ).runs;
  expect([read.steps.length, read.steps[20]]).toEqual([40, { step: 21, "reward/mean": 0.2 }]);
  // Every file opens with a record of 24 bytes, and this is TensorFlow's checksum of that length.
  expect(readFileSync(written).subarray(0, 12)).toEqual(Buffer.from("1800000000000000a37f4b22", "hex"));
});
