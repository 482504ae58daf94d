import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const CLI = "dist/cli.js";
const SMALL = ["--set", "groups=8", "--set", "metrics.validationSize=16"];

const run = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
const lines = (text: string) => text.trimEnd().split("\n");

beforeAll(() => void execFileSync(process.execPath, ["scripts/build.mjs"]));

describe("train", () => {
  it("writes one object a step from step 0, with held-out metrics every 10 steps", () => {
    const { status, stdout, stderr } = run(
      "train",
      "--steps",
      "10",
      ...SMALL,
      "--at",
      "6:filter.enabled=true",
    );
    const steps = lines(stdout).map((line) => JSON.parse(line));
    expect(status).toBe(0);
    expect(stderr).toContain("step 10/10");
    expect(steps.map(({ step }) => step)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect(steps.every((line) => typeof line["reward/mean"] === "number")).toBe(true);
    expect(steps.findIndex((line) => line["rollout/filter_kept_ratio"] < 1)).toBe(6);
    for (const key of ["val/success", "probe/mi", "probe/entropy", "probe/grounded", "probe/generic"]) {
      expect([steps[0][key], steps[10][key]]).toEqual([expect.any(Number), expect.any(Number)]);
    }
  });

  it("gives the same first update on the plain reference backend", () => {
    const [tuned, plain] = ["wasm", "wasm-plain"].map((backend) =>
      JSON.parse(lines(run("train", "--steps", "1", "--backend", backend, ...SMALL).stdout)[1]),
    );
    expect(plain["reward/mean"]).toBe(tuned["reward/mean"]);
    expect(plain["actor/grad_norm"] / tuned["actor/grad_norm"]).toBeCloseTo(1, 3);
  });

  it("ends quietly when its reader goes away", async () => {
    const child = spawn(process.execPath, [CLI, "train", "--steps", "1000000", ...SMALL]);
    let stderr = "";
    child.stderr.on("data", (chunk) => (stderr += chunk));
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect((await once(child, "close"))[0]).toBe(0);
    expect(stderr).not.toMatch(/EPIPE|error/i);
  });

  it("names a learning rate that diverges", () => {
    const { status, stderr } = run("train", "--set", "learningRate=5", ...SMALL);
    expect(status).toBe(1);
    expect(lines(stderr).at(-1)).toMatch(/diverged at step \d+.*learningRate/);
  });
});

it.each([
  ["train --preset nothing", /preset must be one of template-collapse/],
  ["train --set entropyCoef", /--set takes PATH=VALUE/],
  ["train --set entropyCoef=", /entropyCoef.*empty/],
  ["train --set groupSize=1", /at least 2/],
  ["train --set groups=4096", /limit is 4,096/],
  ["train --at filter.enabled=true", /--at takes STEP:PATH=VALUE/],
  ["train --at 5:env=math", /env cannot change/],
  ["train --seed 1.5", /--seed must be a whole number/],
  ["train --steps many", /--steps must be a whole number/],
  ["train --backend cuda", /--backend must be one of/],
  ["train --step 5", /unknown option '--step'/],
  ["trian", /Unknown command "trian"/],
  ["serve --port 70000", /--port must be a whole number from 0 to 65,535/],
])("`%s` fails with one line that names the cause", (command, message) => {
  const { status, stdout, stderr } = run(...command.split(" "));
  expect([status, stdout]).toEqual([1, ""]);
  expect(lines(stderr)).toEqual([expect.stringMatching(message)]);
});

describe("serve", () => {
  let server;
  let port: string;
  beforeAll(async () => {
    server = spawn(process.execPath, [CLI, "--port", "0"]);
    port = /localhost:(\d+)/.exec(String(await once(server.stdout, "data")))![1];
  });
  afterAll(() => void server.kill());

  async function statusOf(path: string, headers = {}) {
    const [response] = await once(get({ host: "127.0.0.1", port, path, headers }), "response");
    response.resume();
    return response.statusCode;
  }

  it("serves the built page, and nothing beside it", async () => {
    const paths = ["/", "/base/sokoban-v1.bin", "/package.json", "/../cli.js", "/%2e%2e/cli.js", "/%zz"];
    expect(await Promise.all(paths.map((path) => statusOf(path)))).toEqual([200, 200, 404, 404, 404, 404]);
  });

  it("outlives a range that runs backwards, and a path that no file can have", async () => {
    expect(await statusOf("/", { Range: "bytes=10-5" })).toBe(200);
    expect(await statusOf("/%00")).toBe(404);
    expect(await statusOf("/")).toBe(200);
  });

  it("gives the user's code only to a page of this machine", async () => {
    const hosts = [`localhost:${port}`, "127.0.0.1:8000", "[::1]", "example.test", "localhost.example.test"];
    const statuses = hosts.map((Host) => statusOf("/environments.json", { Host }));
    expect(await Promise.all(statuses)).toEqual([200, 200, 200, 403, 403]);
  });

  it("says when its port is taken", () => {
    const { status, stderr } = run("serve", "--port", port);
    expect(status).toBe(1);
    expect(lines(stderr)).toEqual([`error: Port ${port} is already in use; choose another with --port.`]);
  });
});
