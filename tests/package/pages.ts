/** Finds the commands and the code that the installed manual shows. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALLED } from "./desk";

export type Example =
  | { readonly command: string }
  /** `lead` is the paragraph before it. */
  | { readonly code: string; readonly language: string; readonly lead: string };

const PARTS = /^ *```(\w*)\n(.*?)^ *```|`([^`\n]+)`/gms;
/** In a sentence, a command's bare name only mentions it. */
const INLINE = /^((npx )?collapse-lab [\w-]+ .|npm (run|test|start|pack)|(node|bash) scripts\/)/;

function commandsIn(script: string): Example[] {
  const lines = script.replace(/\\\n\s*/g, "").split("\n");
  return lines
    .map((line) => ({ command: line.replace(/(^|\s)#.*/, "").trim() }))
    .filter(({ command }) => command);
}

function examplesIn(text: string): Example[] {
  return [...text.matchAll(PARTS)].flatMap(({ 1: language, 2: code, 3: inline, index }): Example[] => {
    if (inline) return INLINE.test(inline) ? [{ command: inline }] : [];
    // Slurm's lines work only together.
    if (code.includes("sbatch ")) return [{ command: code.trim() }];
    if (/^(sh|bash|shell|console)$/.test(language)) return commandsIn(code);
    return [{ code, language, lead: text.slice(0, index).trim().split("\n\n").at(-1)! }];
  });
}

/** By the path of each page, and of each example file whose comments show a command. */
export function manual(): Map<string, Example[]> {
  const inside = (folder: string): string[] =>
    readdirSync(join(INSTALLED, folder), { recursive: true }).map((name) => join(folder, String(name)));
  const pages = ["README.md", ...inside("docs"), ...inside("examples")].flatMap((path) => {
    if (!/\.(md|js)$/.test(path)) return [];
    const text = readFileSync(join(INSTALLED, path), "utf8");
    const commented = [...text.matchAll(/^\/\/ +(collapse-lab .*)/gm)].map(([, command]) => ({ command }));
    return [[path, path.endsWith(".md") ? examplesIn(text) : commented] as const];
  });
  return new Map(pages.filter(([, examples]) => examples.length > 0));
}
