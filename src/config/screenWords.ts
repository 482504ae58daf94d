import { type Path } from "./settings";
import type { Registry } from "./registry";

/** Text in quotes, which is the user's own, or a word that may be a path, with any `=value` after it. */
const PIECE = /"(?:[^"\\]|\\.)*"|“[^”]*”|([a-z][\w-]*(?:\.[a-z][\w-]*)*)(?:=([\w+-]+(?:\.\d+)?))?/gi;

/** A path that is also a plain word, such as `groups` or `loss`, names the setting only before one of these. */
const ABOUT_A_SETTING = /^ (must |cannot change|has no effect|×)/;

const SWITCH: Record<string, string> = { true: "on", false: "off" };

/**
 * A message as the page should show it. Messages call settings by their paths, as the command line and the API
 * do; this puts in the labels that stand on the screen.
 */
export function inScreenWords(message: string, { settings }: Registry): string {
  return message.replace(PIECE, (piece, word: string | undefined, value: string | undefined, at: number) => {
    if (word === undefined || !Object.hasOwn(settings, word)) return piece;
    const { label, type } = settings[word as Path];
    if (value !== undefined) return `“${label}” set to ${(type === "boolean" && SWITCH[value]) || value}`;
    const isPlainWord = /^[a-z]+$/.test(word);
    return isPlainWord && !ABOUT_A_SETTING.test(message.slice(at + piece.length)) ? piece : `“${label}”`;
  });
}
