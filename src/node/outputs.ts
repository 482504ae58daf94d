/** What every command does before it writes: it keeps off its inputs, off other commands, and off other work. */
import { access, constants, mkdir, readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../config/errors";
import { shortHash } from "../hub/folder";
import { onFile, removeDrafts } from "./write";

/** A file or a folder that a flag names. */
export interface Output {
  readonly flag: string;
  readonly path: string;
  /** Makes it a folder, in which the command writes and removes only the entries with such names. */
  readonly entries?: RegExp;
  /** Commands that take different shares of a folder may run at once, as the shards of a sweep do. */
  readonly share?: string;
}

export const FORCE_HELP = "replace other work that an output holds; what the command reads is never written";

/** A lock that has not been renewed for this long was left by a killed command. */
const STALE_MS = 10_000;
const RETRY_MS = 250;
/** The lock of a whole folder. That of a share adds its name. */
const WHOLE = ".collapse-lab";

/** The same for every name of one file: links, other spellings, and other letter case where that is ignored. */
async function identity(path: string): Promise<string> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  if (stats) return `${stats.dev}/${stats.ino}`;
  return dirname(path) === path ? path : `${await identity(dirname(path))}/${basename(path)}`;
}

/** A path and the folders around it, both as it is spelled and where its links lead. */
async function placesAround(path: string): Promise<string[]> {
  const names = new Set([resolve(path), await realpath(path).catch(() => resolve(path))]);
  const places = [...names];
  for (const name of names) if (dirname(name) !== name) places.push(...(await placesAround(dirname(name))));
  return [...new Set(places)];
}

/** Whether writing this output could replace `path`. */
async function covers(output: Output, path: string): Promise<boolean> {
  const written = await identity(output.path);
  for (const place of await placesAround(path)) {
    if (output.entries && !output.entries.test(basename(place))) continue;
    if ((await identity(output.entries ? dirname(place) : place)) === written) return true;
  }
  return false;
}

async function refuseInputs(output: Output, inputs: readonly (string | undefined)[]): Promise<void> {
  const around = await Promise.all((await placesAround(output.path)).map(identity));
  for (const input of new Set(inputs)) {
    if (!input || !(await stat(input).catch(() => false))) continue;
    // A model's folder may be made of links to files elsewhere.
    const inside = (await readdir(input).catch(() => [])).map((name) => join(input, name));
    const read = await Promise.all([input, ...inside].map(identity));
    if (read.some((known) => around.includes(known)) || (await covers(output, input))) {
      const harm = inside.length > 0 ? "write into" : "overwrite";
      throw new InputError(
        `${output.flag} would ${harm} ${JSON.stringify(input)}, which this command reads; give it another name.`,
      );
    }
  }
}

/** Gives the path to write to, which for a link is where it leads. */
async function prepare({ flag, path, entries }: Output): Promise<string> {
  if (entries) await onFile("write to", path, () => mkdir(path, { recursive: true }));
  else if ((await stat(path).catch(() => undefined))?.isFile() === false || path.endsWith("/"))
    throw new InputError(`${flag} must name an ordinary file, which ${JSON.stringify(path)} is not.`);
  const real = await realpath(path).catch(() => path);
  await onFile("write", path, () => access(`${entries ? real : dirname(real)}/`, constants.W_OK));
  return real;
}

/** Waits for as long as the lock of a killed command lasts, and no longer. */
async function lock(name: string, path: string): Promise<() => Promise<void>> {
  // Once loaded, it hears Ctrl-C only between turns of the event loop, so a command with no output does without.
  const locks = await import("proper-lockfile");
  const options = { realpath: false, stale: STALE_MS, update: 1000 };
  if (await locks.check(name, options))
    console.error(`${path} is in use, or its command was just killed. Waiting ${STALE_MS / 1000} s at most.`);
  const retries = { retries: (STALE_MS + 1500) / RETRY_MS, minTimeout: RETRY_MS, maxTimeout: RETRY_MS };
  function onCompromised(): void {
    console.error(`error: ${JSON.stringify(path)} was removed, or another command has taken it over.`);
    process.exit(1);
  }
  return locks.lock(name, { ...options, retries, onCompromised }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ELOCKED") throw error;
    throw new InputError(`Another command is writing to ${JSON.stringify(path)}; let it end first.`);
  });
}

/**
 * Finds out before any work that the outputs can be written and touch neither an input nor each other. Makes the
 * folders, and keeps other commands out until the program ends or `release` is called. Call it before listening
 * for signals. `paths` are where to write, in the order given.
 */
export async function takeOutputs(
  outputs: readonly Output[],
  inputs: readonly (string | undefined)[],
): Promise<{ paths: string[]; release(): Promise<unknown> }> {
  for (const output of outputs) {
    if (output.path.trim() === "")
      throw new InputError(`${output.flag} must name a ${output.entries ? "folder" : "file"}; it is empty.`);
    await refuseInputs(output, inputs);
    for (const other of outputs) {
      if (other !== output && (await covers(output, other.path)))
        throw new InputError(`${other.flag} names a place that ${output.flag} writes; give it another name.`);
    }
  }
  const paths: string[] = [];
  // Two outputs may be one folder.
  const locked = new Map<string, string>();
  for (const output of outputs) {
    const real = await prepare(output);
    paths.push(real);
    const { entries, share } = output;
    locked.set(
      entries ? join(real, share ? `${WHOLE}.${share}` : WHOLE) : join(dirname(real), `.${basename(real)}`),
      output.path,
    );
  }
  const releases = await Promise.all(
    [...locked].map(([name, path]) => onFile("write", path, () => lock(name, path))),
  );
  const release = (): Promise<unknown> => Promise.all(releases.map((each) => each()));
  for (const [place, { path, entries, share }] of outputs.entries()) {
    const real = paths[place];
    // A whole folder and a share of it keep each other out.
    for (const entry of entries ? await readdir(real) : []) {
      const name = entry.replace(/\.lock$/, "");
      const isRival = name !== entry && (share ? name === WHOLE : name.startsWith(`${WHOLE}.`));
      if (!isRival) continue;
      await lock(join(real, name), path).then(
        (rival) => rival(),
        (error) => release().then(() => Promise.reject(error)),
      );
    }
    if (!share) await (entries ? removeDrafts(real) : removeDrafts(dirname(real), real));
  }
  return { paths, release };
}

/** The refusal of an output that holds other work, such as "a different sweep". Only `--force` overrides it. */
export function otherWork({ flag, path }: Pick<Output, "flag" | "path">, held: string): InputError {
  return new InputError(
    `${JSON.stringify(path)} holds ${held}. Give ${flag} another name, or add --force to replace it.`,
  );
}

/** A short name for bytes, or for plain data whatever the order of its keys. */
export function contentHash(work: unknown): string {
  const sorted = (_: string, value: unknown): unknown =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return shortHash(work instanceof Uint8Array ? work : JSON.stringify(work, sorted));
}
