import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "postcss";
import { describe, expect, it } from "vitest";

const files = readdirSync("src/ui", { recursive: true }).map((name) => join("src/ui", name));
const read = (file) => readFileSync(file, "utf8");
const sheets = files.filter((file) => file.endsWith(".css"));
const modules = sheets.filter((file) => file.endsWith(".module.css"));

/** A sheet, and those that it takes in. */
const partsOf = (sheet) => [
  sheet,
  ...[...read(sheet).matchAll(/@import "(.+)"/g)].map(([, part]) => join(dirname(sheet), part)),
];

function selectorsOf(sheet) {
  const selectors = [];
  for (const part of partsOf(sheet))
    parse(read(part)).walkRules((rule) => {
      if (rule.parent.name !== "keyframes") selectors.push(...rule.selectors);
    });
  return selectors;
}

const ownClasses = (selector) =>
  [
    ...selector.replace(/:global\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g, "").matchAll(/\.([a-z][\w-]*)/gi),
  ].map(([, name]) => name);

/** The classes of a module that components name. */
function classesUsed(sheet) {
  return files
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) =>
      [...read(file).matchAll(/import (\w+) from "(.+\.module\.css)"/g)]
        .filter(([, , path]) => join(dirname(file), path) === sheet)
        .flatMap(([, name]) => [...read(file).matchAll(new RegExp(`\\b${name}\\.(\\w+)`, "g"))]),
    )
    .map(([, name]) => name);
}

describe("the page's styles", () => {
  it("are global only in the kit", () => {
    const scoped = modules.flatMap(partsOf);
    expect(sheets.filter((sheet) => !scoped.includes(sheet) && !sheet.includes(join("ui", "kit")))).toEqual(
      [],
    );
  });

  it("have a name for each module, since its classes are named after it", () => {
    expect(new Set(modules.map((sheet) => basename(sheet))).size).toBe(modules.length);
  });

  it.each(modules)("in %s reach only its own components", (sheet) => {
    const selectors = selectorsOf(sheet);
    expect(selectors.filter((selector) => ownClasses(selector).length === 0)).toEqual([]);
    // Icons are SVG too, so a rule for every SVG below a class would stretch them.
    expect(selectors.filter((selector) => /[^>] svg$/.test(selector))).toEqual([]);
    expect(new Set(classesUsed(sheet))).toEqual(new Set(selectors.flatMap(ownClasses)));
  });
});
