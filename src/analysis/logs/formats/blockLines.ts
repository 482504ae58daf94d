// Consoles that print a heading for each step, and its numbers under it: AReaL's boxed tables and NeMo-RL's bullets.
import { UNUSED, type Collector } from "./collector";
import type { Entries } from "./entries";

const HEADING = /\bTrain\sstep\s(\d+)\/\d+\sdone|={3}\sStep\s(\d+)(?:\/\d+)?\s={3}/;
const BULLET = /•\s*([^:]{1,60}):\s*(\S+)\s*$/;

export class BlockLines {
  private run?: Entries;
  private step?: number;
  /** NeMo-RL gives its validation's numbers the same names as those of training. */
  private prefix = "";

  constructor(private readonly collector: Collector) {}

  /** Whether the line was a heading, or held numbers under one. */
  read(line: string, ended: boolean): boolean {
    const heading = line.includes("tep") ? HEADING.exec(line) : null;
    if (heading) [this.step, this.prefix] = [Number(heading[1] ?? heading[2]), ""];
    if (heading || this.step === undefined) return heading !== null;
    if (line.includes("Results:")) this.prefix = /validation/i.test(line) ? "val_" : "";
    // A cell counts only if a bar closes it.
    const cells = line.includes("│") ? line.split("│").slice(1, -1) : (BULLET.exec(line)?.slice(1) ?? []);
    const { collector } = this;
    for (let at = 0; at + 1 < cells.length; at += 2) {
      const key = collector.key(this.prefix + cells[at].trim());
      if (key === UNUSED) continue;
      collector.begin((this.run ??= collector.addRun("console output")), this.step);
      if (ended || line.includes("│")) collector.putText(key, cells[at + 1].trim());
      else collector.putLast(key, cells[at + 1]);
    }
    return cells.length > 0;
  }
}
