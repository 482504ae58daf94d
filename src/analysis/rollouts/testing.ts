// Made-up rollouts for tests, whose dependence on the prompt is known.
import { stream, type Random } from "../../rl/random";
import type { InputFile } from "../read/input";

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

/** Files by name. They come in small pieces, so that rows and letters are cut. */
export function filesOf(files: Readonly<Record<string, string | Uint8Array>>): InputFile[] {
  return Object.entries(files).map(([name, contents]) => {
    const bytes =
      typeof contents === "string" ? new TextEncoder().encode(contents) : new Uint8Array(contents);
    return {
      name,
      size: bytes.length,
      head: new TextDecoder().decode(bytes.subarray(0, 2 ** 16)),
      slice: async (start, end) => bytes.slice(start, end).buffer,
      async *bytes() {
        for (let at = 0; at < bytes.length; at += PIECE) yield bytes.subarray(at, at + PIECE);
      },
    };
  });
}
