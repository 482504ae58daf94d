// Reads a run's files into the store, and keeps what must be said about them.
import { InputError, quote } from "../../schema/errors";
import type { Mapping } from "../read/cells";
import { describeFlaws } from "../read/flaws";
import type { InputFile } from "../read/input";
import type { Columns } from "./columns";
import { formatOf, readFile, seriesAmong, stepInName } from "./files";
import { RolloutRows } from "./rows";
import type { RolloutStore } from "./store";

function rewardNote({ rewards, advantage }: Columns): string | undefined {
  const ties = advantage ? ` Ties and the filter go by ${quote(advantage)}.` : "";
  if (rewards.length === 0)
    return `No column of rewards was recognised; --map reward=COLUMN names one.${ties}`;
  if (!advantage) return undefined;
  const sum = rewards.length > 1 ? "the unweighted sum of " : "";
  return `The reward is ${sum}${rewards.map(quote).join(", ")}; --map reward=COLUMN names another.`;
}

function otherSeriesNote([first, ...rest]: readonly InputFile[]): string {
  const more = rest.length > 0 ? ` and ${rest.length.toLocaleString("en")} more like it` : "";
  return `Other rollouts were left out: ${JSON.stringify(first.name)}${more}. To read those, give them alone.`;
}

export async function readInto(
  store: RolloutStore,
  files: readonly InputFile[],
  map: Mapping,
): Promise<{ format: string; columns: readonly string[]; notes: string[] }> {
  const [chosen = [], ...others] = seriesAmong(files);
  const notes = new Set<string | undefined>(others.map(otherSeriesNote));
  const readers: RolloutRows[] = [];
  let format: string | undefined;
  let columns: readonly string[] = [];
  for (const file of chosen) {
    const name = JSON.stringify(file.name);
    const step = stepInName(file);
    const reader = new RolloutRows(file.name, map, step ?? 0, (rollout) => store.add(rollout));
    readers.push(reader);
    await readFile(file, map, reader).catch((error: unknown) => {
      throw error instanceof InputError
        ? new InputError(`${name}: ${error.message}`, { cause: error })
        : error;
    });
    if (!reader.columns) continue;
    format ??= formatOf(file, reader.columns);
    columns = reader.names ?? columns;
    notes.add(rewardNote(reader.columns));
    if (step === undefined && reader.columns.step === undefined)
      notes.add(
        "Neither a column nor a file's name gives the step, so the replies count as step 0; --map step=COLUMN names one.",
      );
  }
  const left = describeFlaws(readers, true);
  if (format === undefined || store.steps().length === 0)
    throw new InputError(
      [`No rollout could be read from ${JSON.stringify(chosen[0]?.name ?? "")}.`, ...left].join(" "),
    );
  return { format, columns, notes: [...notes, ...left].filter((note) => note !== undefined) };
}
