/** Where reading is in a file, and what it has had to read past. */
export class Flaws {
  /** The number of the line or entry in hand. */
  line = 0;
  readonly kinds = new Map<string, { readonly first: string; count: number }>();

  constructor(readonly file: string) {}

  note(kind: string, describe: (line: string) => string): void {
    const flaw = this.kinds.get(kind);
    if (flaw) flaw.count++;
    else this.kinds.set(kind, { first: describe(`Line ${this.line}`), count: 1 });
  }

  noteCut(): void {
    this.note("cut", (line) => `${line}, the last, is cut short and was left out.`);
  }
}

/** One sentence for each kind of flaw in these files. If `named`, it says in which of them the first one is. */
export function describeFlaws(files: readonly Flaws[], named: boolean): string[] {
  const all = new Map<string, { readonly first: string; count: number }>();
  for (const { file, kinds } of files) {
    for (const [kind, { first, count }] of kinds) {
      if (!all.has(kind))
        all.set(kind, { first: named ? `${JSON.stringify(file)}: ${first}` : first, count: 0 });
      all.get(kind)!.count += count;
    }
  }
  return [...all.values()].map(({ first, count }) =>
    count > 1 ? `${first} This happens ${count.toLocaleString("en")} times.` : first,
  );
}
