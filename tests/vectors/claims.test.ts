import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { mismatches, vectorsDirectory } from "./load";

describe("reference vectors", () => {
  it("are each checked by some test", () => {
    const root = join(import.meta.dirname, "../..");
    const claimed = ["envs", "src", "tests"]
      .flatMap((folder) =>
        readdirSync(join(root, folder), { recursive: true }).map((file) => join(root, folder, file)),
      )
      .filter((path) => path.endsWith(".test.ts"))
      .flatMap((path) => [...readFileSync(path, "utf8").matchAll(/checkVectors(?:<[^(]*>)?\(\s*"(\w+)"/g)])
      .map(([, name]) => `${name}.json`);
    const files = readdirSync(vectorsDirectory).filter((file) => file.endsWith(".json"));
    expect(files.length).toBeGreaterThan(0);
    expect(files.filter((file) => !claimed.includes(file))).toEqual([]);
  });
});

describe("comparing with vectors", () => {
  const tolerance = { abs: 1e-5, rel: 1e-5 };

  it("allows the tolerance, and keys that are not expected", () => {
    expect(mismatches({ a: [100.001], extra: 1 }, { a: [100] }, tolerance)).toEqual([]);
  });

  it.each([
    ["a number out of tolerance", { a: [100.002] }, { a: [100] }],
    ["NaN", NaN, 0],
    ["a missing key", {}, { a: 0 }],
    ["null for 0", null, 0],
    ["0 for null", 0, null],
    ["a longer list", [1, 2], [1]],
    ["a shorter list", [1], [1, 2]],
    ["another string", "liquid", "gaseous"],
    ["1 for true", 1, true],
  ])("refuses %s", (_, actual, expected) => {
    expect(mismatches(actual, expected, tolerance)).toHaveLength(1);
  });
});
