import { timeLeft, type Progress } from "../analysis/sweep/progress";

const PROGRESS_EVERY_MS = { terminal: 250, log: 10_000 };

/** One line that a terminal redraws. A log gets a new one for each run, and now and then between. */
export function progressLine(doneBefore: number): { show(progress: Progress): void; clear(): void } {
  const { isTTY } = process.stderr;
  let shown = { at: performance.now(), done: 0 };
  const clear = (): void => void (isTTY && process.stderr.write("\r\x1b[K"));
  return {
    clear,
    show(progress) {
      const { done, total, share } = progress;
      if (done === shown.done && performance.now() - shown.at < PROGRESS_EVERY_MS[isTTY ? "terminal" : "log"])
        return;
      shown = { at: performance.now(), done };
      const percent = Math.floor((100 * (doneBefore + share * total)) / (doneBefore + total));
      const left = done < total ? `, ${timeLeft(progress)}` : "";
      clear();
      process.stderr.write(
        `${doneBefore + done}/${doneBefore + total} runs, ${percent}%${left}${isTTY ? "" : "\n"}`,
      );
    },
  };
}
