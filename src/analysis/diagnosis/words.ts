// Numbers and lists, as a verdict says them.

const LIST = new Intl.ListFormat("en-GB");

/** Two decimals where those tell enough, and otherwise about as many figures. */
export function figure(value: number): string {
  if (Number.isNaN(value)) return "nan";
  const size = Math.abs(value);
  const text =
    size >= 1e6 || (size < 1e-4 && size > 0)
      ? value.toExponential(1)
      : size >= 100
        ? Math.round(value).toLocaleString("en")
        : value.toFixed(size >= 10 ? 1 : size >= 0.1 || size === 0 ? 2 : size >= 0.01 ? 3 : 4);
  return text.replace(/(?<=\.\d\d+)0$/, "").replace(/^-/, "−");
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** Such as "fell from 2.65 to 0.08". What is left of a value that has all but vanished is 0. */
export function moved(
  from: number,
  to: number,
  verb = to < from ? "fell" : to > from ? "rose" : "went",
): string {
  const [start, end] = [from, Math.abs(to) < 1e-4 * Math.abs(from) ? 0 : to].map(figure);
  return start === end ? `stayed at ${end}` : `${verb} from ${start} to ${end}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function atStep(step: number): string {
  return `at step ${step.toLocaleString("en")}`;
}

/** Such as "a, b and 3 more". */
export function listed(items: readonly string[], most = Infinity): string {
  const more = items.length - most;
  return LIST.format(more > 1 ? [...items.slice(0, most), `${more.toLocaleString("en")} more`] : items);
}

/** A label within a sentence. "KL" stays as it is. */
export function lowered(label: string): string {
  return label.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}

/** Gives each name back, with a count if it has been given before: "a", "a (2)". */
export function uniqueNames(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;
    return count > 1 ? `${name} (${count})` : name;
  };
}
