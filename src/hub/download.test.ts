import "fake-indexeddb/auto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { FILES, listening, mockHub, WEIGHTS, WEIGHTS_HASH } from "../../tests/mockHub";
import { browserStore } from "./browser";
import { download } from "./download";
import { openModelFiles, writeFolder } from "./node";
import { openKept } from "./store";
import { jsonFile } from "./testing";

afterEach(() => void vi.unstubAllEnvs());

async function hub(faults?) {
  const { env, ...rest } = await mockHub(faults);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const repository = join(rest.home, "huggingface/hub/models--lab--tiny");
  return { ...rest, repository, weights: () => rest.asked.filter((each) => each.startsWith("model.")) };
}

const open = (name = "lab/tiny") => openModelFiles(name);
/** Stops at the first failure, with its message. */
const openOnce = (name = "lab/tiny") =>
  openModelFiles(name, {
    onRetry: (failure) => {
      throw failure;
    },
  });
const dropAfter = (bytes, count) => (response) =>
  response
    .writeHead(200, { "Content-Length": bytes.length })
    .write(bytes.subarray(0, count), () => setTimeout(() => response.destroy(), 100));
const status = (code, headers?) => (response) => response.writeHead(code, headers).end();

/** As huggingface_hub writes its cache: files under `blobs`, and links to them in the snapshot. */
async function cacheAsTheHubDoes(repository, names = Object.keys(FILES)) {
  await writeFolder(join(repository, "blobs"), Object.fromEntries(names.map((name, i) => [i, FILES[name]])));
  await writeFolder(join(repository, "refs"), { main: "abc" });
  mkdirSync(join(repository, "snapshots/abc"), { recursive: true });
  names.forEach((name, i) => symlinkSync(`../../blobs/${i}`, join(repository, "snapshots/abc", name)));
}

describe("the cache", () => {
  it("is laid out as the Hub's, and then needs no network", async () => {
    const { asked, repository } = await hub();
    const { hash, path } = await open();
    expect(hash.split("+")[0]).toBe(WEIGHTS_HASH.slice(0, 16));
    expect(path).toBe(join(repository, "snapshots/abc"));
    expect(readdirSync(path).sort()).toEqual(Object.keys(FILES).sort());
    expect(readFileSync(join(repository, "refs/main"), "utf8")).toBe("abc");
    asked.length = 0;
    for (const name of ["lab/tiny", "lab/tiny@main", "lab/tiny@abc", path])
      expect((await open(name)).hash).toBe(hash);
    expect(asked).toEqual([]);
  });

  it.each([
    ["HF_HOME", "hub/models--lab--tiny"],
    ["HF_HUB_CACHE", "models--lab--tiny"],
    ["COLLAPSE_LAB_MODELS", "models--lab--tiny"],
  ])("lies where %s says", async (variable, below) => {
    const { home } = await hub();
    vi.stubEnv(variable, join(home, "chosen"));
    expect((await open()).path).toBe(join(home, "chosen", below, "snapshots/abc"));
  });

  it("gives a model that huggingface_hub fetched, also where ours are kept elsewhere", async () => {
    const { asked, home, repository } = await hub();
    await cacheAsTheHubDoes(repository);
    await open();
    vi.stubEnv("COLLAPSE_LAB_MODELS", join(home, "chosen"));
    await open();
    expect(asked).toEqual([]);
  });

  it.each(Object.keys(FILES))("fetches only %s where that alone is missing", async (missing) => {
    const { asked, repository } = await hub();
    await cacheAsTheHubDoes(
      repository,
      Object.keys(FILES).filter((name) => name !== missing),
    );
    await open();
    expect(asked).toEqual(["main", missing]);
  });

  it("gives a model that release 0.1.0 downloaded", async () => {
    const { asked, home } = await hub();
    const files = Object.entries(FILES).map(([name, { length }]) => ({ name, size: length }));
    const manifest = jsonFile({ revision: "abc", files, complete: true });
    await writeFolder(join(home, "collapse-lab/models/lab--tiny"), { ...FILES, "download.json": manifest });
    await open();
    expect(asked).toEqual([]);
  });

  it("is all that is used under HF_HUB_OFFLINE", async () => {
    const { asked, repository } = await hub();
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expect(open()).rejects.toThrow(/lab\/tiny is not whole in .*hub, and HF_HUB_OFFLINE/);
    await cacheAsTheHubDoes(repository);
    await open();
    expect(asked).toEqual([]);
  });

  it("keeps a pull request's revision apart", async () => {
    const { repository } = await hub();
    expect((await open("lab/tiny@refs/pr/1")).path).toBe(join(repository, "snapshots/def"));
    expect(readFileSync(join(repository, "refs/refs/pr/1"), "utf8")).toBe("def");
    expect(existsSync(join(repository, "refs/main"))).toBe(false);
  });

  it("is filled once when several ask at the same time", async () => {
    const { weights } = await hub();
    await Promise.all([open(), open(), open()]);
    expect(weights()).toEqual(["model.safetensors"]);
  });
});

describe("a download", () => {
  it("goes on by itself where its stream was dropped", async () => {
    const { weights } = await hub({ "model.safetensors": [dropAfter(WEIGHTS, 5000)] });
    await open();
    expect(weights()).toEqual(["model.safetensors", "model.safetensors from 5000"]);
  });

  it("goes on in the next program, and shows others no half of a file meanwhile", async () => {
    const { weights, repository } = await hub({ "model.safetensors": [dropAfter(WEIGHTS, 5000)] });
    await expect(openOnce()).rejects.toThrow(/connection .* failed.*try again to resume/);
    expect(existsSync(join(repository, "snapshots/abc/model.safetensors"))).toBe(false);
    await open();
    expect(weights()).toEqual(["model.safetensors", "model.safetensors from 5000"]);
  });

  it("waits as long as a busy server asks, and gives up on one that stays down", async () => {
    const { host } = await hub({
      main: [status(429, { "Retry-After": "1" })],
      "config.json": Array(4).fill(status(503)),
    });
    const waits = [];
    await expect(openModelFiles("lab/tiny", { onRetry: (_, ms) => waits.push(ms) })).rejects.toThrow(
      `${host} answered with status 503`,
    );
    expect(waits).toEqual([1000, 500, 1000, 2000]);
  });

  it("hangs up on a server that falls silent, before its answer or within it", async () => {
    const closed = [];
    const silent = (begin) => (response) => (begin?.(response), closed.push(once(response, "close")));
    const partly = (response) => response.write(WEIGHTS.subarray(0, 5000));
    const { weights } = await hub({ "model.safetensors": [silent(), silent(partly)] });
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "1");
    await open();
    await Promise.all(closed);
    expect(weights().at(-1)).toBe("model.safetensors from 5000");
  });

  it("keeps nothing of a sign-in page", async () => {
    const page = (type) => (response) =>
      response.writeHead(200, { "Content-Type": type }).end("<p>Sign in</p>");
    const { asked } = await hub({ "tokenizer.json": [page("text/html; charset=utf-8"), page("text/plain")] });
    await expect(open()).rejects.toThrow(/sent a web page.*sign in/);
    const { path } = await open();
    expect(readFileSync(join(path, "tokenizer.json"))).toEqual(Buffer.from(FILES["tokenizer.json"]));
    expect(asked.filter((each) => each.includes(" from "))).toEqual([]);
  });

  it("begins the weights again if what it had of them was something else", async () => {
    const { weights } = await hub({ "model.safetensors": [(response) => response.end("Sign in")] });
    await open();
    expect(weights()).toEqual(["model.safetensors", "model.safetensors from 7", "model.safetensors"]);
  });

  it("throws away a file with the wrong hash, and fetches it afresh", async () => {
    const damaged = (response) => response.end(WEIGHTS.with(9000, ~WEIGHTS[9000]));
    const { weights } = await hub({ "model.safetensors": [damaged] });
    await expect(open()).rejects.toThrow(/has the wrong hash/);
    await open();
    expect(weights()).toEqual(["model.safetensors", "model.safetensors"]);
  });

  it.each([
    [status(403), "which holds files of lab/tiny"],
    [(response) => response.destroy(), "failed"],
  ])("names the host that the weights come from, and gives it no token (%#)", async (fault, words) => {
    let token;
    const other = await listening(
      createServer((request, response) => ((token = request.headers.authorization), fault(response))),
    );
    await hub({ "model.safetensors": [status(302, { Location: `http://${other}/blob` })] });
    vi.stubEnv("HF_TOKEN", "hf_made_up");
    await expect(openOnce()).rejects.toThrow(new RegExp(`${other},? ${words}`));
    expect(token).toBeUndefined();
  });

  it("sends the token of hf auth login, unless HF_TOKEN gives another", async () => {
    const { home, tokens } = await hub();
    mkdirSync(join(home, "huggingface"));
    writeFileSync(join(home, "huggingface/token"), "hf_saved\r\n");
    await open();
    vi.stubEnv("HF_TOKEN", "hf_given");
    await open("lab/tiny@refs/pr/1");
    expect([...tokens]).toEqual(["Bearer hf_saved", "Bearer hf_given"]);
  });

  it("goes through the proxy of its protocol, unless NO_PROXY names the host", async () => {
    const { host } = await hub();
    const tunnels = [];
    const proxy = await listening(
      createServer().on("connect", ({ url }, socket) => {
        tunnels.push(url);
        if (process.env.HTTPS_PROXY) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        socket.pipe(connect(Number(host.split(":")[1]), "127.0.0.1")).pipe(socket);
      }),
    );
    vi.stubEnv("HTTP_PROXY", proxy);
    await open();
    expect(new Set(tunnels.splice(0))).toEqual(new Set([host]));
    vi.stubEnv("NO_PROXY", "127.0.0.1");
    await open("lab/tiny@refs/pr/1");
    expect(tunnels).toEqual([]);

    for (const name of ["NO_PROXY", "HTTP_PROXY"]) vi.stubEnv(name, undefined);
    vi.stubEnv("HTTPS_PROXY", `http://${proxy}`);
    vi.stubEnv("HF_ENDPOINT", `https://${host}`);
    await expect(openOnce("lab/other")).rejects.toThrow(
      `The connection to ${host} failed (Proxy response (403)`,
    );
    expect(tunnels).toEqual([host]);
  });

  it.each([
    ["lab/gated", /is gated.*hf auth login/],
    ["lab/none", /was not found/],
    ["lab/tiny@v9", /has no revision "v9"/],
    ["lab/tiny@../x", /neither a folder nor a Hugging Face name/],
  ])("of %s says why it cannot begin, and leaves no folder", async (name, cause) => {
    const { repository } = await hub();
    await expect(open(name)).rejects.toThrow(cause);
    expect(existsSync(repository)).toBe(false);
  });

  it("into the browser names a full disk before it fetches any weight, and gives the same model", async () => {
    const { host, weights } = await hub({ "tokenizer.json": [(response) => response.end("Sign in")] });
    const [store, options] = [browserStore(), { endpoint: `http://${host}` }];
    const full = { ...store, freeBytes: async () => 1000 };
    await expect(download(full, "lab/tiny", options)).rejects.toThrow(/no room .* 1 kB are free/);
    expect(weights()).toEqual([]);
    await download(store, "lab/tiny", options);
    expect((await openKept(store, "lab/tiny")).hash).toBe((await open()).hash);
  });
});
