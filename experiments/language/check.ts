/**
 * `npm run check:lm -- [MODEL]` compares a real model with transformers and PEFT, which read the same folder and an
 * exported adapter. It needs Python with torch, transformers and peft.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "simple-statistics";
import type { ChatMessage } from "../../envs/contract";
import type { Tokenizer } from "../../src/agents/language/host";
import { DEFAULT_MODEL } from "../../src/agents/language/settings";
import { openModelFiles, writeFolder } from "../../src/hub/node";
import { adapterFiles } from "../../src/hub/peft";
import { caseOf, differences, numbersOf, type Numbers } from "../../src/model/lm/comparison";
import type { Passage } from "../../src/model/lm/contract";
import { adapterLayout } from "../../src/model/lm/layout";
import { openModel } from "../../src/model/lm/open";
import { inPython } from "./peer";

/** A quarter of what transformers itself is off by in bf16, in which models are usually trained. */
const LIMITS: Record<string, number> = { meanLogProb: 0.006, anyToken: 0.05, gradient: 0.005 };

/** Each is a list of turns: what the model is told, and its reply. Collapsed text is full of unlikely tokens. */
const EPISODES = [
  [
    ["Pull one arm: Clerk or Pirate.", "Think: A pirate takes risks, which may pay well.\nAnswer: Pirate"],
    ["That paid 1. Pull one arm: Nurse or Diver.", "Think: Again.\nAnswer: Diver"],
  ],
  [["Pull one arm: Clerk or Pirate.", "Think: ozone Baptist)], küche 東京 whereby 7/8 glycol… 🙂 fringe"]],
  [
    ["What is 17 × 23?", "17 × 23 = 17 × 20 + 17 × 3 = 340 + 51 = 381"],
    ["That is wrong. Try again.", "391"],
    ["Right. Now say it in code.", "def product():\n    return 17 * 23\n"],
  ],
];

function passagesOf(tokenizer: Tokenizer): Required<Passage>[] {
  return EPISODES.flatMap((turns) => {
    const messages: ChatMessage[] = [
      { role: "system", content: "Think in one short sentence, then answer." },
    ];
    return turns.map(([told, reply]) => {
      messages.push({ role: "user", content: told });
      const [prompt, tokens] = [tokenizer.encode(tokenizer.chat(messages)), tokenizer.encodeAfter(reply)];
      messages.push({ role: "assistant", content: reply });
      return { prompt, tokens, choices: tokens.map(() => "any" as const) };
    });
  });
}

const name = process.argv[2] ?? DEFAULT_MODEL;
const { architecture, tensors, tokenizer, path: folder } = await openModelFiles(name);
const shape = { trainedBlocks: Math.min(6, architecture.layers), rank: 8, scale: 2 };
const tried = caseOf(architecture, shape, passagesOf(tokenizer), { spread: 0.02, temperature: 1 });
const model = await openModel(architecture, tensors);
const ours = await numbersOf(model, tried);
model.dispose();

const adapter = mkdtempSync(join(tmpdir(), "collapse-lab-adapter-"));
try {
  await writeFolder(adapter, adapterFiles(name, architecture, tried));
  const { matrices } = adapterLayout(architecture, shape);
  const job = { ...tried, weights: [...tried.weights], matrices, folder, adapter };
  const theirs = inPython<Numbers>("reference.py", job);
  const moved = theirs.logProbs.map((logProb, i) => Math.abs(logProb - theirs.referenceLogProbs[i]));
  console.log(
    `${name}, ${moved.length} tokens, which the adapter moves by up to ${Math.max(...moved).toFixed(2)}:`,
  );
  const meanLogProb = mean(theirs.logProbs.map((logProb, i) => Math.abs(logProb - ours.logProbs[i])));
  const found = { meanLogProb, ...differences(architecture, shape, ours, theirs) };
  for (const [what, difference] of Object.entries(found)) {
    const limit = LIMITS[what] ?? LIMITS.anyToken;
    console.log(`  ${what.padEnd(18)} differ by ${difference.toFixed(5)}, and may by ${limit}`);
    if (!(difference <= limit)) process.exitCode = 1;
  }
} finally {
  rmSync(adapter, { recursive: true });
}
