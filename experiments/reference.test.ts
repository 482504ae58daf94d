import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { reference } from "./reference";

const words = (markdown: string) => markdown.replace(/[\s\\-]+/g, " ");

it("the reference page is in step with the schema (npm run results -- reference)", async () => {
  const page = words(readFileSync(new URL("../docs/reference.md", import.meta.url), "utf8"));
  expect((await reference()).split("\n").filter((line) => !page.includes(words(line)))).toEqual([]);
});
