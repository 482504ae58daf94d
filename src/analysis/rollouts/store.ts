// What is kept of a run while its files are read: every reward, and a bounded sample of the text.
import { sum } from "simple-statistics";
import { InputError } from "../../config/errors";
import { detached } from "../read/cells";
import { hashText } from "./grams";
import type { Rollout } from "./rows";
import { openingOf, reasoningOf, wordsOf } from "./text";

const MAX_STEPS = 100_000;
export const MAX_REPLIES = 16;
/** Each time that the kept text passes the budget, the sample drops to the next of these sizes. */
const SAMPLE_SIZES = [
  { prompts: 64, characters: 6000 },
  { prompts: 32, characters: 6000 },
  { prompts: 32, characters: 3000 },
  { prompts: 16, characters: 3000 },
  { prompts: 16, characters: 1500 },
  { prompts: 8, characters: 1500 },
  { prompts: 8, characters: 750 },
];
/** Past the last size, a file keeps the text of this many steps, and then of every second one, every fourth, and so on. */
const WHOLE_STEPS = 100;
const BUDGET_CHARACTERS = 60e6;
/** What a kept reply takes beside its text. */
const REPLY_OVERHEAD = 80;

/** One prompt, and the reasoning of its replies. */
export interface Group {
  /** A hash of the prompt. */
  readonly id: number;
  prompt: string;
  reasonings: string[];
  /** What each reply has before its reasoning, which a model must be given to score it. */
  readonly openings: string[];
  /** Bit k is set if reply k has no reasoning, so that its other words stand in `reasonings`. */
  unreasoned: number;
  readonly rewards: number[];
}

export interface StoredStep {
  readonly step: number;
  replies: number;
  characters: number;
  rewarded: number;
  rewardSum: number;
  /** For each reply that has a signal: its prompt's id, its signal and its reward. */
  readonly signals: number[];
  /** The prompts with the lowest ids, so the sample depends neither on the order of rows nor on the replies. */
  readonly groups: Map<number, Group>;
  /** No prompt with this id or a higher one is in the sample. */
  ceiling: number;
}

export type Steps = Map<number, StoredStep>;

function newStep(steps: Steps, step: number): StoredStep {
  if (steps.size === MAX_STEPS)
    throw new InputError(`The rollouts pass the limit of ${MAX_STEPS.toLocaleString("en")} different steps.`);
  const totals = { replies: 0, characters: 0, rewarded: 0, rewardSum: 0 };
  return steps.set(step, { step, ...totals, signals: [], groups: new Map(), ceiling: Infinity }).get(step)!;
}

function weightOf({ prompt, reasonings }: Group): number {
  return reasonings.reduce(
    (sum, text) => sum + text.length + REPLY_OVERHEAD,
    prompt.length + 4 * REPLY_OVERHEAD,
  );
}

/** Whether a step has been left out of the sample of text. */
export const isPassedOver = ({ ceiling }: StoredStep): boolean => ceiling === -Infinity;

export class RolloutStore {
  /** Which limits left something out. */
  readonly limited = { prompts: false, replies: false, characters: false };
  /** One in this many steps of a long file has its text kept. */
  stride = 1;
  private readonly files = new Set<Steps>();
  private level = 0;
  private weight = 0;

  constructor(private readonly budget = BUDGET_CHARACTERS) {}

  get sampleSize(): (typeof SAMPLE_SIZES)[number] {
    return SAMPLE_SIZES[this.level];
  }

  /** A place for the steps of one file. All files share the budget. */
  open(): Steps {
    const steps: Steps = new Map();
    this.files.add(steps);
    return steps;
  }

  close(steps: Steps): void {
    for (const step of steps.keys()) this.drop(steps, step);
    this.files.delete(steps);
  }

  drop(steps: Steps, step: number): void {
    for (const group of steps.get(step)!.groups.values()) this.weight -= weightOf(group);
    steps.delete(step);
  }

  add(steps: Steps, { step, prompt, reply, reward, signal }: Rollout): void {
    if (!steps.has(step)) this.sampleStep(newStep(steps, step), steps.size - 1);
    const stored = steps.get(step)!;
    const id = hashText(prompt);
    stored.replies++;
    stored.characters += reply.length;
    if (Number.isFinite(signal)) stored.signals.push(id, signal, reward);
    if (Number.isFinite(reward)) {
      stored.rewarded++;
      stored.rewardSum += reward;
    }
    if (id >= stored.ceiling) return;

    let group = stored.groups.get(id);
    if (!group) {
      group = {
        id,
        prompt: this.shortPrompt(prompt),
        reasonings: [],
        openings: [],
        unreasoned: 0,
        rewards: [],
      };
      stored.groups.set(id, group);
      this.weight += weightOf(group);
    }
    if (group.reasonings.length < MAX_REPLIES) {
      const written = reasoningOf(reply);
      const reasoning = this.shortReasoning(written || wordsOf(reply));
      if (written === "") group.unreasoned |= 1 << group.reasonings.length;
      group.reasonings.push(reasoning);
      group.openings.push(written && detached(openingOf(reply)));
      group.rewards.push(reward);
      this.weight += reasoning.length + REPLY_OVERHEAD;
    } else this.limited.replies = true;
    this.dropExtraPrompts(stored);
    while (this.weight > this.budget && this.level < SAMPLE_SIZES.length - 1) this.shrink();
    while (this.weight > this.budget && steps.size > WHOLE_STEPS + this.stride) this.thin();
  }

  /** One step's replies from the files of several processes. */
  merged(parts: readonly StoredStep[]): StoredStep {
    const total = (key: "replies" | "characters" | "rewarded" | "rewardSum"): number =>
      sum(parts.map((part) => part[key]));
    const groups = new Map<number, Group>();
    for (const group of parts.flatMap((part) => [...part.groups.values()])) {
      const known = groups.get(group.id);
      const both = <T>(before: T[] = [], own: T[]): T[] => [...before, ...own].slice(0, MAX_REPLIES);
      groups.set(group.id, {
        ...group,
        reasonings: both(known?.reasonings, group.reasonings),
        openings: both(known?.openings, group.openings),
        unreasoned: (known?.unreasoned ?? 0) | (group.unreasoned << (known?.reasonings.length ?? 0)),
        rewards: both(known?.rewards, group.rewards),
      });
    }
    return {
      ...parts[0],
      ...{
        replies: total("replies"),
        characters: total("characters"),
        rewarded: total("rewarded"),
        rewardSum: total("rewardSum"),
      },
      signals: parts.flatMap(({ signals }) => signals),
      groups: new Map([...groups].sort(([a], [b]) => a - b).slice(0, this.sampleSize.prompts)),
    };
  }

  /** A prompt is only shown, and its own part mostly follows the instructions. */
  private shortPrompt(prompt: string): string {
    const most = this.sampleSize.characters / 2;
    return detached(prompt.length > most ? `…${prompt.slice(1 - most)}` : prompt);
  }

  private shortReasoning(reasoning: string): string {
    const { characters } = this.sampleSize;
    if (reasoning.length > characters) this.limited.characters = true;
    return detached(reasoning.slice(0, characters));
  }

  private dropExtraPrompts(stored: StoredStep): void {
    while (stored.groups.size > this.sampleSize.prompts) {
      stored.ceiling = Math.max(...stored.groups.keys());
      this.weight -= weightOf(stored.groups.get(stored.ceiling)!);
      stored.groups.delete(stored.ceiling);
      this.limited.prompts = true;
    }
  }

  /** `place` counts a file's steps from 0. */
  private sampleStep(stored: StoredStep, place: number): void {
    if (place < WHOLE_STEPS || place % this.stride === 0) return;
    for (const group of stored.groups.values()) this.weight -= weightOf(group);
    stored.groups.clear();
    stored.ceiling = -Infinity;
  }

  private thin(): void {
    this.stride *= 2;
    for (const steps of this.files) [...steps.values()].forEach((one, place) => this.sampleStep(one, place));
  }

  private shrink(): void {
    this.level++;
    const { characters } = this.sampleSize;
    const fits = ({ prompt, reasonings }: Group): boolean =>
      prompt.length <= characters / 2 && reasonings.every(({ length }) => length <= characters);
    for (const stored of [...this.files].flatMap((steps) => [...steps.values()])) {
      this.dropExtraPrompts(stored);
      for (const group of stored.groups.values()) {
        // A needless copy of every text would double the peak of memory.
        if (fits(group)) continue;
        this.weight -= weightOf(group);
        group.prompt = this.shortPrompt(group.prompt);
        group.reasonings = group.reasonings.map((text) => this.shortReasoning(text));
        this.weight += weightOf(group);
      }
    }
  }
}
