import { SERVED_ENVIRONMENTS, type ServedEnvironments } from "../../schema/own";
import { lab } from "./instance";
import { isLocal } from "./links";

/** The service worker keeps only the files of the build, so this always reaches the server, and is never stale. */
async function fetchServed(): Promise<ServedEnvironments | undefined> {
  const response = await fetch(SERVED_ENVIRONMENTS, { cache: "no-store" });
  return response.ok ? response.json() : undefined;
}

/** Loads the environments that `serve --env` was given. That serves only this machine, so no other host is asked. */
export async function loadServedEnvironments(): Promise<void> {
  const served = isLocal(location.href) ? await fetchServed().catch(() => undefined) : undefined;
  for (const fault of served?.faults ?? []) lab.say(fault, "error");
  if (!served?.sources.length) return;
  const { loadEnvironments } = await import("../../schema/pluginModule");
  await loadEnvironments(served.sources).catch((error: Error) => lab.say(error.message, "error"));
}
