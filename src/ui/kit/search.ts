/** Whether every word of the query stands somewhere in the texts, in any letter case. */
export function matches(query: string, texts: readonly (string | undefined)[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
