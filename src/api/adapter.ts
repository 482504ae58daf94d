import { mkdir, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { policyOf } from "../config/environment";
import { InputError, quote } from "../config/errors";
import { adapterOf } from "../node/adapter";
import { onFile, writeTogether } from "../node/write";
import type { Run } from "../train/run/run";

type StepReport = Awaited<ReturnType<Run["advance"]>>;

/** Saves a run's adapter, over nothing but what it has saved itself. */
export class AdapterSaver {
  private readonly reports: StepReport[] = [];
  private readonly written = new Set<string>();

  constructor(private readonly run: Run) {}

  /** The model card gives the results so far. */
  note(report: StepReport): void {
    if (policyOf(this.run.spec.config).can.exportAdapter) this.reports.push(report);
  }

  async save(step: number, folder: string): Promise<void> {
    const { run, reports, written } = this;
    if (reports.length === 0) throw new InputError("saveAdapter needs a language model.");
    if (step !== run.step)
      throw new InputError(`The run has left step ${step}, so call saveAdapter on its latest report.`);
    const files = Object.entries(await adapterOf(run, reports));
    const there = await onFile("write to", folder, () =>
      mkdir(folder, { recursive: true }).then(() => readdir(folder)),
    );
    const [other] = files.find(([name]) => there.includes(name) && !written.has(resolve(folder, name))) ?? [];
    if (other)
      throw new InputError(`${quote(folder)} has a ${other} already; save the adapter in another folder.`);
    await writeTogether(files.map(([name, bytes]) => [join(folder, name), bytes]));
    for (const [name] of files) written.add(resolve(folder, name));
  }
}
