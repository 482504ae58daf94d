/** A program is a pipeline, such as `even | sort | last 2 | sum`. Each step turns a list into a list. */
type Step = (list: readonly number[]) => readonly number[];

const WORDS = new Map<string, Step>([
  ["even", (list) => list.filter((x) => x % 2 === 0)],
  ["odd", (list) => list.filter((x) => x % 2 !== 0)],
  ["positive", (list) => list.filter((x) => x > 0)],
  ["negative", (list) => list.filter((x) => x < 0)],
  ["sort", (list) => list.toSorted((first, second) => first - second)],
  ["reverse", (list) => list.toReversed()],
  ["abs", (list) => list.map(Math.abs)],
  ["square", (list) => list.map((x) => x * x)],
  ["cube", (list) => list.map((x) => x * x * x)],
  ["sum", (list) => [list.reduce((total, x) => total + x, 0)]],
  ["product", (list) => [list.reduce((total, x) => total * x, 1)]],
]);

export const VOCABULARY = [...WORDS.keys(), "first N", "last N"].join(", ");

function readStep(text: string): Step | undefined {
  const cut = /^(first|last)\s*(\d+)$/.exec(text);
  if (!cut) return WORDS.get(text);
  const count = Number(cut[2]);
  return (list) => (cut[1] === "first" ? list.slice(0, count) : list.slice(Math.max(0, list.length - count)));
}

/** The program as a function, or the first step that is not in the language. */
export function compile(program: string): { run: Step } | { unknown: string } {
  const steps: Step[] = [];
  for (const piece of program.toLowerCase().split(/[|,;\r\n]/)) {
    const text = piece.trim();
    if (!text) continue;
    const step = readStep(text);
    if (!step) return { unknown: text };
    steps.push(step);
  }
  return { run: (input) => steps.reduce((list, step) => step(list), input) };
}
