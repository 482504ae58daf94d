const EVERY_MS = 10_000;

/** Gives a function that puts a line of progress on stderr, but only every few seconds. */
export function ticker(): (line: string) => void {
  let shownAt = performance.now();
  return (line) => {
    if (performance.now() - shownAt < EVERY_MS) return;
    shownAt = performance.now();
    console.error(line);
  };
}
