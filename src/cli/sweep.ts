import type { Command } from "commander";

export function addSweep(program: Command): void {
  program.command("sweep").action(() => program.error("error: sweep is not built yet."));
}
