// What the estimates from the text of rollouts say of a run's end.
import { mean } from "simple-statistics";
import { clamp } from "../../rl/stats";
import type { Found } from "./evidence";
import { TEXT_ACROSS, TEXT_LENGTH, TEXT_MATCH, TEXT_WITHIN } from "./metrics";
import { lastOnsetOf, rollingMeans, type Measured, type Series } from "./series";
import { figure, moved } from "./words";

const MATCH_HIGH = "text/match_high";
export const TEXT_KEYS: readonly string[] = [TEXT_MATCH, MATCH_HIGH, TEXT_WITHIN, TEXT_ACROSS, TEXT_LENGTH];

const CHANCE = 0.5;
/** A run has collapsed once its match keeps less than this share of its best lead over chance. */
const KEPT_LEAD = 0.5;
/** Whatever the best was, a match under the first of these is little more than a guess, and one over the second is not. */
const LIMITS = [0.6, 0.7] as const;
/** Replies this similar are copies but for a few words. */
const COPIES = 0.75;
/** A last similarity under this is a recovery, and no dip. */
const RECOVERED = 0.6;
/** Replies to different prompts share their wording once they are this alike, and this share as alike as those to one. */
const SHARED = { across: 0.1, ofWithin: 2 / 3 } as const;
/** How many estimates in a row make a level, such as that at which a run ends. */
const LEVEL = 5;

/** The first estimate, since a collapse can be quick, or else the highest mean of several in a row. */
function bestOf(values: readonly number[]): number {
  return Math.max(values[0], ...rollingMeans(values, LEVEL));
}

/**
 * Whether the run ends under the limit, interval and all. One last estimate is enough if it is clear. Otherwise
 * those before it are added, which narrows the interval, for as long as the end does not speak against it.
 */
function endsUnder(values: readonly number[], highs: readonly number[], limit: number): boolean {
  let [total, squaredMargins] = [0, 0];
  for (let length = 1; length <= values.length; length++) {
    const value = values.at(-length)!;
    total += value;
    squaredMargins += ((highs.at(-length) ?? value) - value) ** 2;
    if ((total + Math.sqrt(squaredMargins)) / length < limit) return true;
    if ((total - (length < LEVEL ? Math.sqrt(squaredMargins) : 0)) / length > limit) return false;
  }
  return false;
}

/** The run's last stretch above a limit (`sign` 1) or below it (−1). */
function lastStretch(
  measured: Measured,
  series: Series,
  limit: number,
  sign: 1 | -1,
  sentence: string,
): NonNullable<Found> {
  const { key, steps, values } = series;
  const onset = steps.indexOf(lastOnsetOf(series, limit, sign));
  const from = sign > 0 ? values[0] : bestOf(values.slice(0, onset || 1));
  const to = mean(values.slice(onset).slice(-LEVEL));
  // An estimate stands at the last step of its pool, which begins with the first replies after the one before.
  const step = measured[TEXT_LENGTH]?.steps.find((saved) => saved > (steps[onset - 1] ?? -1)) ?? steps[onset];
  const change = onset === 0 ? `is ${figure(to)} from the start` : moved(from, to);
  return { step, key, numbers: { from, to }, evidence: sentence.replace("…", change) };
}

function copies(measured: Measured, key: string, whose: string): Found {
  const series = measured[key];
  if (!series || !(series.values.at(-1)! >= RECOVERED)) return undefined;
  const found = lastStretch(
    measured,
    series,
    COPIES,
    1,
    `The similarity of replies to ${whose} …, where 1 means copies.`,
  );
  return found.numbers.to >= COPIES ? found : undefined;
}

export function copiesInText(measured: Measured): Found {
  return copies(measured, TEXT_WITHIN, "one prompt");
}

/** Says so if wording has come to be shared by all prompts, and is most of what one prompt's replies have in common. */
function sharedWording(measured: Measured): string | undefined {
  const [across, within] = [TEXT_ACROSS, TEXT_WITHIN].map((key) => measured[key]?.values.at(-1) ?? NaN);
  const least = Math.max(
    SHARED.across,
    3 * (measured[TEXT_ACROSS]?.values[0] ?? 0),
    SHARED.ofWithin * within,
  );
  return across >= least
    ? `Replies to different prompts have a similarity of ${figure(across)}, against ${figure(within)} for those to one.`
    : undefined;
}

/** With one reply a prompt there is no match, and only a template that is all of each reply can be told. */
export function templateInText(measured: Measured): Found {
  const match = measured[TEXT_MATCH];
  if (match?.values.length) {
    const limit = clamp(CHANCE + KEPT_LEAD * (bestOf(match.values) - CHANCE), ...LIMITS);
    const sentence =
      "The match between a reasoning and its own prompt, estimated from text, …, where chance is 0.5.";
    // A few dozen replies leave the interval too wide to go by, but they do show a template's words.
    const shared = match.values.at(-1)! < LIMITS[1] ? sharedWording(measured) : undefined;
    if (shared || endsUnder(match.values, measured[MATCH_HIGH]?.values ?? [], limit))
      return lastStretch(measured, match, limit, -1, shared ? `${sentence} ${shared}` : sentence);
    if (match.steps.at(-1) === measured[TEXT_ACROSS]?.steps.at(-1)) return undefined;
  }
  return copies(measured, TEXT_ACROSS, "different prompts");
}
