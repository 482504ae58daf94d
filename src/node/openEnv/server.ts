/** OpenEnv's protocol: what an action is, by `GET /schema`, and one session, on the WebSocket at `/ws`. */
import { on, once } from "node:events";
import type { Socket } from "node:net";
import * as z from "zod/mini";
import { inTime, LateError } from "../../../envs/own/waiting";
import { InputError, OwnCodeError, quote } from "../../config/errors";

const FIELD = z.object({
  type: z.optional(z.unknown()),
  enum: z.optional(z.array(z.unknown())),
  anyOf: z.optional(z.array(z.object({ type: z.optional(z.unknown()) }))),
});
const SCHEMA = z.object({
  action: z.object({ properties: z.record(z.string(), FIELD), required: z.optional(z.array(z.string())) }),
});
const ANSWER = z.object({
  observation: z.record(z.string(), z.unknown()),
  reward: z.nullish(z.union([z.number(), z.boolean()])),
  done: z.optional(z.boolean()),
});
const MESSAGE = z.discriminatedUnion("type", [
  z.object({ type: z.literal("observation"), data: ANSWER }),
  z.object({
    type: z.literal("error"),
    data: z.object({ message: z.string(), code: z.optional(z.string()) }),
  }),
]);

export type Answer = z.infer<typeof ANSWER>;

/** The server's model of an action may bound its text, and a language model may write anything. */
const REFUSED_ACTION: Answer = { observation: { error: "That is not a valid action." } };

/** A fault that may pass: the server cannot be reached, has dropped the session, or is full. */
export class LostSessionError extends OwnCodeError {}

/** The server's own address, however it was typed. It leaves out any password, since run files name it. */
export function addressOf(typed: string): string {
  const given = typed.trim().replace(/^ws/i, (ws, _, all) => (/^wss?:\/\//i.test(all) ? "http" : ws));
  const url = URL.parse(given.includes("://") ? given : `http://${given}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError(`--openenv takes an address, such as http://localhost:8000; got ${quote(typed)}.`);
  return url.origin + url.pathname.replace(/\/(ws|web|docs)?\/?$/, "");
}

function reasonOf(error: unknown): string {
  const { code, message } = Object(Object(error).cause ?? error);
  return code === "ECONNREFUSED" ? "nothing listens there" : message || code;
}

/** The one field of text that makes an action, and its values if it has only some. */
export async function actionOf(address: string): Promise<{ field: string; names?: string[] }> {
  const asking = new AbortController();
  const read = async (): Promise<unknown> =>
    (await fetch(`${address}/schema`, { signal: asking.signal })).json().catch(() => undefined);
  const schema = await inTime(read()).catch((error: unknown) => {
    asking.abort();
    throw new InputError(`Cannot reach the OpenEnv server at ${address}: ${reasonOf(error)}.`, {
      cause: error,
    });
  });
  const action = SCHEMA.safeParse(schema).data?.action;
  if (!action) throw new InputError(`${address} is no OpenEnv server: its /schema describes no action.`);

  const { properties, required = [] } = action;
  const fields = Object.keys(properties).filter((name) => name !== "metadata");
  const isText = (name: string): boolean =>
    [properties[name], ...(properties[name]?.anyOf ?? [])].some((each) => each?.type === "string");
  const [field, second] = required.length > 0 ? required : fields.filter(isText);
  if (field === undefined || second !== undefined || !isText(field))
    throw new InputError(
      `The action of the OpenEnv server at ${address} must be one piece of text, but it has ${fields.map((name) => `${quote(name)} (${isText(name) ? "text" : "not text"})`).join(", ") || "no field"}.`,
    );
  return { field, names: properties[field].enum?.map(String) };
}

interface Connection {
  send(text: string): void;
  close(): void;
  readonly messages: AsyncIterator<{ data: string }[]>;
}

async function connect(address: string): Promise<Connection> {
  const { Agent, buildConnector, WebSocket } = await import("undici");
  const connector = buildConnector({});
  let socket: Socket | null = null;
  const dispatcher = new Agent({
    connect: (options, done) => connector(options, (...made) => (([, socket] = made), done(...made))),
  });
  const webSocket = new WebSocket(`${address.replace(/^http/, "ws")}/ws`, { dispatcher });
  const messages = on(webSocket, "message", { close: ["close"] });
  await Promise.race([once(webSocket, "open"), once(webSocket, "close")]);
  // An idle session must not keep the program from ending.
  (socket as Socket | null)?.unref();
  return {
    messages,
    send: (text) => webSocket.send(text),
    close: () => void socket?.destroy(),
  };
}

/** One episode at a time. Calls must not overlap. */
export class Session {
  private connection?: Connection;

  constructor(
    private readonly address: string,
    private readonly actionField: string,
  ) {}

  get name(): string {
    return `the OpenEnv server at ${this.address}`;
  }

  reset(options: object): Promise<Answer> {
    return this.ask("reset", options);
  }

  step(action: string): Promise<Answer> {
    return this.ask("step", { [this.actionField]: action.toWellFormed() });
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  /** Nothing comes back if the connection has closed. */
  private async exchange(request: object): Promise<string | undefined> {
    this.connection ??= await connect(this.address);
    this.connection.send(JSON.stringify(request));
    const { done, value } = await this.connection.messages.next();
    return done ? undefined : value[0].data;
  }

  private async ask(type: "reset" | "step", data: object): Promise<Answer> {
    try {
      const text = await inTime(this.exchange({ type, data }));
      if (text === undefined) throw new LostSessionError(`${this.name} dropped the connection.`);
      const message = MESSAGE.parse(JSON.parse(text));
      if (message.type === "observation") return message.data;
      const { code, message: said } = message.data;
      if (code === "VALIDATION_ERROR" && type === "step") return REFUSED_ACTION;
      if (code === "CAPACITY_REACHED")
        throw new LostSessionError(
          `${this.name} is full: other clients hold all the sessions that it allows.`,
        );
      const advice = type === "reset" ? " The setting openenv.reset gives it options." : "";
      throw new OwnCodeError(
        `${this.name} failed at the ${type} ${quote(data)}: ${said.replace(/\.?$/, ".")}${advice}`,
      );
    } catch (error) {
      this.close();
      if (error instanceof OwnCodeError) throw error;
      const what = error instanceof LateError ? error.message : "sent something that is no observation";
      throw new OwnCodeError(`at the ${type} ${quote(data)}, ${this.name} ${what}.`, { cause: error });
    }
  }
}
