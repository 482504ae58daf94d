import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";

const ENTRIES = ["src/api/index", "src/api/maths"];

/**
 * The declarations of the package's entry points and of what they import, by path. Node's module resolution wants
 * an ending on each relative import, and `index` after a folder, both of which the source leaves out.
 */
export function declarations(root) {
  const { compilerOptions } = JSON.parse(readFileSync(join(root, "tsconfig.json"), "utf8"));
  const emitting = {
    noEmit: false,
    incremental: false,
    declaration: true,
    emitDeclarationOnly: true,
    noCheck: true,
  };
  const { options } = ts.convertCompilerOptionsFromJson({ ...compilerOptions, ...emitting, types: [] }, root);
  const sourceOf = (path) => join(root, `${path}.ts`);
  const program = ts.createProgram(ENTRIES.map(sourceOf), options);
  const files = new Map(ENTRIES.map((entry) => [entry, ""]));
  for (const path of files.keys()) {
    const source = program.getSourceFile(sourceOf(path));
    if (!source) throw new Error(`The package's types import ${path}, which is no TypeScript file.`);
    program.emit(source, (_, text) => {
      const withEndings = text.replace(/(?<=from "|import\(")\.[^"]*/g, (imported) => {
        const beside = (relative) => posix.join(posix.dirname(path), relative);
        const file = existsSync(sourceOf(beside(imported))) ? imported : `${imported}/index`;
        if (!files.has(beside(file))) files.set(beside(file), "");
        return `${file}.js`;
      });
      files.set(path, withEndings);
    });
  }
  return files;
}
