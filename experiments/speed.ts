import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { benchTables } from "../src/analysis/benchTables";
import { table } from "./tables";

/** The benchmark's tables, from a process of its own, so that no earlier experiment has warmed it up. */
export async function speed(): Promise<string> {
  const cli = fileURLToPath(new URL("../scripts/cli.mjs", import.meta.url));
  const report = JSON.parse(execFileSync(process.execPath, [cli, "bench", "--json"], { encoding: "utf8" }));
  return benchTables(report)
    .map(({ title, header, rows, note }) => `### ${title}\n\n${table(header, rows)}\n\n${note}`)
    .join("\n\n");
}
