/** Files of prompts on disk: for a new run, and again for a stored one. */
import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, join, normalize, resolve } from "node:path";
import { readDataFile } from "../analysis/read/dataFile";
import { configure, type Config } from "../config";
import {
  checkSameData,
  dataTask,
  NoColumnError,
  ROLES,
  type DataChoices,
  type DataTask,
} from "../config/dataTask";
import { dataSettingsOf } from "../config/environment";
import { InputError } from "../config/errors";
import { registryOf, withDataFiles, withRegistry, type DataFile, type Registry } from "../config/registry";
import { onFile } from "./write";

export interface DataPaths {
  readonly data?: string;
  readonly testData?: string;
}

async function readFileAt(path: string, settings: DataChoices["given"] = {}): Promise<DataFile> {
  if (path.trim() === "") throw new InputError("The name of the data file is empty.");
  if (!(await onFile("read", path, () => stat(path))).isFile())
    throw new InputError(`${path} is a folder or a pipe. Name one file, so that the run can find it again.`);
  const columns = ROLES.map((role) => String(settings[`data.${role}`] ?? ""));
  return readDataFile(await onFile("read", path, () => openAsBlob(path)), normalize(path), columns);
}

/** Reads the files, and gives the settings that train on them, a registry that holds them, and what to tell the user. */
export async function loadData(
  { data, testData }: DataPaths & { readonly data: string },
  registry: Registry,
  choices: DataChoices = {},
): Promise<DataTask & { registry: Registry }> {
  const file = await readFileAt(data, choices.given);
  const test =
    testData === undefined ? undefined : testData === data ? file : await readFileAt(testData, choices.given);
  try {
    return {
      ...dataTask(file, test, choices),
      registry: withDataFiles(registry, test ? [file, test] : [file]),
    };
  } catch (cause) {
    if (!(cause instanceof NoColumnError)) throw cause;
    const otherwise = cause.role === "answer" ? ", or give --reward" : "";
    throw new InputError(`${cause.message} Name one with --column ${cause.role}=NAME${otherwise}.`, {
      cause,
    });
  }
}

/** The first of these files that has the rows of `digest`. */
async function findAgain(
  paths: readonly string[],
  digest: string,
  flag: string,
  config: Config,
): Promise<DataFile> {
  let fault: unknown;
  for (const path of new Set(paths.map((each) => normalize(each)))) {
    if (paths.length > 1 && !(await stat(path).catch(() => undefined))) continue;
    try {
      return checkSameData(await readFileAt(path, config), digest);
    } catch (error) {
      fault ??= error;
    }
  }
  throw (
    fault ??
    new InputError(`This run trains on ${paths[0]}, which is not there. Say where it is with ${flag}.`)
  );
}

/**
 * A stored config with its data. A file is looked for where the run had it, from here and from `folder`, and then in
 * `folder` itself, unless `moved` says where it lies now.
 */
export async function withStoredData(config: Config, folder: string, moved: DataPaths = {}): Promise<Config> {
  const stored = dataSettingsOf(config);
  const wanted = [
    { flag: "--data", path: "data.file", digest: stored?.["data.digest"], now: moved.data },
    { flag: "--test-data", path: "data.testFile", digest: stored?.["data.testDigest"], now: moved.testData },
  ] as const;
  for (const { flag, path, digest, now } of wanted) {
    if (!digest && now !== undefined)
      throw new InputError(`${flag} cannot change a resumed run, which began without it.`);
    if (!digest) continue;
    const was = stored![path];
    const paths = now === undefined ? [was, resolve(folder, was), join(folder, basename(was))] : [now];
    const file = await findAgain(paths, digest, flag, config);
    config = withRegistry(config, withDataFiles(registryOf(config), [file]));
    if (now !== undefined) config = configure(config, { [path]: file.file });
  }
  return config;
}
