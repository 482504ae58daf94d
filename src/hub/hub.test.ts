import { describe, expect, it } from "vitest";
import { changedPart, withAdapter } from "../agents/language/fingerprint";
import { caseOf } from "../model/lm/comparison";
import { adapterLayout, requiredTensors } from "../model/lm/layout";
import { FAMILIES, tinyModel } from "../model/lm/tiny";
import { stream } from "../rl/random";
import { pickedFolder } from "./browser";
import { readModel } from "./model";
import { adapterFiles, readAdapter } from "./peft";
import { valuesOf, writeSafetensors } from "./safetensors";
import { folderOf, jsonFile, tinyModelFiles, tinyModelFolder } from "./testing";

const FILES = await tinyModelFolder();
const WEIGHTS = FILES["model.safetensors"];
const jsonWith = (name, changes) => ({
  [name]: jsonFile({ ...JSON.parse(new TextDecoder().decode(FILES[name])), ...changes }),
});
const configWith = (changes) => jsonWith("config.json", changes);
const read = (changes, memory?) => {
  const files = Object.entries({ ...FILES, ...changes }).filter(([, contents]) => contents);
  return readModel(folderOf("mine", Object.fromEntries(files)), [], memory);
};

describe("a model's folder", () => {
  it.each(FAMILIES)("of %s gives back the architecture that it was written from", async (family) => {
    expect((await tinyModelFiles(family)).architecture).toEqual(tinyModel(family).architecture);
  });

  it("holds the same weights in two shards of f32 as in one file of bf16", async () => {
    const { architecture, tensors } = await read({});
    const names = [...requiredTensors(architecture).keys()];
    const shardOf = (name) => `model-0000${1 + (names.indexOf(name) % 2)}-of-00002.safetensors`;
    const shards = {};
    for (const name of names) {
      const tensor = {
        dtype: "f32",
        shape: tensors.get(name).shape,
        values: await valuesOf(tensors.get(name)),
      };
      (shards[shardOf(name)] ??= new Map()).set(name, tensor);
    }
    const sharded = await read({
      "model.safetensors": undefined,
      "model.safetensors.index.json": jsonFile({
        weight_map: Object.fromEntries(names.map((name) => [name, shardOf(name)])),
      }),
      ...Object.fromEntries(Object.entries(shards).map(([file, each]) => [file, writeSafetensors(each)])),
    });
    for (const name of names)
      expect(await valuesOf(sharded.tensors.get(name))).toEqual(await valuesOf(tensors.get(name)));
  });

  it.each([
    [configWith({ model_type: "gpt2" }), /architecture of mine, "gpt2", is not supported/],
    [configWith({ quantization_config: { bits: 4 } }), /is quantised/],
    [configWith({ num_key_value_heads: 3 }), /4 heads cannot share 3/],
    [configWith({ hidden_size: 64 }), /do not fit its config.json/],
    [{ "model.safetensors": WEIGHTS.slice(0, -100) }, /cut off/],
    [{ "model.safetensors": undefined, "model.gguf": WEIGHTS }, /quantised GGUF/],
    [{ "model.safetensors": undefined, "pytorch_model.bin": WEIGHTS }, /safetensors/],
    [{ "tokenizer.json": undefined }, /has no tokenizer.json/],
  ])("is refused with its cause (%#)", async (changes, cause) => {
    await expect(read(changes)).rejects.toThrow(cause);
  });

  it("is pointed to when the folder above it is picked", async () => {
    const picked = Object.entries(FILES).map(([name, bytes]) =>
      Object.assign(new File([bytes], name), { webkitRelativePath: `models/tiny/${name}` }),
    );
    await expect(readModel(pickedFolder(picked), [])).rejects.toThrow(
      'models is not a model\'s own folder. Go down into "tiny".',
    );
  });

  it("is refused if it needs more memory than there is", async () => {
    await expect(read({}, 1e8)).rejects.toThrow(/too little memory for mine.*this machine has 100 MB/);
  });
});

describe("a model's fingerprint", async () => {
  const { hash } = await read({});

  it("is what stored runs hold, so it must never change", () => {
    expect(hash).toMatchInlineSnapshot(
      `"e3b0c44298fc1c14+config:56bbfe2929d77f70+tokenizer:3f8f587be77717c9+template:875f8ff53cc78b4b"`,
    );
  });

  it.each([
    ["config", configWith({ rope_theta: 500_000 })],
    ["config", configWith({ rms_norm_eps: 1e-3 })],
    ["tokenizer", jsonWith("tokenizer.json", { normalizer: { type: "Lowercase" } })],
    ["tokenizer", jsonWith("tokenizer_config.json", { bos_token: "<|im_start|>" })],
    ["tokenizer", { "generation_config.json": jsonFile({ eos_token_id: [2, 50] }) }],
    ["template", jsonWith("tokenizer_config.json", { chat_template: "{{ messages[0].content }}" })],
    ["template", { "chat_template.jinja": new TextEncoder().encode("{{ messages[0].content }}") }],
    [undefined, configWith({ transformers_version: "9.9", use_cache: false })],
  ])("names a change of its %s (%#)", async (part, changes) => {
    expect(changedPart(hash, (await read(changes)).hash)).toBe(part);
  });

  it("is the same for files that Windows has saved again", async () => {
    const saved = (name) => `\uFEFF${new TextDecoder().decode(FILES[name]).replaceAll("\n", "\r\n")}`;
    const names = Object.keys(FILES).filter((name) => name.endsWith(".json"));
    const files = Object.fromEntries(names.map((name) => [name, new TextEncoder().encode(saved(name))]));
    expect((await read(files)).hash).toBe(hash);
  });

  it("covers a starting adapter's values and its alpha", () => {
    const of = (value, scale) =>
      withAdapter(hash, { shape: { trainedBlocks: 1, rank: 1, scale }, weights: Float32Array.of(value) });
    const others = [of(1, 2), of(3, 2), of(1, 4)];
    expect(others.map((other) => changedPart(of(1, 2), other))).toEqual([undefined, "adapter", "adapter"]);
  });
});

describe("an adapter", () => {
  const { architecture } = tinyModel("llama");
  const adapter = caseOf(architecture, { trainedBlocks: 2, rank: 3, scale: 2 }, [], {
    spread: 0.1,
    temperature: 1,
  });
  const folder = folderOf("adapter", adapterFiles("tiny", architecture, adapter));

  it("is read as it was written, but for the value head", async () => {
    const { shape, weights } = await readAdapter(folder, architecture, stream(0, "test"));
    expect(shape).toEqual(adapter.shape);
    expect(weights).toEqual(adapter.weights.slice().fill(0, adapterLayout(architecture, shape).critic));
  });

  it.each([
    [{ use_dora: true }, /uses use_dora/],
    [{ arrow_config: { top_k: 3 } }, /uses arrow_config/],
    [{ init_lora_weights: "pissa_niter_4" }, /began as "pissa_niter_4"/],
    [{ init_lora_weights: "astra" }, /began as "astra"/],
  ])("is refused with %j, which plain LoRA would get wrong", async (changes, cause) => {
    const files = adapterFiles("tiny", architecture, adapter);
    const config = { ...JSON.parse(new TextDecoder().decode(files["adapter_config.json"])), ...changes };
    const other = folderOf("adapter", { ...files, "adapter_config.json": jsonFile(config) });
    await expect(readAdapter(other, architecture, stream(0, "test"))).rejects.toThrow(cause);
  });

  it("is refused by a model of another shape", async () => {
    const other = tinyModel("qwen2").architecture;
    await expect(readAdapter(folder, other, stream(0, "test"))).rejects.toThrow(/does not fit this model/);
  });
});
