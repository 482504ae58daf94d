import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { argumentsOf, SIGNATURES, WASM_SIGNATURES } from "./signatures";

const FOLDER = new URL("simd/assembly/", import.meta.url);
const source = readdirSync(FOLDER)
  .map((file) => readFileSync(new URL(file, FOLDER), "utf8"))
  .join();
const TYPES = { pointer: "usize", integer: "i32", float: "f32" };

it.each(Object.entries({ ...SIGNATURES, ...WASM_SIGNATURES }))(
  "%s is declared as its SIMD code is",
  (routine, signature) => {
    const written = source.match(`export function ${routine}\\(([^)]*)`)![1].match(/\w+: \w+/g);
    const declared = argumentsOf(signature).map(({ name, kind }) => `${name}: ${TYPES[kind]}`);
    // The heap adds the product's scratch space.
    expect(routine === "matmul" ? [...declared, "panel: usize"] : declared).toEqual(written);
  },
);
