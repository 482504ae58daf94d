// Made-up rollouts for tests, whose dependence on the prompt is known.
import { stream, type Random } from "../../rl/random";
import { readLog } from "../logs/folder";
import { sourceOf } from "../logs/testing";
import type { Mapping } from "../read/cells";
import type { RolloutReport } from "./report";

const PIECE = 333;

export interface SavedReply {
  readonly step: number;
  readonly prompt: string;
  readonly reply: string;
  readonly reward: number;
}

/** Writes the reasoning of one reply to a prompt. */
export type Writer = (prompt: number, random: Random) => string;

function words(count: number, stem: string, vocabulary: number, random: Random): string {
  return Array.from({ length: count }, () => `${stem}${Math.floor(random() * vocabulary)}`).join(" ");
}

/** Varied, and the same for any prompt. */
export const generic: Writer = (_, random) => words(30, "any", 60, random);
export const specific: Writer = (prompt, random) =>
  `${generic(prompt, random)} ${words(12, `about${prompt}n`, 6, random)}`;

/** A step's replies in verl's order, where neighbours have different prompts. Even prompts tie. */
export function stepOf(step: number, write: Writer, prompts = 8, replies = 4): SavedReply[] {
  const random = stream(1, "test replies", step);
  return Array.from({ length: prompts * replies }, (_, row) => {
    const prompt = step * prompts + (row % prompts);
    return {
      step,
      prompt: `Solve "problem" ${prompt},\nplease.`,
      reply: `<think>${write(prompt, random)}</think> It is ${prompt}, I say: ${prompt}.`,
      reward: prompt % 2 === 0 ? 0.5 : Number(row < prompts),
    };
  });
}

export function asLines(rows: readonly object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

/** The first run among these files, which come in small pieces, so that rows and letters are cut. */
export async function readRollouts(
  files: Readonly<Record<string, string | Uint8Array>>,
  mapping?: Mapping,
): Promise<RolloutReport> {
  const sources = Object.entries(files).map(([name, contents]) => sourceOf(name, contents, PIECE));
  const [{ text }] = (await readLog(sources, { mapping })).runs;
  if (!text) throw new Error("The files were not read as rollouts.");
  return text;
}
