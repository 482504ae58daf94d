/** Runs the Python programs beside this file, with the interpreter that `PYTHON` names. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Hands `job` to a program as a JSON file, and returns the JSON that it writes. */
export function inPython<Result>(program: string, job: object): Result {
  const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  const [given, result] = [join(folder, "job.json"), join(folder, "result.json")];
  try {
    writeFileSync(given, JSON.stringify(job));
    execFileSync(process.env.PYTHON ?? "python3", [`experiments/language/${program}`, given, result], {
      stdio: ["ignore", 2, 2],
    });
    return JSON.parse(readFileSync(result, "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
