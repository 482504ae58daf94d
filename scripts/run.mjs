// Runs a TypeScript program of this checkout: `node scripts/run.mjs ENTRY [ARGUMENT]...`.
import { pathToFileURL } from "node:url";
import { bundle, install } from "./build.mjs";

install();
const [entry] = process.argv.splice(2, 1);
await import(pathToFileURL(await bundle(entry, `dist/${entry.replace(/\W/g, "-")}.js`)));
