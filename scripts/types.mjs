import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";

const ENTRIES = ["src/api/index", "src/api/maths"];

/**
 * The declarations of the package's entry points and of what they import, by path. Node's module resolution wants
 * an ending on each relative import, which the source leaves out.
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
    program.emit(program.getSourceFile(sourceOf(path)), (_, text) => {
      const withEndings = text.replace(/(?<=from "|import\(")\.[^"]*/g, (imported) => {
        const target = posix.join(posix.dirname(path), imported);
        if (!files.has(target)) files.set(target, "");
        return `${imported}.js`;
      });
      files.set(path, withEndings);
    });
  }
  return files;
}
