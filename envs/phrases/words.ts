/** The words of a text in lower case, without punctuation or articles. */
export function wordsOf(text: string): string[] {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, "")
    .split(/\s+/)
    .filter((word) => word && !["a", "an", "the"].includes(word));
}

/** Splits an action such as `search[red scarf]`. Text of another form has no verb, and is all argument. */
export function readCommand(action: string): { verb?: string; argument: string } {
  const parts = /^(\w+)\s*\[(.*)\]$/s.exec(action.trim());
  return parts ? { verb: parts[1].toLowerCase(), argument: parts[2].trim() } : { argument: action };
}

/** The indices of the scores above zero, best first, and in their own order where they tie. */
export function ranked(scores: readonly number[]): number[] {
  const hits: number[] = [];
  scores.forEach((score, index) => score > 0 && hits.push(index));
  return hits.sort((first, second) => scores[second] - scores[first]);
}

const LONGEST_QUOTE = 40;

/** The user's text in quotes, for a message: short, and with nothing in it that a terminal would obey. */
export function quoted(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text;
  return `“${short.replace(/\p{Cc}/gu, "\uFFFD")}”`;
}
