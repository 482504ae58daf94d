/** The environment variables that huggingface_hub heeds, read as it reads them. */
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { InputError } from "../config/errors";
import type { HubOptions } from "./remote";

const { env } = process;

const isOn = (value = ""): boolean => /^(1|on|yes|true)$/i.test(value);
const expanded = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);
const hubHome = (): string => expanded(env.HF_HOME || join(userCaches(), "huggingface"));

export function userCaches(): string {
  return env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

export function hubCache(): string {
  return expanded(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(hubHome(), "hub"));
}

export function isOffline(): boolean {
  return isOn(env.HF_HUB_OFFLINE || env.TRANSFORMERS_OFFLINE);
}

async function token(): Promise<string | undefined> {
  if (isOn(env.HF_HUB_DISABLE_IMPLICIT_TOKEN)) return undefined;
  const file = expanded(env.HF_TOKEN_PATH || join(hubHome(), "token"));
  return (
    env.HF_TOKEN ||
    env.HUGGING_FACE_HUB_TOKEN ||
    (await readFile(file, "utf8").catch(() => ""))
  ).trim();
}

function proxyOf(name: string): string {
  const value = env[name.toLowerCase()] || env[name] || "";
  const address = !value || value.includes("://") ? value : `http://${value}`;
  if (address && !(/^https?:/i.test(address) && URL.canParse(address)))
    throw new InputError(`${name} must be the address of an HTTP proxy, such as http://proxy:8080.`);
  return address;
}

export async function hubOptions(): Promise<HubOptions> {
  const { Agent, EnvHttpProxyAgent, fetch } = await import("undici");
  const [httpProxy, httpsProxy] = [proxyOf("HTTP_PROXY"), proxyOf("HTTPS_PROXY")];
  const agent = httpProxy || httpsProxy ? new EnvHttpProxyAgent({ httpProxy, httpsProxy }) : new Agent();
  return {
    endpoint: env.HF_ENDPOINT || undefined,
    token: await token(),
    silenceMs: 1000 * Number(env.HF_HUB_DOWNLOAD_TIMEOUT) || undefined,
    fetch(url, init, onHost) {
      const dispatcher = agent.compose((dispatch) => (request, handler) => {
        onHost(new URL(request.origin!).host);
        return dispatch(request, handler);
      });
      return fetch(url, { ...(init as object), dispatcher }) as Promise<unknown> as Promise<Response>;
    },
  };
}
