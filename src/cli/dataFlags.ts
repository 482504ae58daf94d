/** What `--data` and the flags beside it mean as settings. */
import type { Command } from "commander";
import { GRADERS, ROLES } from "../config/dataTask";
import { InputError } from "../config/errors";
import { parseChoice } from "../config/values";
import type { DataPaths } from "../node/data";
import { collect, partsOf, settingsOf, type SpecOptions } from "./spec";

export interface DataFlags extends DataPaths {
  readonly column?: readonly string[];
  readonly grader?: string;
}

export function addDataFlags(command: Command): Command {
  return command
    .option(
      "--data <file>",
      "train a language model on your prompts and answers: JSON lines, JSON, CSV or Parquet",
    )
    .option("--test-data <file>", "measure on these rows (default: a fifth of those of --data)")
    .option("--column <role=name>", `read the ${ROLES.join(", ")} from this column; may be repeated`, collect)
    .option("--grader <name>", `${GRADERS.join(", ")} (default: chosen from the answers)`);
}

/** The same flags, with `--column` and `--grader` as `--set`. A sweep's stored command names its files by `--set` too. */
export function withDataSettings<Options extends DataFlags & SpecOptions & { resume?: string }>(
  options: Options,
): Options {
  const { column = [], grader, resume } = options;
  const set = column.map((text) => {
    const [role, name] = partsOf(
      text,
      /^([^=]*)=(.*)$/s,
      "--column takes ROLE=NAME, such as prompt=question",
    );
    return `data.${parseChoice("The role in --column", role, ROLES)}=${name}`;
  });
  if (grader !== undefined) set.push(`data.grader=${parseChoice("--grader", grader, GRADERS)}`);
  const named = resume === undefined ? settingsOf(options) : {};
  const { data = named["data.file"], testData = named["data.testFile"] || undefined } = options;
  if ((data ?? resume) === undefined && (set.length > 0 || testData !== undefined))
    throw new InputError("--test-data, --column and --grader need --data.");
  return { ...options, data, testData, set: [...set, ...(options.set ?? [])] };
}
