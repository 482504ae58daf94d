/**
 * Plays an OpenEnv server through a single session. A model writes many replies at once far faster than one after
 * another, so episodes go in step, and before each action its episode is replayed from its seed.
 */
import { setTimeout } from "node:timers/promises";
import { below } from "../../../envs/chance";
import type { Outcome, Task } from "../../../envs/contract";
import {
  OPENENV,
  openEnv,
  resetOptions,
  type OpenEnvSettings,
  type RemoteState,
} from "../../../envs/openEnv";
import type { Plugin } from "../../config/registry";
import { oneAtATime } from "../../messages";
import { contentHash } from "../outputs";
import { fieldsOf, observationText, type Fields } from "./observation";
import { actionOf, addressOf, LostSessionError, Session, type Answer } from "./server";

/** Held-out episodes have the seeds from this one on, up to twice it. */
const FIRST_HELD_OUT_SEED = 2 ** 30;
const TRIES = 3;
const PAUSE_MS = 500;

/** What suits such a task, unless the user says otherwise: the whole reply is the action. */
export const OPENENV_SETTINGS = { env: OPENENV, "lm.action": "free", "lm.maxTokens": 32 };

type Values = OpenEnvSettings & { readonly "context.mode"?: string };

/** A seed and some actions gave another answer than before. */
class UnrepeatableError extends Error {}

/** A server drops a client that was too busy to answer its pings, and may then take a moment to free its session. */
async function persistently<Result>(attempt: () => Promise<Result>, tries = TRIES): Promise<Result> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof LostSessionError) || tries === 1) throw error;
    await setTimeout(PAUSE_MS);
    return persistently(attempt, tries - 1);
  }
}

class RemoteEpisodes {
  private readonly inTurn = oneAtATime();
  /** Where the session stands, if that is known. */
  private at?: { state: RemoteState; fields: Fields };
  private repeats = true;

  constructor(private readonly session: Session) {}

  task(values: Values): Pick<Task<RemoteState>, "start" | "act" | "conduct"> {
    const reset = (seed: number): Promise<RemoteState> => persistently(() => this.reset(seed, values));
    return {
      start: (split, random) => {
        const seed = below(FIRST_HELD_OUT_SEED, random) + (split === "heldOut" ? FIRST_HELD_OUT_SEED : 0);
        return this.inTurn(() => reset(seed));
      },
      act: (state, action) => persistently(() => this.act(state, action, values), this.repeats ? TRIES : 1),
      conduct: (starts, play) =>
        this.inTurn(async () => {
          const inStep = this.repeats && (await play(starts).catch((error) => this.stopReplaying(error)));
          if (inStep) return inStep;
          const episodes = [];
          for (const { seed } of starts) episodes.push(...(await play([await reset(seed)])));
          return episodes;
        }),
    };
  }

  private stopReplaying(error: unknown): undefined {
    if (!(error instanceof UnrepeatableError)) throw error;
    this.repeats = false;
    console.error(
      `warning: ${this.session.name} does not repeat an episode from its seed. So episodes are played one at a time, which is slower, and those of a group may not share their problem.`,
    );
  }

  private arrive(from: Omit<RemoteState, "text">, answer: Answer, before?: Fields): RemoteState {
    const fields = fieldsOf(answer.observation);
    const answers = [...from.answers, contentHash([fields, answer.done])];
    this.at = { state: { ...from, answers, text: observationText(fields, before) }, fields };
    return this.at.state;
  }

  private async reset(seed: number, values: Values): Promise<RemoteState> {
    this.at = undefined;
    const answer = await this.session.reset({ ...resetOptions(values), seed });
    return this.arrive({ seed, actions: [], answers: [] }, answer);
  }

  private async step(action: string, values: Values): Promise<Outcome<RemoteState>> {
    const { state: from, fields } = this.at!;
    this.at = undefined;
    const answer = await this.session.step(action);
    // A model that reads the whole transcript has seen the earlier lines.
    const before = values["context.mode"] === "transcript" ? fields : undefined;
    const state = this.arrive({ ...from, actions: [...from.actions, action] }, answer, before);
    const reward = Number(answer.reward ?? 0);
    if (!answer.done) return { state, reward, status: "ongoing" };
    return { state, reward, status: reward >= values["openenv.success"] ? "solved" : "failed" };
  }

  private async act(state: RemoteState, action: string, values: Values): Promise<Outcome<RemoteState>> {
    const expectSame = ({ answers }: RemoteState): void => {
      if (answers.some((digest, i) => digest !== state.answers[i])) throw new UnrepeatableError();
    };
    if (this.at?.state !== state) {
      expectSame(await this.reset(state.seed, values));
      for (const earlier of state.actions) expectSame((await this.step(earlier, values)).state);
    }
    return this.step(action, values);
  }
}

/** Asks the server what its action is. The session is opened when the first episode begins. */
export async function loadOpenEnv(typed: string): Promise<Plugin & { close(): void }> {
  const address = addressOf(typed);
  const { field, names } = await actionOf(address);
  const session = new Session(address, field);
  const remote = new RemoteEpisodes(session);
  const definition = {
    ...openEnv,
    create: (values: Values) => ({ ...openEnv.create(values), ...remote.task(values), actionNames: names }),
  };
  return {
    file: address,
    // A server may move to another port between two commands of one run.
    digest: contentHash([field, names]),
    entries: [{ kind: "environment", name: OPENENV, definition: definition as typeof openEnv }],
    close: () => session.close(),
  };
}
