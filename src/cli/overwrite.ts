import { stat } from "node:fs/promises";
import { InputError } from "../schema/errors";

/** The same for every name of one file: links, other spellings, and other letter case where that is ignored. */
async function identity(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  return stats && `${stats.dev}/${stats.ino}`;
}

/** Refuses to let `flag` write to a file that the command reads. */
export async function refuseOverwrite(
  flag: string,
  output: string,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  const written = await identity(output);
  if (written === undefined) return;
  for (const input of new Set(inputs)) {
    if (input !== undefined && (await identity(input)) === written) {
      throw new InputError(
        `${flag} would overwrite ${JSON.stringify(input)}, which this command reads; give it another name.`,
      );
    }
  }
}
