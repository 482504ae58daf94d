import { sum } from "simple-statistics";
import type { Grammar, Random } from "../../../envs/contract";
import { thinkPlaces } from "../../../envs/play/reply";
import type { Policy, Sample, ScoredSample } from "../../model/policy";

/** The first place of the answer that a reply goes on to, after its tokens so far. */
function nextPlace(grammar: Grammar, { reply }: Sample): number {
  const last = reply.findLastIndex((token) => token >= 0);
  return Math.max(thinkPlaces(grammar), last + 1, grammar[last]?.tokens[reply[last]].next ?? 0);
}

/** One of the options, with a chance in proportion to p^sharpness of its token at `place`. */
function drawn(
  options: readonly ScoredSample[],
  place: number,
  sharpness: number,
  random: Random,
): ScoredSample {
  const top = Math.max(...options.map(({ logProbs }) => logProbs[place]));
  const odds = options.map(({ logProbs }) => Math.exp(sharpness * (logProbs[place] - top)));
  let left = random() * sum(odds);
  return options.find((_, i) => (left -= odds[i]) < 0) ?? options.at(-1)!;
}

/**
 * Draws an answer for replies that so far hold only reasoning. A network samples whole replies, so this scores
 * every token of a place instead. `sharpness` is the policy's own temperature over the one to draw at.
 */
export async function finishReplies(
  policy: Policy,
  grammar: Grammar,
  begun: readonly Sample[],
  sharpness: number,
  random: Random,
): Promise<ScoredSample[]> {
  const turns = await policy.score(begun);
  for (let place = thinkPlaces(grammar); place < grammar.length; place++) {
    const { tokens } = grammar[place];
    const here = [...turns.keys()].filter((i) => nextPlace(grammar, turns[i]) === place);
    const scored = await policy.score(
      here.flatMap((i) =>
        tokens.map((_, token) => ({ ...begun[i], reply: turns[i].reply.with(place, token) })),
      ),
    );
    here.forEach((i, row) => {
      const options = scored.slice(row * tokens.length, (row + 1) * tokens.length);
      turns[i] = drawn(options, place, sharpness, random);
    });
  }
  return turns;
}
