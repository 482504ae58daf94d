import { expose } from "comlink";
import { curvesOf } from "../analysis/logs/curves";
import { findingsOf } from "../analysis/logs/findings";
import type { LogWorker } from "../analysis/logs/messages";
import { readLog, type Log } from "../analysis/logs/read";

const PIECE_BYTES = 2 ** 20;

async function* piecesOf(file: Blob, onProgress: (share: number) => void): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += PIECE_BYTES) {
    onProgress(at / file.size);
    yield new Uint8Array(await file.slice(at, at + PIECE_BYTES).arrayBuffer());
  }
  onProgress(1);
}

let log: Log;

const worker: LogWorker = {
  async read(file, onProgress) {
    log = await readLog(piecesOf(file, onProgress), file.name);
    return { ...log, runs: log.runs.map(findingsOf) };
  },
  curves: (run) => curvesOf(log.runs[run]),
};

expose(worker);
