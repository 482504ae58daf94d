import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";

/** Set VECTORS_DIR to check the product against another copy of the files. */
export const vectorsDirectory = process.env.VECTORS_DIR || fileURLToPath(new URL("cases", import.meta.url));

export interface Tolerance {
  readonly abs: number;
  readonly rel: number;
}

interface VectorFile<Input> {
  readonly tolerance: Tolerance;
  readonly cases: readonly { name: string; input: Input; expected: unknown }[];
}

const show = (value: unknown): string => (typeof value === "string" ? `"${value}"` : String(value));

/**
 * One line for each place where `actual` departs from `expected`. Numbers pass within abs + rel·|expected|,
 * lists must have the same length, and objects may hold more keys than expected but never fewer.
 */
export function mismatches(actual: unknown, expected: unknown, tolerance: Tolerance, path = ""): string[] {
  const differs = [`${path}: expected ${JSON.stringify(expected)}, got ${show(actual)}`];
  if (typeof expected === "number") {
    const allowed = tolerance.abs + tolerance.rel * Math.abs(expected);
    return typeof actual === "number" && Math.abs(actual - expected) <= allowed ? [] : differs;
  }
  if (typeof expected !== "object" || expected === null) return actual === expected ? [] : differs;
  if (typeof actual !== "object" || actual === null) return differs;
  if (Array.isArray(expected) && (actual as ArrayLike<unknown>).length !== expected.length) return differs;
  return Object.entries(expected).flatMap(([key, value]) =>
    mismatches((actual as Record<string, unknown>)[key], value, tolerance, `${path}.${key}`),
  );
}

/**
 * Declares one test for every case of `<name>.json`. `run` turns a case's input into something shaped like
 * its expected value. Write the name as a string literal, which is how claims.test.ts finds it.
 */
export function checkVectors<Input>(name: string, run: (input: Input) => unknown): void {
  const file: VectorFile<Input> = JSON.parse(readFileSync(join(vectorsDirectory, `${name}.json`), "utf8"));
  describe(`${name} vectors`, () => {
    for (const { name: title, input, expected } of file.cases) {
      it(title, async () => {
        expect(mismatches(await run(input), expected, file.tolerance, "expected")).toEqual([]);
      });
    }
  });
}
