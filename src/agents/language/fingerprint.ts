/**
 * A fingerprint tells what a run began from apart from anything else. It is a list of hashes with "+" between them.
 * The first is that of the weights, and the others say what they cover, as in `config:5d41402a`.
 */
import { hash } from "../../../envs/chance";
import type { Adapter } from "./host";

/** A model's fingerprint, with that of the adapter that a run starts from. */
export function withAdapter(model: string, { shape, weights }: Adapter): string {
  const values = hash([...new Int32Array(weights.slice().buffer)]).toString(16);
  return `${model}+${values}+adapter:${shape.rank}x${shape.scale}`;
}

export function hashOfTexts(texts: readonly string[]): string {
  return hash(texts.map((text) => hash(Array.from(text, (letter) => letter.codePointAt(0)!)))).toString(16);
}

/** What has changed since `stored` was taken, if anything. Older runs hold fewer hashes, and are held to those. */
export function changedPart(stored: string, here: string): string | undefined {
  const changed = stored.split("+").find((part) => !here.split("+").includes(part));
  if (changed === undefined) return undefined;
  return /^(\w+):/.exec(changed)?.[1] ?? (stored.startsWith(changed) ? "weights" : "adapter");
}
