/** Asks Hugging Face, or a mirror of it, for a model's files. */
import { z } from "zod";
import { InputError } from "../schema/errors";
import { offeredModel, type ListedFile, type Listing } from "./catalogue";
import { neededFiles } from "./model";

export interface HubOptions {
  readonly endpoint?: string;
  /** For a gated or private model. */
  readonly token?: string;
  readonly signal?: AbortSignal;
}

const ENDPOINT = "https://huggingface.co";
/** A connection that is silent for this long counts as lost. */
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

function refusal(model: string, host: string, { status, headers }: Response): InputError {
  if (headers.get("X-Error-Code") === "GatedRepo")
    return new InputError(
      `${model} is gated. Accept its terms at ${host}, and then set HF_TOKEN, or download it there and give its folder.`,
    );
  if ([401, 403, 404].includes(status))
    return new InputError(
      `${model} was not found at ${host}, or is private or gated (status ${status}). Check its name, or set HF_TOKEN.`,
    );
  return new InputError(`${host} answered with status ${status} for ${model}. Try again later.`);
}

export class Remote {
  readonly #repository: string;
  readonly #revision: string;
  readonly #endpoint: string;
  readonly #host: string;

  constructor(
    private readonly model: string,
    private readonly options: HubOptions,
  ) {
    [this.#repository, this.#revision = "main"] = model.split("@");
    this.#endpoint = (options.endpoint ?? ENDPOINT).replace(/\/+$/, "");
    this.#host = this.#endpoint.replace(/^\w+:\/\/([^/]*@)?/, "");
  }

  lost(): InputError {
    return new InputError(
      `The connection to ${this.#host} failed, so ${this.model} could not be downloaded. What has arrived is kept: check the network, and try again to resume.`,
    );
  }

  async #patiently<T>(work: Promise<T>): Promise<T> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      return await Promise.race([
        work,
        new Promise<never>((_, fail) => (timer = setTimeout(fail, SILENCE_MS))),
      ]);
    } catch {
      this.options.signal?.throwIfAborted();
      throw this.lost();
    } finally {
      clearTimeout(timer);
    }
  }

  async #request(path: string, method = "GET", extra: Record<string, string> = {}): Promise<Response> {
    const { token, signal } = this.options;
    const headers = { ...extra, ...(token && { Authorization: `Bearer ${token}` }) };
    // The browser's own cache would hold a second copy of the model.
    const request = fetch(`${this.#endpoint}/${path}`, { method, headers, signal, cache: "no-store" });
    const response = await this.#patiently(request);
    if (!response.ok) throw refusal(this.model, this.#host, response);
    return response;
  }

  /** For a mirror that lists no sizes. */
  async #describe(revision: string, name: string): Promise<ListedFile> {
    const path = `${this.#repository}/resolve/${revision}/${name}`;
    const { headers, redirected } = await this.#request(path, "HEAD", { "Accept-Encoding": "identity" });
    const size = Number(headers.get("Content-Length") ?? NaN);
    if (!Number.isInteger(size)) throw new InputError(`${this.#host} does not say how large ${name} is.`);
    return { name, size, sha256: redirected ? undefined : headers.get("ETag")?.match(/[\da-f]{64}/)?.[0] };
  }

  async listing(): Promise<Listing> {
    const offered = offeredModel(this.model);
    if (offered) return { revision: offered.revision, files: offered.files };
    const response = await this.#request(
      `api/models/${this.#repository}/revision/${this.#revision}?blobs=true`,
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
  async *read(revision: string, name: string, from: number): AsyncGenerator<Uint8Array> {
    const path = `${this.#repository}/resolve/${revision}/${name}`;
    const response = await this.#request(path, "GET", from ? { Range: `bytes=${from}-` } : {});
    const reader = response.body!.getReader();
    // A server may ignore the range, and send the whole file.
    let skip = response.status === 206 ? 0 : from;
    try {
      for (;;) {
        const { value } = await this.#patiently(reader.read());
        if (!value) return;
        if (skip < value.length) yield value.subarray(skip);
        skip = Math.max(0, skip - value.length);
      }
    } finally {
      reader.cancel().catch(() => undefined);
    }
  }
}
