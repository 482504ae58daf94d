// JSON as Python writes it, with NaN and Infinity. Each of those is read as Infinity: a value that is not finite.
import { JSONParser } from "@streamparser/json";
import type { Flaws } from "./flaws";

const INFINITE = "1e999";
const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|-?Infinity|NaN/g;
const SIGN_AND_NOT_FINITE = /([:,[]\s*)(-?Infinity|NaN)/;

/** Undefined if the text is not one whole value. */
export function parseJson(text: string): unknown {
  const mended = /NaN|Infinity/.test(text)
    ? text.replace(STRING_OR_NOT_FINITE, (found) => (found[0] === '"' ? found : INFINITE))
    : text;
  try {
    return JSON.parse(mended);
  } catch {
    return undefined;
  }
}

const PYTHON_PART = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|None|True|False|\}\s+\{/g;
const AS_JSON: Readonly<Record<string, string>> = {
  None: "null",
  True: "true",
  False: "false",
  "\\'": "'",
  '"': '\\"',
  "\\x": "\\u00",
};

/** A list or a dict as pandas writes one into a cell of CSV. NumPy leaves out the commas between a list's items. */
export function parsePython(text: string): unknown {
  const quoted = (part: string): string =>
    `"${part.slice(1, -1).replace(/\\.|"/g, (mark) => AS_JSON[mark] ?? mark)}"`;
  return parseJson(
    text.replace(PYTHON_PART, (part) => AS_JSON[part] ?? (part[0] === "}" ? "},{" : quoted(part))),
  );
}

/** Hands over the values at a path of one document, or of several in a row. No more than one is ever held. */
export class DocumentRows {
  private readonly parser: JSONParser;
  private readonly values: unknown[] = [];
  /** What follows the last sign so far, where that could be the start of a NaN. */
  private rest = "";
  private tokens = 0;
  private damaged = false;

  constructor(
    path: string,
    private readonly flaws: Flaws,
    private readonly onValue: (value: unknown) => void,
  ) {
    this.parser = new JSONParser({ paths: [path], keepStack: false, separator: "" });
    this.parser.onValue = ({ value }) => void this.values.push(value);
    this.parser.onToken = () => void this.tokens++;
    this.parser.onError = () => void (this.damaged = true);
  }

  write(more: string): void {
    const text = this.rest + more;
    this.rest = /[:,[]\s*[-\w]{0,9}$/.exec(text.slice(-200))?.[0] ?? "";
    const parts = text.slice(0, text.length - this.rest.length).split(SIGN_AND_NOT_FINITE);
    for (let at = 0; at < parts.length && !this.damaged; at += 3) {
      this.parser.write(parts[at]);
      if (at + 1 === parts.length) break;
      // Inside a string, a sign is no token.
      const before = this.tokens;
      this.parser.write(parts[at + 1]);
      this.parser.write(this.tokens > before ? INFINITE : parts[at + 2]);
    }
    for (const value of this.values.splice(0)) {
      this.flaws.line++;
      this.onValue(value);
    }
  }

  end(): void {
    if (!this.damaged && !this.parser.isEnded) this.parser.end();
    const { flaws } = this;
    if (this.damaged)
      flaws.note("cut", () => `It is cut short or damaged after entry ${flaws.line}, where reading stopped.`);
  }
}
