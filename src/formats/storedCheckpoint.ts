/** A checkpoint as a run file holds it. A damaged one is refused, since it would resume with other numbers. */
import { strFromU8 } from "fflate";
import * as z from "zod/mini";
import { InputError } from "../config/errors";
import { STEP } from "./parseExperiment";
import type { Checkpoint } from "../config/run";

const COUNT = z.int().check(z.gte(0));
/** JSON writes a number that is not finite as null. */
const MEASURED = z.nullable(z.number());

/** What every run remembers. Whatever else is there is kept as it is. */
const MEMORY = z.looseObject({
  earlyStops: z.looseObject({
    baseline: MEASURED,
    baselineSteps: COUNT,
    streaks: z.looseObject({
      "reward-variance-collapse": COUNT,
      "empty-filtered-steps": COUNT,
      "low-validation-success": COUNT,
    }),
    fired: z.array(z.string()),
  }),
  informationEma: z.record(z.string(), z.object({ token: MEASURED, sequence: MEASURED })),
  phase: z.optional(z.enum(["gaseous", "liquid", "crystalline"])),
  zeroGradientSteps: COUNT,
  noticed: z.array(z.string()),
});

export const STORED_CHECKPOINT = z.object({
  step: STEP,
  updates: COUNT,
  memory: MEMORY,
  weights: z.string(),
  firstMoments: z.string(),
  secondMoments: z.string(),
  /** Of the three arrays and the two counts. */
  checksum: z.string(),
});

export type StoredCheckpoint = z.infer<typeof STORED_CHECKPOINT>;

function bytesOf({ buffer, byteOffset, byteLength }: Float32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** 32-bit FNV-1a, as eight hexadecimal digits. */
export function hashOf(...arrays: readonly Float32Array[]): string {
  let hash = 0x811c9dc5;
  for (const bytes of arrays.map(bytesOf))
    for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function checksumOf({ step, updates, weights, firstMoments, secondMoments }: Checkpoint): string {
  return hashOf(Float32Array.of(step, updates), weights, firstMoments, secondMoments);
}

export function writeCheckpoint(checkpoint: Checkpoint): Record<keyof StoredCheckpoint, unknown> {
  const { weights, firstMoments, secondMoments, ...rest } = checkpoint;
  const write = (floats: Float32Array): string => btoa(strFromU8(bytesOf(floats), true));
  return {
    ...rest,
    weights: write(weights),
    firstMoments: write(firstMoments),
    secondMoments: write(secondMoments),
    checksum: checksumOf(checkpoint),
  };
}

function damaged(how: string): InputError {
  return new InputError(
    `Its checkpoint is damaged: ${how}. Empty the file's "checkpoints" lists to keep its metrics, and have the weights trained again.`,
  );
}

function readFloats(text: string): Float32Array {
  try {
    const floats = new Float32Array(z.util.base64ToUint8Array(text).buffer);
    if (floats.every(Number.isFinite)) return floats;
  } catch {
    // Bad base64, or bytes that are no whole number of floats.
  }
  throw damaged("it holds something other than finite numbers");
}

export function decodeCheckpoint(stored: Omit<StoredCheckpoint, "checksum">): Checkpoint {
  const arrays = [stored.weights, stored.firstMoments, stored.secondMoments];
  const [weights, firstMoments, secondMoments] = arrays.map(readFloats);
  return { ...stored, weights, firstMoments, secondMoments };
}

export function readCheckpoint({ checksum, ...stored }: StoredCheckpoint): Checkpoint {
  const checkpoint = decodeCheckpoint(stored);
  const { weights, firstMoments, secondMoments } = checkpoint;
  if (firstMoments.length !== weights.length || secondMoments.length !== weights.length)
    throw damaged("its weights and Adam's moments differ in number");
  if (weights.every((weight) => weight === 0)) throw damaged("every weight is 0");
  if (secondMoments.some((moment) => moment < 0)) throw damaged("a mean of squares is negative");
  if (checksum !== checksumOf(checkpoint)) throw damaged("its numbers have changed since it was saved");
  return checkpoint;
}
