/**
 * The command, run in a folder that lasts as long as the test file, to do what the manual says in prose.
 * Under `npm run test:package` it is the installed one.
 */
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { afterAll, beforeAll, expect } from "vitest";
import { cli } from "../../scripts/build.mjs";

export const { USER_FOLDER } = process.env;
const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
export const at = (name) => join(folder, name);
export const read = (name) => readFileSync(at(name), "utf8");
export const table = (name) =>
  Papa.parse<Record<string, unknown>>(read(name).trim(), { header: true, dynamicTyping: true }).data;
export const jsonLines = (text) => JSON.parse(`[${text.trim().split("\n")}]`);
export const column = (rows, key) => rows.map((row) => row[key]);
export const range = (length) => [...Array(length).keys()];
export const SMALL = "--set groups=4 --set groupSize=4 --set metrics.validationSize=8";
export let program;

export function write(name, text) {
  mkdirSync(dirname(at(name)), { recursive: true });
  writeFileSync(at(name), text);
}

export function node(args, env = {}): Promise<{ status: unknown; stdout: string; stderr: string }> {
  const options = { cwd: folder, env: { ...process.env, COLLAPSE_LAB_CACHE: at("cache"), ...env } };
  return new Promise((done) =>
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      done({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  );
}

export const run = (line, env?) => node([program, ...line.split(" ")], env);

export async function done(line, env?) {
  const result = await run(line, env);
  expect(result.status, result.stderr).toBe(0);
  return result;
}

/** Gives the message. */
export async function refused(line, env?) {
  const { status, stdout, stderr } = await run(line, env);
  expect([status, stdout], stderr).toEqual([1, ""]);
  return stderr;
}

export const trained = async (flags) => jsonLines((await done(`train ${SMALL} ${flags}`)).stdout);

export const plugin = (name, entries) =>
  write(
    name,
    `import * as lab from "collapse-lab"; import { groupAdvantages } from "collapse-lab/maths";
       export default [${entries}];`,
  );

beforeAll(async () => {
  plugin("now.js", 'lab.defineMetric({ name: "now", measure: (_, { config }) => config.clipHigh })');
  program = USER_FOLDER ? join(USER_FOLDER, "node_modules/collapse-lab/dist/cli.js") : await cli();
});
afterAll(() => rmSync(folder, { recursive: true }));
