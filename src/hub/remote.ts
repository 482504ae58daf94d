/** Asks Hugging Face, or a mirror of it, for a model's files. */
import { z } from "zod";
import { InputError, quote } from "../config/errors";
import { offeredModel, splitName, type ListedFile, type Listing } from "./catalogue";
import { holdsWeights, neededFiles } from "./model";

export interface HubOptions {
  readonly endpoint?: string;
  /** For a gated or private model. */
  readonly token?: string;
  readonly signal?: AbortSignal;
  /** A connection that is silent for this long counts as lost. */
  readonly silenceMs?: number;
  /** In place of the global one. It tells of each host that a redirect leads to, as a browser's cannot. */
  fetch?(url: string, init: RequestInit, onHost: (host: string) => void): Promise<Response>;
}

/** A failure that may pass, so that it is worth trying again. */
export class Setback extends InputError {
  /** How long the server asks us to wait. */
  waitMs = 0;
}

const SILENCE_MS = 60_000;

const REPOSITORY = z.object({
  sha: z.string().regex(/^\w+$/),
  siblings: z.array(
    z.object({
      rfilename: z.string(),
      size: z.int().nonnegative().optional(),
      lfs: z.object({ sha256: z.string() }).nullish(),
    }),
  ),
});

function reasonOf(error: Error): string {
  return error.cause instanceof Error ? reasonOf(error.cause) : error.message;
}

export class Remote {
  readonly #name: ReturnType<typeof splitName>;
  readonly #endpoint: string;
  readonly #hub: string;
  /** The host last asked. The Hub sends large files from others. */
  #host: string;
  #silence = new AbortController();

  constructor(
    private readonly model: string,
    private readonly options: HubOptions,
  ) {
    this.#name = splitName(model);
    this.#endpoint = (options.endpoint ?? "https://huggingface.co").replace(/\/+$/, "");
    if (!/^https?:/.test(this.#endpoint) || !URL.canParse(this.#endpoint))
      throw new InputError("HF_ENDPOINT must be an address such as https://huggingface.co.");
    this.#host = this.#hub = new URL(this.#endpoint).host;
  }

  #lost(why: string): Setback {
    return new Setback(
      `The connection to ${this.#host} failed (${why}), so ${this.model} could not be downloaded. What has arrived is kept: check the network, and try again to resume.`,
    );
  }

  #refusal({ status, headers }: Response): InputError {
    const { model } = this;
    const host = this.#host;
    if (status === 408 || status === 429 || status >= 500) {
      const seconds = headers.get("Retry-After") ?? /\bt=(\d+)/.exec(headers.get("RateLimit") ?? "")?.[1];
      const setback = new Setback(`${host} answered with status ${status} for ${model}. Try again later.`);
      return Object.assign(setback, { waitMs: 1000 * Number(seconds) || 0 });
    }
    if (headers.get("X-Error-Code") === "GatedRepo")
      return new InputError(
        `${model} is gated. Accept its terms at ${host}, and then run "hf auth login" or set HF_TOKEN, or download it there and give its folder.`,
      );
    if (headers.get("X-Error-Code") === "RevisionNotFound")
      return new InputError(
        `${this.#name.repository} has no revision ${quote(this.#name.revision)} at ${host}.`,
      );
    return new InputError(
      host === this.#hub
        ? `${model} was not found at ${host}, or is private or gated (status ${status}). Check its name, or set HF_TOKEN.`
        : `${host}, which holds files of ${model} for ${this.#hub}, refused them (status ${status}). Check that your network allows it.`,
    );
  }

  async #patiently<T>(work: Promise<T>): Promise<T> {
    const giveUp = (): void => {
      this.#silence.abort(new Error("no answer"));
      this.#silence = new AbortController();
    };
    const timer = setTimeout(giveUp, this.options.silenceMs ?? SILENCE_MS);
    try {
      return await work;
    } catch (error) {
      this.options.signal?.throwIfAborted();
      throw this.#lost(reasonOf(error as Error));
    } finally {
      clearTimeout(timer);
    }
  }

  async #request(path: string, method = "GET", extra: Record<string, string> = {}): Promise<Response> {
    const { token, signal: cancel, fetch: send = fetch } = this.options;
    const signal = AbortSignal.any([this.#silence.signal, ...(cancel ? [cancel] : [])]);
    const headers = { ...extra, ...(token && { Authorization: `Bearer ${token}` }) };
    const redirectsUnseen = holdsWeights(path) && send === fetch;
    this.#host = this.#hub + (redirectsUnseen ? ", or to its host for large files," : "");
    // The browser's own cache would hold a second copy of the model.
    const init = { method, headers, signal, cache: "no-store" } as const;
    const response = await this.#patiently(
      send(`${this.#endpoint}/${path}`, init, (host) => (this.#host = host)),
    );
    this.#host = new URL(response.url).host;
    if (response.ok && !response.headers.get("Content-Type")?.startsWith("text/html")) return response;
    void response.body?.cancel().catch(() => undefined);
    if (!response.ok) throw this.#refusal(response);
    throw new InputError(
      `${this.#host} sent a web page in place of a file of ${this.model}. If your network asks you to sign in, do so and try again.`,
    );
  }

  /** For a mirror that lists no sizes. */
  async #describe(revision: string, name: string): Promise<ListedFile> {
    const path = `${this.#name.repository}/resolve/${revision}/${name}`;
    const { headers, redirected } = await this.#request(path, "HEAD", { "Accept-Encoding": "identity" });
    const size = Number(headers.get("Content-Length") ?? NaN);
    if (!Number.isInteger(size)) throw new InputError(`${this.#host} does not say how large ${name} is.`);
    return { name, size, sha256: redirected ? undefined : headers.get("ETag")?.match(/[\da-f]{64}/)?.[0] };
  }

  async listing(): Promise<Listing> {
    const offered = offeredModel(this.model);
    if (offered) return { revision: offered.revision, files: offered.files };
    const { repository, revision } = this.#name;
    const response = await this.#request(
      `api/models/${repository}/revision/${encodeURIComponent(revision)}?blobs=true`,
    );
    const { data } = REPOSITORY.safeParse(await this.#patiently(response.json()));
    if (!data) throw new InputError(`${this.#host} did not answer as Hugging Face does.`);
    const present = new Map(data.siblings.map((file) => [file.rfilename, file]));
    const files = neededFiles(this.model, [...present.keys()]).map((name) => {
      const { size, lfs } = present.get(name)!;
      return size === undefined ? this.#describe(data.sha, name) : { name, size, sha256: lfs?.sha256 };
    });
    return { revision: data.sha, files: await Promise.all(files) };
  }

  /** The bytes of a file from `from` on, as they arrive. */
  async *read(revision: string, { name, size }: ListedFile, from: number): AsyncGenerator<Uint8Array> {
    const path = `${this.#name.repository}/resolve/${revision}/${name}`;
    const response = await this.#request(path, "GET", from ? { Range: `bytes=${from}-` } : {});
    const reader = response.body!.getReader();
    // A server may ignore the range, and send the whole file.
    let at = response.status === 206 ? from : 0;
    try {
      for (let value; (value = (await this.#patiently(reader.read())).value); at += value.length)
        if (at + value.length > from) yield value.subarray(Math.max(0, from - at));
      if (at < size) throw this.#lost("the file ended early");
    } finally {
      reader.cancel().catch(() => undefined);
    }
  }
}
