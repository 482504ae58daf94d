/** An observation, whose fields differ from server to server, as the text that a model reads. */

/** OpenEnv's and TextArena's own bookkeeping. */
const UNSHOWN = ["metadata", "info", "current_player_id", "legal_players"];

export type Fields = Readonly<Record<string, string>>;

function textOf(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  const said: unknown[] = [value ?? []].flat().map((item) => Object(item).content ?? item);
  return said.every((text) => typeof text === "string")
    ? said.join("\n")
    : `${name}: ${JSON.stringify(value)}`;
}

/** Text and lists of messages stand as they are, and other values follow their field's name. */
export function fieldsOf(observation: Readonly<Record<string, unknown>>): Fields {
  const shown = Object.entries(observation).filter(([name]) => !UNSHOWN.includes(name));
  return Object.fromEntries(shown.map(([name, value]) => [name, textOf(name, value).trim()]));
}

/** Says each thing once. A field that only adds lines to what it held `before` gives those lines. */
export function observationText(fields: Fields, before: Fields = {}): string {
  const texts = Object.entries(fields).map(([name, text]) =>
    before[name] && text.startsWith(`${before[name]}\n`) ? text.slice(before[name].length).trim() : text,
  );
  const distinct = [...new Set(texts)].filter(Boolean);
  const repeats = (text: string): boolean => distinct.some((other) => other.startsWith(`${text}\n`));
  return distinct.filter((text) => !repeats(text)).join("\n");
}
