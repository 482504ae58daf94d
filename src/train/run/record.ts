/** A step's episodes, groups and probe as plain data: what is stored of a slow step, and the core of every view. */
import type { Reply } from "../../agents/contract";
import type {
  EpisodeRecord,
  GroupSummary,
  MarkedToken,
  ProbeRecord,
  ReasoningRecord,
  StepRecord,
} from "../../messages/views";
import { rewardStd } from "../measure/batch";
import type { Probed } from "../measure/probe";
import { aside, type StepContext } from "../step/context";
import type { Episode } from "../step/episode";
import { select } from "../step/selection";
import type { Batch, StepResult } from "../step/step";

/** Free text has many tokens to a claim, and a record needs only where the claims begin and end. */
function joinAlike(tokens: readonly MarkedToken[]): MarkedToken[] {
  const stretches: MarkedToken[] = [];
  for (const token of tokens) {
    const last = stretches.at(-1);
    const goesOn = last?.part === token.part && last.verdict === token.verdict;
    stretches.push(goesOn ? { ...token, text: stretches.pop()!.text + token.text } : token);
  }
  return stretches;
}

function reasoningRecord({ reasoningText, tokens, marks }: Reply): ReasoningRecord {
  const marked = marks && tokens.map((token, t) => ({ ...token, verdict: marks[t] }));
  if (reasoningText !== undefined) return { reasoning: reasoningText, tokens: marked && joinAlike(marked) };
  const phrases = tokens.flatMap(({ part, text }) => (part === "think" && text) || []);
  return { reasoning: phrases.join(" "), tokens: marked };
}

export function episodeRecord({ task }: StepContext, episode: Episode): EpisodeRecord {
  const turns = episode.turns.map(({ state, reply }) => {
    return { problem: task.describe(state), state, ...reasoningRecord(reply), actions: reply.actions };
  });
  return { turns, reward: episode.reward + episode.penalty, solved: episode.solved };
}

export function probeRecord({ step, task }: StepContext, { states, rows, scores }: Probed): ProbeRecord {
  return {
    step,
    problems: states.map((state) => task.describe(state)),
    states,
    rows: rows.map(({ problem, reply }, i) => {
      return { problem, ...reasoningRecord(reply), logProbs: scores.logProbSum[i] };
    }),
  };
}

export function groupSummaries(context: StepContext, { groups, selected }: Batch): GroupSummary[] {
  const filtered = context.config["filter.enabled"]
    ? selected
    : select({ ...aside(context), config: { ...context.config, "filter.enabled": true } }, groups);
  return groups.map((group, p) => ({
    outOfReach: group.outOfReach,
    scores: group.scores,
    rewardStd: rewardStd(group),
    rank: selected.ranks[p],
    kept: selected.indices.includes(p),
    passesFilter: filtered.indices.includes(p),
  }));
}

export function stepRecord(context: StepContext, { batch, probed }: StepResult): StepRecord {
  const groups = groupSummaries(context, batch).map((summary, p) => ({
    ...summary,
    episodes: batch.groups[p].episodes.map((episode) => episodeRecord(context, episode)),
  }));
  return { step: context.step, groups, probe: probed && probeRecord(context, probed) };
}
