// The text behind the estimates, for a person to judge: replies with their wording marked, and the matrix.
import { forEachWord, gramsOf, holdersOf, type Grams } from "./grams";
import type { Pool } from "./pools";
import type { Excerpt, Span } from "./report";
import { closeness, TIE } from "./similarity";

/** More prompts than this make the matrix's cells too small to hit. */
const SHOWN_PROMPTS = 12;
const SHOWN_REPLIES = 3;
const SHOWN_CHARACTERS = 1500;
/** Wording is a prompt's own if its other replies use it this many times as often as the rest do. */
const OWN_RATIO = 3;
/** A line of instructions is at least this long. */
const SHORTEST_CUT = 60;

function wordingOf(grams: Grams, reply: number, triple: number): Span["wording"] {
  const { groups, size } = grams;
  const holders = holdersOf(grams, triple);
  const own = holders.filter((other) => Math.floor(other / size) === Math.floor(reply / size)).length;
  const elsewhere = (holders.length - own) / Math.max(1, (groups - 1) * size);
  if (own > 1 && (own - 1) / (size - 1) > OWN_RATIO * elsewhere) return "own";
  return elsewhere > 0 ? "shared" : undefined;
}

/** Each word is marked as the triple around it is. */
function spansOf(grams: Grams, reply: number): Span[] {
  const text = grams.texts[reply];
  const first = grams.starts[reply];
  const last = Math.max(first, grams.starts[reply + 1] - 4);
  const spans: { text: string; wording?: Span["wording"] }[] = [];
  const append = (part: string, wording?: Span["wording"]): void => {
    if (spans.length > 0 && spans.at(-1)!.wording === wording) spans.at(-1)!.text += part;
    else if (part !== "") spans.push({ text: part, ...(wording && { wording }) });
  };
  let [at, done] = [first - 1, 0];
  forEachWord(text.slice(0, SHOWN_CHARACTERS), (_, start, end) => {
    const wording = wordingOf(grams, reply, grams.triples[Math.min(Math.max(at++, first), last)]);
    append(text.slice(done, start), spans.at(-1)?.wording === wording ? wording : undefined);
    append(text.slice(start, end), wording);
    done = end;
  });
  append(text.length > SHOWN_CHARACTERS ? "…" : text.slice(done));
  return spans;
}

/** For each of the shown groups, the share of its replies that is closest to each of them. A tie is split. */
function matrixOf(grams: Grams, shown: readonly number[]): number[][] {
  const { groups, size } = grams;
  const close = closeness(grams);
  return shown.map((group) => {
    const shares = shown.map(() => 0);
    for (let reply = group * size; reply < (group + 1) * size; reply++) {
      const values = shown.map((other) => close[reply * groups + other]);
      const closest = [...values.keys()].filter((column) => values[column] > Math.max(...values) - TIE);
      for (const column of closest) shares[column] += 1 / (closest.length * size);
    }
    return shares;
  });
}

/** The prompts without the lines that all of them begin or end with. */
function withoutInstructions(prompts: readonly string[]): string[] {
  const lines = prompts.map((prompt) => prompt.split("\n"));
  const shortest = Math.min(...lines.map(({ length }) => length));
  const isCommon = (at: number): boolean => lines.every((own) => own.at(at) === lines[0].at(at));
  let [head, tail] = [0, 0];
  while (head < shortest - 1 && isCommon(head)) head++;
  while (head + tail < shortest - 1 && isCommon(-1 - tail)) tail++;
  // A short line may be the wall of a board, so only the last long one ends the instructions.
  while (head > 0 && lines[0][head - 1].length < SHORTEST_CUT) head--;
  while (tail > 0 && lines[0].at(-tail)!.length < SHORTEST_CUT) tail--;
  return lines.map((own) =>
    [...(head > 0 ? ["…"] : []), ...own.slice(head, own.length - tail), ...(tail > 0 ? ["…"] : [])]
      .join("\n")
      .trim(),
  );
}

/** The prompts in `preferred` come first, so that the same ones can be followed through the run. */
export function excerptOf({ to, groups }: Pool, preferred: ReadonlySet<number>): Excerpt {
  const grams = gramsOf(groups.map(({ reasonings }) => reasonings));
  const rank = (group: number): number => Number(!preferred.has(groups[group].id));
  const shown = [...groups.keys()].sort((a, b) => rank(a) - rank(b)).slice(0, SHOWN_PROMPTS);
  const prompts = shown.map((group) => groups[group].prompt);
  return {
    step: to,
    groups: (shown.length > 1 ? withoutInstructions(prompts) : prompts).map((prompt, row) => ({
      prompt,
      replies: groups[shown[row]].rewards.slice(0, Math.min(grams.size, SHOWN_REPLIES)).map((reward, k) => ({
        spans: spansOf(grams, shown[row] * grams.size + k),
        ...(Number.isFinite(reward) && { reward }),
      })),
    })),
    ...(grams.size > 1 && shown.length > 1 && { matrix: matrixOf(grams, shown) }),
  };
}
