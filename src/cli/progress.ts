import { timeLeft, type Progress } from "../sweeps/results/progress";

const PROGRESS_EVERY_MS = { terminal: 250, log: 10_000 };

interface ProgressLine {
  show(progress: Progress): void;
  /** Puts a line that stays above it. */
  say(text: string): void;
  clear(): void;
}

/** One line that a terminal redraws. A log gets a new one for each run, and now and then between. */
export function progressLine(doneBefore: number, total: number): ProgressLine {
  const { isTTY } = process.stderr;
  let shown = { at: performance.now(), done: 0 };
  const clear = (): void => void (isTTY && process.stderr.write("\r\x1b[K"));
  return {
    clear,
    say(text) {
      clear();
      console.error(text);
    },
    show(progress) {
      const { done, share } = progress;
      if (done === shown.done && performance.now() - shown.at < PROGRESS_EVERY_MS[isTTY ? "terminal" : "log"])
        return;
      shown = { at: performance.now(), done };
      const percent = Math.floor((100 * (doneBefore + share * (total - doneBefore))) / total);
      const left = doneBefore + done < total ? `, ${timeLeft(progress)}` : "";
      clear();
      process.stderr.write(`${doneBefore + done}/${total} runs, ${percent}%${left}${isTTY ? "" : "\n"}`);
    },
  };
}
