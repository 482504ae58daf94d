import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { format } from "prettier";

/** Puts `markdown` between `<!-- results:NAME -->` and `<!-- /results -->` of a page under `docs`. */
export async function rewrite(page: string, name: string, markdown: string): Promise<void> {
  const filepath = fileURLToPath(new URL(`../docs/${page}`, import.meta.url));
  const place = new RegExp(`(<!-- results:${name} -->).*?(<!-- /results -->)`, "s");
  const text = await readFile(filepath, "utf8");
  if (!place.test(text)) throw new Error(`docs/${page} has no place for the results of ${name}.`);
  const updated = text.replace(place, (_, open, close) => `${open}\n\n${markdown}\n\n${close}`);
  await writeFile(filepath, await format(updated, { filepath }));
}
