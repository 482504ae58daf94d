import type { Tokenizer } from "./host";

/** What the form of a reply needs to know of a model's tokens. */
export class Vocabulary {
  /** The token with which the chat template closes a reply. */
  readonly endOfMessage: number;

  constructor(private readonly tokenizer: Tokenizer) {
    const reply = "REPLY";
    const chat = tokenizer.chat([
      { role: "user", content: "?" },
      { role: "assistant", content: reply },
      { role: "user", content: "?" },
    ]);
    const closing = this.encode(chat.slice(chat.lastIndexOf(reply) + reply.length));
    // Llama 2's template puts a space before its end token.
    this.endOfMessage = closing.find((id) => this.name(id) !== " ") ?? closing[0];
  }

  /** Text within a reply. */
  encode(text: string): number[] {
    return this.tokenizer.encodeAfter(text);
  }

  isSpecial(id: number): boolean {
    return this.tokenizer.isSpecial(id);
  }

  endsLine(id: number): boolean {
    return this.isSpecial(id) || this.tokenizer.decode([id]).includes("\n");
  }

  /** Special tokens spell nothing. */
  text(ids: readonly number[]): string {
    return this.tokenizer.decode(ids.filter((id) => !this.isSpecial(id)));
  }

  /** What each run of tokens adds to their text. A letter that takes several tokens goes to the last of them. */
  pieces(runs: readonly (readonly number[])[]): string[] {
    // The runs from `first` on are spelled together, since they share a letter.
    let [first, spelled] = [0, 0];
    return runs.map((_, i) => {
      const text = this.text(runs.slice(first, i + 1).flat());
      const whole = i === runs.length - 1 ? text : text.replace(/\uFFFD+$/, "");
      const piece = whole.slice(spelled);
      [first, spelled] = whole === text ? [i + 1, 0] : [first, whole.length];
      return piece;
    });
  }

  /** A token by itself, for a list of tokens. */
  name(id: number): string {
    return this.tokenizer.decode([id]).replaceAll("\n", "⏎");
  }
}
