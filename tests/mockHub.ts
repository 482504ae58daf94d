/** A stand-in for Hugging Face on this machine, which has one tiny model, `lab/tiny`. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { tinyModelFolder } from "../src/hub/testing";

export const FILES = await tinyModelFolder();
export const WEIGHTS = FILES["model.safetensors"];
export const WEIGHTS_HASH = createHash("sha256").update(WEIGHTS).digest("hex");
const COMMITS: Record<string, string> = { main: "abc", "refs%2Fpr%2F1": "def", abc: "abc" };
const HEEDED = /^(HF_|HUGGING|TRANSFORMERS_|COLLAPSE_LAB_MODELS|(https?|no)_proxy)/i;

type Fault = (response: ServerResponse, request: IncomingMessage) => unknown;

/** Gives its host and port. It is closed when the test ends. */
export async function listening(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/**
 * `faults` answer the first requests for a file in its place, one each. `asked` lists the requests, as in
 * "model.safetensors from 5000". `env` turns a program to this server and to an empty home.
 */
export async function mockHub(faults: Record<string, Fault[]> = {}) {
  const asked: string[] = [];
  const tokens = new Set<string | undefined>();
  const server = createServer((request, response) => {
    const path = request.url!.split("?")[0];
    const last = path.split("/").at(-1)!;
    const from = Number(/\d+/.exec(request.headers.range ?? "0"));
    asked.push(from ? `${last} from ${from}` : last);
    tokens.add(request.headers.authorization);
    const fault = faults[last]?.shift();
    if (fault) return fault(response, request);
    if (path.includes("/gated/")) return response.writeHead(401, { "X-Error-Code": "GatedRepo" }).end();
    if (!path.includes("/lab/tiny/")) return response.writeHead(404).end();
    if (!path.startsWith("/api/"))
      return response.writeHead(from ? 206 : 200).end(FILES[last].subarray(from));
    if (!COMMITS[last]) return response.writeHead(404, { "X-Error-Code": "RevisionNotFound" }).end();
    // As on the Hub, only large files have their SHA-256 listed.
    const siblings = Object.entries(FILES).map(([rfilename, bytes]) => ({
      rfilename,
      size: bytes.length,
      lfs: bytes === WEIGHTS ? { sha256: WEIGHTS_HASH } : undefined,
    }));
    response.end(JSON.stringify({ sha: COMMITS[last], siblings }));
  });
  const host = await listening(server);
  const home = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const unset = Object.keys(process.env).flatMap((name) => (HEEDED.test(name) ? [[name, undefined]] : []));
  const env = { ...Object.fromEntries(unset), HF_ENDPOINT: `http://${host}`, XDG_CACHE_HOME: home };
  return { asked, tokens, host, home, env };
}
