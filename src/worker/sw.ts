/** The service worker: it answers with the files of the build, so that the lab works offline. */
import { PrecacheController, type PrecacheEntry } from "workbox-precaching";
import { ISOLATION_HEADERS } from "../messages/isolation";

type WorkerEvent = Parameters<PrecacheController["install"]>[0];
interface FetchEvent {
  readonly request: Request;
  respondWith(response: Promise<Response>): void;
}

declare const self: {
  /** The build lists its files here. */
  readonly __WB_MANIFEST: PrecacheEntry[];
  readonly clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: WorkerEvent) => void): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
};

/** The build marks its page with this. */
const MARK = '<meta name="application-name" content="Collapse Lab">';
const ROOT = new URL("./", location.href).pathname;
/** Other programs take their turn at a port of this machine: 5173 is also Vite's. */
const SHARED_ORIGIN = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

const precache = new PrecacheController();
precache.addToCacheList(self.__WB_MANIFEST);

async function isOurPage(response: Response): Promise<boolean> {
  return (
    /html/.test(response.headers.get("Content-Type") ?? "") && (await response.clone().text()).includes(MARK)
  );
}

/** A static host seldom sends these headers. A worker's script needs them too, or an isolated page refuses it. */
function isolated(response: Response): Response {
  if (response.type !== "basic" && response.type !== "default") return response;
  const { status, statusText, body } = response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) headers.set(name, value);
  return new Response(body, { status, statusText, headers });
}

async function answer(request: Request, file: string): Promise<Response> {
  // Any program may have an index.html or an icon.svg, while the files in our folders are ours alone.
  const served = SHARED_ORIGIN && !file.includes("/") && (await fetch(request).catch(() => undefined));
  // Our own page still comes from the cache, so that a new version waits until it is asked for.
  if (served && !(await isOurPage(served))) return served;
  return isolated((await precache.matchPrecache(file)) ?? (await fetch(request)));
}

self.addEventListener("install", (event) => void precache.install(event));
self.addEventListener("activate", (event) => {
  void precache.activate(event);
  void self.clients.claim();
});
self.addEventListener("message", ({ data }) => data?.type === "SKIP_WAITING" && void self.skipWaiting());
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || origin !== location.origin || !pathname.startsWith(ROOT)) return;
  const file = pathname.slice(ROOT.length) || "index.html";
  if (precache.getCacheKeyForURL(`./${file}`)) event.respondWith(answer(event.request, file));
});
