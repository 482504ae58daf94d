/** The folder that `export` writes. It replaces only files that are as an export of the same run left them. */
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { contentHash, otherWork, takeOutputs } from "../../node/outputs";
import { onFile, writeTogether } from "../../node/write";
import type { Files } from "./plan";

const LABEL = ".collapse-lab-export.json";
const ENTRIES = /^((train|test)\.(py|sh|jsonl|parquet)|reward\.(py|mjs)|lab_graders\.py|rewards|adapter)$/;

/** `work` names the run. */
export async function writeExport(
  { out, force }: { readonly out: string; readonly force?: boolean },
  files: Files,
  work: string,
  inputs: readonly (string | undefined)[],
): Promise<void> {
  const output = { flag: "--out", path: out, entries: ENTRIES };
  const [folder] = (await takeOutputs([output], inputs)).paths;
  const label = await readFile(join(folder, LABEL), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  const digests: Record<string, string> = label?.work === work ? { ...label.digests } : {};
  for (const [name, contents] of Object.entries(files)) {
    const [held, digest] = [
      await readFile(join(folder, name)).catch(() => undefined),
      contentHash(Buffer.from(contents)),
    ];
    if (held && !force && ![digests[name], digest].includes(contentHash(held)))
      throw otherWork(output, `another ${name}, or one that has been edited`);
    digests[name] = digest;
  }
  const placed = Object.entries({ ...files, [LABEL]: JSON.stringify({ work, digests }) }).map(
    ([name, contents]) => [join(folder, name), contents] as const,
  );
  for (const [path] of placed) await onFile("write", path, () => mkdir(dirname(path), { recursive: true }));
  await writeTogether(placed);
}
