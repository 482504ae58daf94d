// Runs the command line from a checkout, after building what it needs.
import { pathToFileURL } from "node:url";
import { cli, install, page } from "./build.mjs";

install();
const [command] = process.argv.slice(2);
if (command === undefined || command === "serve" || /^--(port|env)/.test(command)) await page();
await import(pathToFileURL(await cli()));
