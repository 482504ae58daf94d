import { constants } from "node:os";

/** Turns the first Ctrl-C into a request to stop, with the exit code that a shell expects. A second one ends the program. */
export function stopSignal(): AbortSignal {
  const stopper = new AbortController();
  function stop(signal: NodeJS.Signals): void {
    process.exitCode = 128 + constants.signals[signal];
    stopper.abort();
  }
  // A terminal that closes may hang up twice, once itself and once through its shell.
  process.once("SIGINT", stop).once("SIGTERM", stop).on("SIGHUP", stop);
  return stopper.signal;
}
