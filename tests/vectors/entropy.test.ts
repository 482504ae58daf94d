import { beforeAll } from "vitest";
import { compactLayout } from "../../src/model/compact/layout";
import { startWasm } from "../../src/model/wasm";
import { freshState } from "../../src/model/policy";
import { checkVectors } from "./load";

let factory;
beforeAll(async () => {
  factory = await startWasm();
});

/** A policy of one place whose weights are all 0, so that the bias of its head is the logits. */
async function entropyOf(logits: number[]) {
  const shape = { fields: [1], next: [logits.map(() => 1)] };
  const layout = compactLayout(shape);
  const { bias } = layout.places[0].head;
  const weights = new Float32Array(layout.size);
  weights.set(logits, bias);
  const policy = factory(shape, freshState(weights));
  const turn = { observation: [0], reply: [0] };
  const [{ entropies }] = await policy.score([turn]);
  const gradient = await policy.gradient([{ ...turn, byEntropy: [1] }]);
  return { entropy: entropies[0], grad: [...gradient.slice(bias, bias + logits.length)] };
}

checkVectors("entropy", async ({ logits }: { logits: number[][] }) => {
  const rows = await Promise.all(logits.map(entropyOf));
  return { entropy: rows.map((row) => row.entropy), grad: rows.map((row) => row.grad) };
});
