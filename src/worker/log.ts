import { expose } from "comlink";
import { curvesOf } from "../analysis/logs/curves";
import { comparisonOf, figureAmong } from "../analysis/logs/figure";
import { readLog, UnmatchedError, type Log } from "../analysis/logs/folder";
import type { Source } from "../analysis/read/input";
import type { Chosen, LogWorker } from "../analysis/logs/messages";
import { reportOn, type RunReport } from "../analysis/logs/report";
import { InputError } from "../config/errors";

const FIRST_PIECE_BYTES = 2 ** 16;
const PIECE_BYTES = 2 ** 20;

function sourceOf({ path, file }: Chosen): Source {
  // Browsers refuse to read on in a file that has changed, as that of a running job does.
  const slice = (start: number, end?: number): Promise<ArrayBuffer> =>
    file
      .slice(start, end)
      .arrayBuffer()
      .catch((cause: unknown) => {
        throw new InputError("It cannot be read, or changed while it was read. Open a copy of it.", {
          cause,
        });
      });
  return {
    name: path,
    size: file.size,
    slice,
    async *stream() {
      for (let at = 0, size = FIRST_PIECE_BYTES; at < file.size; at += size, size = PIECE_BYTES)
        yield new Uint8Array(await slice(at, at + size));
    },
  };
}

let log: Log;
let reports: RunReport[];

const worker: LogWorker = {
  async read(files, mapping, onProgress) {
    let percent = 0;
    const report = (share: number): void => {
      if (Math.floor(100 * share) > percent) onProgress((percent = Math.floor(100 * share)) / 100);
    };
    try {
      log = await readLog(files.map(sourceOf), { mapping, onProgress: report });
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
