/** Whether a reply gives a row's answer. An exported script grades by the same rules, in Python. */

export const GRADERS = ["number", "exact", "choice", "pattern", "none"] as const;
export type Grader = (typeof GRADERS)[number];

/** Stands between the choices of a task, and between answers of which any one is right. */
export const OR = " || ";

const BOXED = "\\boxed{";
const PATTERN = /^\/(.+)\/([ims]*)$/s;
const LATEX_FRACTION = /\\[dt]?frac\{(-?\d+)\}\{(\d+)\}/g;
/** A minus that follows a word or a number subtracts, and so is no sign. */
const NUMBER = /(?:(?<![\w)])-)?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?:e[-+]?\d+|\/\d+)?/g;
const TOLERANCE = 1e-9;

function inLastBox(text: string): string | undefined {
  if (!text.includes(BOXED)) return undefined;
  const from = text.lastIndexOf(BOXED) + BOXED.length;
  for (let at = from, depth = 1; at < text.length; at++) {
    depth += Number(text[at] === "{") - Number(text[at] === "}");
    if (depth === 0) return text.slice(from, at);
  }
  return undefined;
}

function last(text: string, mark: RegExp): string | undefined {
  let found: string | undefined;
  for (let match = mark.exec(text); match; match = mark.exec(text)) found = match[1];
  return found;
}

/** What a text marks as its final answer: in tags, in a box as MATH does, or after #### as GSM8K does. */
export function markedIn(text: string): string | undefined {
  return (last(text, /<answer>(.*?)<\/answer>/gs) ?? inLastBox(text) ?? last(text, /####(.+)/g))?.trim();
}

/** As `markedIn`, or what follows "Answer:" or "the answer is" on its line. */
export function statedIn(text: string): string | undefined {
  return markedIn(text) ?? last(text, /\banswer(?: is\b:?|:)\s*(.+)/gi)?.trim();
}

export const isPattern = (answer: string): boolean => PATTERN.test(answer) || /^\^.*\$$/s.test(answer);

/** The answer as it is graded, without any working before it. */
export function keyOf(answer: string): string {
  return isPattern(answer) ? answer : (markedIn(answer) ?? answer);
}

/** Throws if the key is no regular expression. */
export function patternOf(key: string): RegExp {
  const [, source = key, flags] = PATTERN.exec(key) ?? [];
  return new RegExp(source, flags);
}

/** Without letter case, the marks around it, or a full stop. */
export function plain(text: string): string {
  const spaced = text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  return spaced.replace(/^[ "'`*$“”‘’]+|[ "'`*$“”‘’.!]+$/g, "") || spaced;
}

const withPlainNumbers = (text: string): string =>
  text
    .replaceAll("−", "-")
    .replace(LATEX_FRACTION, "$1/$2")
    .replace(/\{,\}|,\\!/g, ",")
    .replace(/\\?[$€£%]/g, "");

function valueOf(number: string): number {
  const [above, below = 1] = number.replaceAll(",", "").split("/").map(Number);
  return above / below;
}

/** The value of a key that is one number, with or without a currency or a per cent sign. */
export function numberIn(key: string): number | undefined {
  const text = withPlainNumbers(plain(key)).trim().replace(/^\+/, "");
  return text.match(NUMBER)?.[0] === text ? valueOf(text) : undefined;
}

function givesText(reply: string, key: string): boolean {
  return [reply, statedIn(reply) ?? reply].some((text) => plain(text) === plain(key));
}

/** The first number of a stated answer counts, or else the last of the reply. */
function givesNumber(reply: string, key: string): boolean {
  const wanted = numberIn(key);
  if (wanted === undefined) return givesText(reply, key);
  const numbersIn = (text = ""): string[] => withPlainNumbers(text).match(NUMBER) ?? [];
  const given = numbersIn(statedIn(reply))[0] ?? numbersIn(reply).at(-1);
  return (
    given !== undefined && Math.abs(valueOf(given) - wanted) <= TOLERANCE * Math.min(1, Math.abs(wanted))
  );
}

/** A letter is a choice as a capital, and not as the first word of "A dog". */
function mention(choice: string): RegExp {
  if (/^[a-z]$/.test(choice))
    return new RegExp(`\\b${choice.toUpperCase()}\\b(?!'| (?!is\\b|or\\b|and\\b)[a-z])`, "g");
  return new RegExp(`(?<![a-z0-9])${choice.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![a-z0-9])`, "gi");
}

/** A reply must name the right choice and no other. "Very good" does not name "good" too. */
function givesChoice(reply: string, key: string, choices: readonly string[]): boolean {
  if (givesText(reply, key)) return true;
  let rest = (statedIn(reply) ?? reply).normalize("NFKC");
  const named: string[] = [];
  for (const choice of [...new Set([key, ...choices].map(plain))].sort((a, b) => b.length - a.length)) {
    const without = rest.replace(mention(choice), "\n");
    if (without !== rest) named.push(choice);
    rest = without;
  }
  return named.length === 1 && named[0] === plain(key);
}

export function isRight(grader: Grader, reply: string, key: string, choices: readonly string[]): boolean {
  if (grader === "none") return false;
  if (grader === "pattern") return patternOf(key).test(reply);
  const gives = { number: givesNumber, exact: givesText, choice: givesChoice }[grader];
  return key.split(OR).some((each) => gives(reply, each, choices));
}
