/** `node scripts/run.mjs experiments/language/fixturesOfText.ts` records `expected.json`, with Python. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { Vocabulary } from "../../src/agents/language/vocabulary";
import { loadModel } from "../../src/api";
import { readModel } from "../../src/hub/model";
import { writeFolder } from "../../src/hub/node";
import { folderOf } from "../../src/hub/testing";
import expected from "./expected.json";
import { addBiases, edited, FOLDERS, MESSAGES, PAIRS, TEXTS, withTensors, withTokenizer } from "./folders";

vi.stubEnv("COLLAPSE_LAB_THREADS", "1");
const read = (files) => readModel(folderOf("mine", files), []);
const PLAIN = FOLDERS["byte-level BPE"];

it.each(Object.keys(FOLDERS))("reads a model with %s as transformers does", async (name) => {
  const { tokenizer } = await read(FOLDERS[name]);
  expect(TEXTS.map((text) => tokenizer.encode(text).join(" "))).toEqual(expected[name].ids);
  expect(tokenizer.chat(MESSAGES)).toBe(expected[name].chat);

  const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  await writeFolder(folder, FOLDERS[name]);
  const model = await loadModel(folder);
  onTestFinished(() => (model.dispose(), rmSync(folder, { recursive: true })));
  for (const [i, [prompt, reply]] of PAIRS.entries()) {
    const theirs = expected[name].logProbs[i].map((logProb) => expect.closeTo(logProb, 2));
    expect(await model.logProbs(prompt, reply)).toEqual(theirs);
  }
  await expect(model.logProbs("is", "~".repeat(2048))).rejects.toThrow(/too long.*2,?048/);
});

it("keeps one copy of a tied head that is stored twice", async () => {
  expect((await read(FOLDERS["a tied head that is stored twice"])).architecture.tieWordEmbeddings).toBe(true);
});

it.each(["Llama 2's SentencePiece", "SentencePiece with legacy", "SentencePiece as its file has it"])(
  "adds no space to a reply under %s, and drops none",
  async (name) => {
    const vocabulary = new Vocabulary((await read(FOLDERS[name])).tokenizer);
    const spelled = (text) => vocabulary.encode(text).map((id) => vocabulary.name(id));
    expect([" the box", "the", "\nbox"].map(spelled)).toEqual([[" the", " box"], ["the"], ["⏎", "box"]]);
    expect(vocabulary.text(vocabulary.encode(" the box"))).toBe(" the box");
    expect(vocabulary.name(vocabulary.endOfMessage)).toBe("</s>");
  },
);

const configWith = (changes) => edited(PLAIN, "config.json", changes);
const splitting = (step) => withTokenizer({ pre_tokenizer: { type: "Sequence", pretokenizers: [step] } });

it.each([
  [/q_proj.bias" is absent, and should be 32/, configWith({ attention_bias: true })],
  [/q_proj.bias" is 32, and should be absent/, await withTensors(PLAIN, addBiases)],
  [/"yarn"/, configWith({ rope_scaling: { rope_type: "yarn", factor: 4 } })],
  [
    /kind of layer/,
    configWith({ rope_scaling: null, rope_parameters: { full_attention: { rope_theta: 5 } } }),
  ],
  [/not causal/, configWith({ is_causal: false })],
  [/transformers_weights/, configWith({ transformers_weights: "other.safetensors" })],
  [/MergedWithNext/, splitting({ type: "Split", pattern: { String: " " }, behavior: "MergedWithNext" })],
  [/Punctuation Isolated/, splitting({ type: "Punctuation", behavior: "Isolated" })],
  [/Precompiled/, withTokenizer({ normalizer: { type: "Precompiled", precompiled_charsmap: "" } })],
  [/single_word/, withTokenizer({ added_tokens: [{ id: 1, content: "<s>", single_word: true }] })],
  [/dropout/, withTokenizer({ model: { type: "BPE", vocab: { a: 0 }, merges: [], dropout: 0.1 } })],
  [/split_special_tokens/, withTokenizer({}, { split_special_tokens: true })],
])("refuses what it cannot follow, by the name %s", async (cause, files) => {
  await expect(read(files)).rejects.toThrow(cause);
});
