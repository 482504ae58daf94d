/**
 * Release 0.1.0 wrote `language-v1.zip`: a tiny model, an adapter, two run files at step 2, of which one began from
 * that adapter, and the lines that each run printed when it went on to step 4. Never rewrite it.
 */
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { afterAll, beforeAll, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { readRunFile } from "../../src/formats/runFile";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const read = (name) => readFileSync(join(folder, name));
const linesOf = (text) => String(text).trim().split("\n").filter(Boolean).map(JSON.parse);
let program;

function train(flags) {
  const options = { cwd: folder, encoding: "utf8", env: { ...process.env, COLLAPSE_LAB_THREADS: "1" } };
  return spawnSync(process.execPath, [program, "train", ...flags.split(" ")], options);
}

beforeAll(async () => {
  program = await cli();
  const files = unzipSync(readFileSync(new URL("language-v1.zip", import.meta.url)));
  for (const [name, bytes] of Object.entries(files).filter(([name]) => !name.endsWith("/"))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

it.each(["run", "from-adapter"])("opens %s.json whole, and goes on training", (name) => {
  const released = linesOf(read(`${name}.jsonl`));
  const text = String(read(`${name}.json`));
  const { history, checkpoints } = readRunFile(text).recordings.get(0);
  const { columns, transcripts } = JSON.parse(JSON.stringify(history.stretch(0, history.head)));
  expect(columns).toEqual(JSON.parse(text).recordings[0].history.columns);
  expect(transcripts).toMatchObject(JSON.parse(text).recordings[0].history.transcripts);
  expect(checkpoints.at(-1)[0].step).toBe(2);

  const { stdout, stderr } = train(`--resume ${name}.json --steps 4`);
  const lines = linesOf(stdout);
  expect(
    lines.map(({ step }) => step),
    stderr,
  ).toEqual([3, 4]);
  // A change in rounding draws other tokens, so the language model is not held to its old numbers bit for bit.
  for (const line of lines) {
    expect(Math.abs(line["actor/entropy"] - released[line.step]["actor/entropy"])).toBeLessThan(0.5);
    expect(line["actor/grad_norm"]).toBeGreaterThan(0);
  }
});

it("exports from the run file the adapter that its release exported", () => {
  expect(train("--resume run.json --steps 2 --adapter-out exported").status).toBe(0);
  for (const file of ["adapter_config.json", "adapter_model.safetensors"])
    expect(read(`exported/${file}`)).toEqual(read(`adapter/${file}`));
});

it("holds a released run to the weights and the adapter that it began from", () => {
  for (const [flag, file, part] of [
    ["model", "model.safetensors", "weights"],
    ["adapter", "adapter_model.safetensors", "adapter"],
  ]) {
    cpSync(join(folder, flag), join(folder, `other-${flag}`), { recursive: true });
    const bytes = read(`${flag}/${file}`);
    writeFileSync(join(folder, `other-${flag}`, file), bytes.with(-4, bytes.at(-4) ^ 1));
    const { status, stderr } = train(`--resume from-adapter.json --steps 3 --${flag} other-${flag}`);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`differs in its ${part}`)]);
  }
});
