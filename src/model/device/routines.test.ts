import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parametersOf, SIGNATURES } from "./routines";

const FOLDER = new URL("../wasm/assembly/", import.meta.url);
const source = readdirSync(FOLDER)
  .map((file) => readFileSync(new URL(file, FOLDER), "utf8"))
  .join();

it.each(Object.entries(SIGNATURES))("%s is declared as its SIMD code is", (routine, signature) => {
  const written = source.match(`export function ${routine}\\(([^)]*)`)![1].replaceAll("f64", "f32");
  const declared = parametersOf(signature).map(
    ({ name, type, access }) => `${name}: ${access ? "usize" : type}`,
  );
  expect(["from: i32", "to: i32", ...declared]).toEqual(written.match(/\w+: \w+/g));
});
