import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { contentHash, takeOutputs } from "./outputs";
import { writeTogether } from "./write";

let folder;
const at = (name) => join(folder, name);
const file = (name) => ({ flag: "--out", path: at(name) });
const runs = (name, share) => ({ flag: "--runs", path: at(name), entries: /^runs$/, share });

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  for (const name of ["model", "sweep/runs"]) mkdirSync(at(name), { recursive: true });
  for (const name of ["blob", "model/config.json", "sweep/mine.js", "sweep/runs/levels.xsb"])
    writeFileSync(at(name), name);
  symlinkSync(at("blob"), at("model/weights"));
  symlinkSync(at("model"), at("alias"));
  linkSync(at("model/config.json"), at("twin.json"));
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

it.each(["model/config.json", "model/weights", "model/new/run.json", "alias/run.json", "blob", "twin.json"])(
  "refuses %s, which belongs to the model, and makes nothing",
  async (name) => {
    for (const output of [file(name), runs(name)])
      await expect(takeOutputs([output], [at("model")])).rejects.toThrow(/would write into ".*model"/);
    expect(readdirSync(at("model"))).toEqual(["config.json", "weights"]);
  },
);

it("lets an input lie in an output folder, but not among the entries that are written", async () => {
  await expect(takeOutputs([runs("sweep")], [at("sweep/runs/levels.xsb")])).rejects.toThrow(/overwrite/);
  await (await takeOutputs([runs("sweep")], [at("sweep/mine.js"), "a/name-on-the-hub"])).release();
});

it("refuses outputs that would replace each other, before either exists", async () => {
  for (const name of ["new", "new/runs", "new/runs/1.json"])
    await expect(takeOutputs([runs("new"), file(name)], [])).rejects.toThrow(/names a place that/);
  await (await takeOutputs([runs("new"), runs("new"), file("new/run.json")], [])).release();
});

it("keeps a second command out while the first lives, but not another shard", async () => {
  const first = await takeOutputs([runs("sweep", "shard-1")], []);
  await (await takeOutputs([runs("sweep", "shard-2")], [])).release();
  vi.spyOn(console, "error").mockImplementation(() => {});
  // The waits pass at once, and the clock by which a lock ages does not.
  const wait = setTimeout;
  vi.spyOn(globalThis, "setTimeout").mockImplementation((then, ms) => wait(then, ms === 250 ? 0 : ms));
  await expect(takeOutputs([runs("sweep", "shard-1")], [])).rejects.toThrow(/Another command is writing/);
  await expect(takeOutputs([runs("sweep")], [])).rejects.toThrow(/Another command is writing/);
  await first.release();
  await (await takeOutputs([runs("sweep")], [])).release();

  const whole = await takeOutputs([runs("sweep")], []);
  await expect(takeOutputs([runs("sweep", "shard-1")], [])).rejects.toThrow(/Another command is writing/);
  await whole.release();
});

it("takes over from a killed command, and removes its drafts and no others", async () => {
  const draft = (name) => `.${name}.${crypto.randomUUID()}.partial`;
  const [own, other] = [draft("run.json"), draft("other.json")];
  for (const name of [own, other]) writeFileSync(at(name), "");
  mkdirSync(at(".run.json.lock"));
  utimesSync(at(".run.json.lock"), 0, 0);
  await (await takeOutputs([file("run.json")], [])).release();
  expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([other]);
});

it("changes no file if the disk fills during the last", async () => {
  async function* untilFull() {
    yield "half";
    throw Object.assign(new Error(), { errno: -constants.errno.ENOSPC });
  }
  const files = [
    [at("model/config.json"), "new"],
    [at("model/weights"), undefined],
  ];
  await expect(writeTogether([...files, [at("model/last"), untilFull()]])).rejects.toThrow(/last.*no space/);
  expect(readdirSync(at("model"))).toEqual(["config.json", "weights"]);
  expect(readFileSync(at("model/config.json"), "utf8")).toBe("model/config.json");
  await writeTogether(files);
  expect(readdirSync(at("model"))).toEqual(["config.json"]);
  expect(readFileSync(at("model/config.json"), "utf8")).toBe("new");
});

it("names data by its values, whatever the order of its keys", () => {
  expect(contentHash([{ a: 1, b: 2 }])).toBe(contentHash([{ b: 2, a: 1 }]));
  expect(contentHash([{ a: 1, b: 2 }])).not.toBe(contentHash([{ a: 2, b: 1 }]));
});
