/** What a header says about the columns of a list of arms. A column of numbers is never taken by its place. */
import { quoted } from "../phrases/words";
import { isNumber, Unreadable } from "./cells";

/** The index of each column, or −1 where there is none. */
export interface Columns {
  readonly name: number;
  readonly pays: number;
  readonly chance: number;
  readonly inPercent: boolean;
  /** The headings of the columns that are not used. */
  readonly unused: readonly string[];
}

/** The first pattern that fits a heading gives its meaning. */
const HEADINGS = [
  ["name", /^(arms?|arm.?names?|names?|labels?|options?|nom|nombre)$/i],
  ["remark", /^(notes?|comments?|remarks?|descriptions?|id|index|no\.?|#)$/i],
  // These look like a payoff or a chance, and are something else.
  ["unknown", /std|deviation|varian|error|\bmin|loss|los(e|ing)|fail|total|p.value|against/i],
  ["mean", /expect|average|\b(mean|avg|ev)\b|^(mean|avg)_|erwart/i],
  ["chance", /chance|prob(?!lem)|likel|(win|success|hit).?(rate|%|percent)|wahrscheinlich|^p( ?\(.*\))?$/i],
  [
    "pays",
    /^(?!.*(%|percent|rate)).*(pay|reward|prize|amount|value|winnings|gain|gewinn|auszahlung|premio)/i,
  ],
  ["chance", /^(%|percent(age)?)$/i],
  ["odds", /^odds\b/i],
] as const;

type Meaning = (typeof HEADINGS)[number][0];

const WANTED = "Call the columns Name, Pays and Chance";

function meaningOf(heading: string): Meaning {
  return HEADINGS.find(([, pattern]) => pattern.test(heading))?.[0] ?? "unknown";
}

/** How many of a line's cells are known headings. A line with a number in it, or with one cell, has none. */
export function headingCount(cells: readonly string[]): number {
  if (cells.filter(Boolean).length < 2 || cells.some(isNumber)) return 0;
  return cells.filter((cell) => meaningOf(cell) !== "unknown").length;
}

/** `body` holds the cells of the lines below the header. */
export function columnsOf(header: readonly string[], body: readonly (readonly string[])[]): Columns {
  const filled = (column: number): string[] => body.map((cells) => cells[column]).filter(Boolean);
  const meanings = header.map((heading, column): Meaning => {
    const meaning = meaningOf(heading);
    if (meaning !== "odds") return meaning;
    if (/%/.test(heading) || filled(column).every((cell) => cell.includes("%"))) return "chance";
    throw new Unreadable(
      `the column ${quoted(heading)} may hold chances or betting odds; write percentages, or call it Chance`,
    );
  });
  const all = (meaning: Meaning): number[] => [...header.keys()].filter((at) => meanings[at] === meaning);
  const only = (meaning: Meaning, what: string): number => {
    const [first = -1, second] = all(meaning);
    if (second === undefined) return first;
    throw new Unreadable(
      `both ${quoted(header[first])} and ${quoted(header[second])} may be the ${what}; remove or rename one`,
    );
  };

  const chance = only("chance", "chance");
  // An average is the payoff only of an arm that always pays.
  const pays = only(chance < 0 && all("pays").length === 0 ? "mean" : "pays", "payoff");
  const others = [...all("unknown"), ...all("remark")].filter((column) => filled(column).length > 0);
  const name = all("name").at(0) ?? others.find((column) => !filled(column).every(isNumber)) ?? others[0];
  if (name !== 0 && (name === undefined || (!all("name").length && filled(name).every(isNumber))))
    throw new Unreadable(`no column holds the arms' names. ${WANTED}`);

  const unused = [...header.keys()].filter((column) => ![name, pays, chance].includes(column));
  const mayBeMissing = (column: number): boolean =>
    filled(column).some((cell) => /\d/.test(cell)) &&
    // A first column with no heading numbers the rows.
    (meanings[column] === "unknown"
      ? column > 0 || header[0] !== ""
      : meanings[column] === "mean" && pays < 0);
  const doubtful = pays < 0 || chance < 0 ? unused.find(mayBeMissing) : undefined;
  if (doubtful !== undefined) {
    const column = header[doubtful] ? `the column ${quoted(header[doubtful])}` : `column ${doubtful + 1}`;
    throw new Unreadable(`${column} is not understood. ${WANTED}, and remove any other column of numbers`);
  }
  if (pays < 0 && chance < 0) throw new Unreadable(`no column holds a payoff or a chance. ${WANTED}`);
  return {
    name,
    pays,
    chance,
    inPercent: /%|percent/i.test(header[chance] ?? ""),
    unused: unused.map((column) => header[column]).filter(Boolean),
  };
}
