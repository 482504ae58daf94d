import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { caseOf } from "../model/lm/comparison";
import { adapterLayout, requiredTensors } from "../model/lm/layout";
import { FAMILIES, tinyModel } from "../model/lm/tiny";
import { stream } from "../rl/random";
import { download } from "./download";
import { folderOf } from "./folder";
import { readModel } from "./model";
import { diskStore, openModelFiles } from "./node";
import { adapterFiles, readAdapter } from "./peft";
import { valuesOf, writeSafetensors } from "./safetensors";
import { keptModel } from "./store";
import { jsonFile, tinyModelFiles, tinyModelFolder } from "./testing";

const FILES = await tinyModelFolder();
const WEIGHTS = FILES["model.safetensors"];
const configWith = (changes) => ({
  "config.json": jsonFile({ ...JSON.parse(new TextDecoder().decode(FILES["config.json"])), ...changes }),
});
const read = (changes, memory?) => {
  const files = Object.entries({ ...FILES, ...changes }).filter(([, contents]) => contents);
  return readModel(folderOf("mine", Object.fromEntries(files)), memory);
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
    [configWith({ hidden_size: 64 }), /do not fit its config.json/],
    [{ "model.safetensors": WEIGHTS.slice(0, -100) }, /cut off/],
    [{ "model.safetensors": undefined, "model.gguf": WEIGHTS }, /quantised GGUF/],
    [{ "model.safetensors": undefined, "pytorch_model.bin": WEIGHTS }, /safetensors/],
    [{ "tokenizer.json": undefined }, /has no tokenizer.json/],
  ])("is refused with its cause (%#)", async (changes, cause) => {
    await expect(read(changes)).rejects.toThrow(cause);
  });

  it("is refused if it needs more memory than there is", async () => {
    await expect(read({}, 1e8)).rejects.toThrow(/too little memory for mine.*this machine has 100 MB/);
  });
});

describe("a download", () => {
  /** Answers as Hugging Face does. `fault` may answer a request for the weights in its place. */
  async function hub(fault?) {
    const ranges = [];
    const server = createServer((request, response) => {
      if (request.url.includes("/gated/"))
        return response.writeHead(401, { "X-Error-Code": "GatedRepo" }).end();
      if (!request.url.includes("/lab/tiny/")) return response.writeHead(404).end();
      if (request.url.startsWith("/api/")) {
        const siblings = Object.entries(FILES).map(([rfilename, bytes]) => {
          return {
            rfilename,
            size: bytes.length,
            lfs: { sha256: createHash("sha256").update(bytes).digest("hex") },
          };
        });
        return response.end(JSON.stringify({ sha: "abc", siblings }));
      }
      const bytes = FILES[request.url.split("/").at(-1)];
      const from = Number(/\d+/.exec(request.headers.range ?? "0"));
      if (bytes === WEIGHTS && ranges.push(from) === 1 && fault) return fault(response);
      response.writeHead(from ? 206 : 200).end(bytes.subarray(from));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
    const close = () => (server.close(), server.closeAllConnections());
    onTestFinished(() => (close(), rmSync(folder, { recursive: true })));
    return { ranges, close, store: diskStore(folder), endpoint: `http://127.0.0.1:${server.address().port}` };
  }

  it("resumes where the network was lost, and then needs no network", async () => {
    const { ranges, close, ...options } = await hub((response) => response.end(WEIGHTS.subarray(0, 5000)));
    await expect(openModelFiles("lab/tiny", options)).rejects.toThrow(
      /connection .* failed.*try again to resume/,
    );
    const { hash } = await openModelFiles("lab/tiny", options);
    expect(ranges).toEqual([0, 5000]);
    expect(hash).toBe(createHash("sha256").update(WEIGHTS).digest("hex").slice(0, 16));
    close();
    expect((await openModelFiles("lab/tiny", options)).hash).toBe(hash);
  });

  it("throws away a file with the wrong hash, and fetches it afresh", async () => {
    const { ranges, store, endpoint } = await hub((response) =>
      response.end(WEIGHTS.with(9000, ~WEIGHTS[9000])),
    );
    await expect(download(store, "lab/tiny", { endpoint })).rejects.toThrow(/has the wrong hash/);
    await download(store, "lab/tiny", { endpoint });
    expect(ranges).toEqual([0, 0]);
    expect((await keptModel(store, "lab/tiny")).complete).toBe(true);
  });

  it("names a gated model, a missing one and a full disk before it fetches any weight", async () => {
    const { ranges, store, endpoint } = await hub();
    await expect(download(store, "lab/gated", { endpoint })).rejects.toThrow(/is gated/);
    await expect(download(store, "lab/none", { endpoint })).rejects.toThrow(/was not found/);
    const full = { ...store, freeBytes: async () => 1000 };
    await expect(download(full, "lab/tiny", { endpoint })).rejects.toThrow(/no room .* 1 kB are free/);
    expect(ranges).toEqual([]);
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

  it("is refused by a model of another shape", async () => {
    const other = tinyModel("qwen2").architecture;
    await expect(readAdapter(folder, other, stream(0, "test"))).rejects.toThrow(/does not fit this model/);
  });
});
