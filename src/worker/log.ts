import { expose } from "comlink";
import { curvesOf } from "../analysis/logs/curves";
import { comparisonOf, figureAmong } from "../analysis/logs/figure";
import { readLog, UnmatchedError, type Log } from "../analysis/logs/folder";
import { blobSource } from "../analysis/read/input";
import type { LogWorker } from "../analysis/logs/messages";
import { reportOn, type RunReport } from "../analysis/logs/report";
import { InputError } from "../config/errors";

let log: Log;
let reports: RunReport[];

const worker: LogWorker = {
  async read(files, mapping, onProgress) {
    let percent = 0;
    const report = (share: number): void => {
      if (Math.floor(100 * share) > percent) onProgress((percent = Math.floor(100 * share)) / 100);
    };
    const sources = files.map(({ path, file }) => blobSource(path, file));
    try {
      log = await readLog(sources, { mapping, onProgress: report });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { problem: error.message, columns: error instanceof UnmatchedError ? error.columns : undefined };
    }
    report(1);
    reports = log.runs.map(reportOn);
    return { ...log, runs: reports, comparison: comparisonOf(log.runs, reports) };
  },
  curves: (run) => curvesOf(log.runs[run]),
  figure: (run) => figureAmong(log.runs, reports, run),
};

expose(worker);
