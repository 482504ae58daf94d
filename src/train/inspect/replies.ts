/** What the policy says at the run's present step, for the page. Nothing here changes the run. */
import type { Alternative, ContextView, Reply } from "../../agents/contract";
import { orderParameter } from "../../rl/coherence";
import { stream } from "../../rl/random";
import type { EpisodeView, PolicyView, TokenView } from "../../messages/views";
import { probe } from "../measure/probe";
import { episodeRecord, probeRecord } from "../run/record";
import type { Run } from "../run/run";
import type { StepContext } from "../step/context";
import type { Episode } from "../step/episode";
import { playEpisodes } from "../step/rollout";

const SHOWN_PROBLEMS = 8;

const present = (run: Run): StepContext => run.contextAt(Math.max(run.step, 0));

function tokenViews({ agent }: StepContext, reply: Reply): TokenView[] {
  const { tokens, tokenIds, logProbs, entropies, marks, critiques } = reply;
  return tokens.map((token, t) => ({
    ...token,
    id: tokenIds[t],
    verdict: marks?.[t] ?? "none",
    critique: critiques?.[t],
    logProb: logProbs[t],
    entropy: entropies[t],
    phi: orderParameter(entropies[t], agent.vocabularySize),
  }));
}

export function episodeView(context: StepContext, episode: Episode): EpisodeView {
  const record = episodeRecord(context, episode);
  const turns = episode.turns.map(({ reply, played }, turn) => ({
    ...record.turns[turn],
    tokens: tokenViews(context, reply),
    handle: reply.handle,
    noted: reply.noted,
    moves: played.moves,
    after: played.state,
    reward: played.reward,
    penalty: played.penalty,
  }));
  return { ...record, turns };
}

async function play(
  run: Run,
  states: readonly unknown[],
  purpose: string,
  attempt = 0,
): Promise<EpisodeView[]> {
  const context = present(run);
  const episodes = await playEpisodes(context, states, stream(run.spec.seed, purpose, attempt));
  return episodes.map((episode) => episodeView(context, episode));
}

/** One try at each of the first held-out problems, with the same luck at every step. */
export async function viewPolicy(run: Run): Promise<PolicyView> {
  const context = present(run);
  const episodes = await play(run, (await context.heldOut.probeProblems).slice(0, SHOWN_PROBLEMS), "shown");
  return {
    step: context.step,
    groups: episodes.map((episode) => ({ episodes: [episode] })),
    probe: probeRecord(context, await probe(context)),
    reasoningSize: context.agent.reasoningSize,
  };
}

/** Plays any problem once. `attempt` picks the luck. */
export async function ask(run: Run, state: unknown, attempt: number): Promise<EpisodeView> {
  return (await play(run, [state], "ask", attempt))[0];
}

/** There are none where the agent cannot list them. */
export async function alternatives(run: Run, handle: unknown, token: number): Promise<Alternative[]> {
  const { agent, task } = present(run);
  return agent.alternatives?.(task, handle, token) ?? [];
}

export async function viewContext(run: Run, handle: unknown): Promise<ContextView> {
  const { agent, task } = present(run);
  return agent.context?.(task, handle) ?? { turns: [] };
}
