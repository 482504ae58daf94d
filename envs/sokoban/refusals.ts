/** Tells why levels were left out. A published collection can have a thousand that fail for one reason. */
import { counted } from "../own/problems";

/** Each reason, as it is said of many levels. */
const REASONS = {
  large: "are too large",
  open: "have a gap in their walls",
  symbol: "have an unknown symbol",
  players: "do not have exactly one player",
  pieces: "do not have one box and one target",
  solved: "are already solved",
  unsolvable: "cannot be solved",
  repeated: "repeat an earlier one",
};

type Reason = keyof typeof REASONS;

/** Why a level is left out. Its message follows the level's name. */
export class Unfit extends Error {
  constructor(
    readonly reason: Reason,
    detail: string,
  ) {
    super(detail);
  }
}

export interface LeftOut {
  readonly label: string;
  readonly line: number;
  readonly reason: Reason;
  readonly detail: string;
}

const MOST_LISTED = 5;
/** Up to this many levels of one reason get a sentence each. */
const MOST_EXPLAINED = 3;

export function labelList(labels: readonly string[]): string {
  const more = labels.length - MOST_LISTED;
  return labels.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${more.toLocaleString("en")} more` : "");
}

export function sentenceOn({ label, line, detail }: LeftOut): string {
  return `Level ${label} (line ${line}) ${detail}.`;
}

export function summarise(levels: readonly LeftOut[]): string[] {
  return [...new Set(levels.map(({ reason }) => reason))].flatMap((reason) => {
    const alike = levels.filter((level) => level.reason === reason);
    if (alike.length <= MOST_EXPLAINED) return alike.map(sentenceOn);
    const labels = labelList(alike.map(({ label }) => label));
    return `${counted(alike.length, "level")} ${REASONS[reason]}: ${labels}. ${sentenceOn(alike[0])}`;
  });
}
