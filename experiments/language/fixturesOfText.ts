/** Records how transformers reads the folders of `tests/transformers`. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeFolder } from "../../src/hub/node";
import { FOLDERS, MESSAGES, PAIRS, TEXTS } from "../../tests/transformers/folders";
import { inPython } from "./peer";

const root = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const folders = Object.fromEntries(Object.keys(FOLDERS).map((name, i) => [name, join(root, String(i))]));
for (const [name, files] of Object.entries(FOLDERS)) await writeFolder(folders[name], files);
const expected = inPython("reference_text.py", { folders, texts: TEXTS, pairs: PAIRS, messages: MESSAGES });
writeFileSync("tests/transformers/expected.json", `${JSON.stringify(expected)}\n`);
rmSync(root, { recursive: true });
