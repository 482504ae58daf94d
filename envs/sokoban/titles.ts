/** What the text round the levels calls them. */
import { quoted } from "../phrases/words";

const NUMBERED = /^(?:level|maze|puzzle|no\.?)?\s*#?(\d{1,6})(?:$|\.?\s+['"“(]|[:.]\s|\s+-\s)/i;
const TITLED = /^title\s*:\s*(\S.*)/i;
/** Such as an author or a date. */
const OTHER_FIELD = /^[\w -]+:/;
const LONGEST_TITLE = 40;

const undecorated = (line: string): string => line.replace(/^[\s;#*=`-]+|[\s;,#*=`-]+$/g, "");

function labelIn(line: string): string | undefined {
  const text = undecorated(line);
  const title = TITLED.exec(text)?.[1];
  return NUMBERED.exec(title ?? text)?.[1] ?? (title && quoted(title));
}

/** A label in the lines that follow a level with no blank one between. */
function labelBelow(gap: readonly string[]): string | undefined {
  const blank = gap.findIndex((line) => line.trim() === "");
  return gap
    .slice(0, blank < 0 ? undefined : blank)
    .map(labelIn)
    .find(Boolean);
}

/** The nearest label above a level, or else a short line directly over it. */
function labelAbove(gap: readonly string[]): string | undefined {
  const last = undecorated(gap.at(-1) ?? "");
  const isTitle = /\p{L}/u.test(last) && last.length <= LONGEST_TITLE && !OTHER_FIELD.test(last);
  return gap.map(labelIn).findLast(Boolean) ?? (isTitle ? quoted(last) : undefined);
}

/**
 * Each level's own number or quoted title, where it has one. `gaps` holds the lines before each level, and
 * those after the last. Some collections put labels below their levels, which shows after the last one.
 */
export function labelsOf(gaps: readonly (readonly string[])[]): (string | undefined)[] {
  return labelBelow(gaps.at(-1) ?? []) ? gaps.slice(1).map(labelBelow) : gaps.slice(0, -1).map(labelAbove);
}
