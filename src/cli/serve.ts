import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { InputError } from "../config/errors";
import { ISOLATION_HEADERS } from "../messages/isolation";
import { oneAtATime } from "../messages";
import { loadPlugin } from "../config/plugins/module";
import { BUILT_IN_REGISTRY, type Plugin } from "../config/registry";
import { parseWhole } from "../config/values";
import { SERVED_ENVIRONMENTS, type ServedEnvironments } from "../config/plugins/source";
import { bundle } from "../node/bundle";
import { loadModules, type ModuleFlags } from "../node/modules";
import { contentHash } from "../node/outputs";
import { PAGE_FOLDER } from "../node/files";
import { withPlugin } from "../config/plugins/register";
import { pluginSources } from "../config/plugins/use";

export const DEFAULT_PORT = 5173;

const PORT_FAULTS: Record<string, string> = {
  EADDRINUSE: "is already in use",
  EACCES: "needs more privileges",
};

/** A site can point a name of its own at 127.0.0.1 to get past the browser, but its requests keep that name. */
const LOCAL_HOST = /^(([\w-]+\.)*localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/** Gives the modules as they are saved now. Only one that has changed is loaded and checked again. */
function following(files: readonly string[]): () => Promise<ServedEnvironments> {
  const inTurn = oneAtATime();
  const checks = new Map<string, { digest: string; passed: Promise<Plugin> }>();

  async function checked(file: string): Promise<Plugin> {
    const source = await bundle(file, "--plugin");
    if (checks.get(file)?.digest !== source.digest)
      checks.set(file, { digest: source.digest, passed: loadPlugin(source, { check: true }) });
    return checks.get(file)!.passed;
  }

  return () =>
    inTurn(async () => {
      let registry = BUILT_IN_REGISTRY;
      const faults: string[] = [];
      for (const file of files) {
        try {
          registry = withPlugin(registry, await checked(file));
        } catch (error) {
          faults.push((error as Error).message);
        }
      }
      return { sources: pluginSources(registry), faults };
    });
}

/** Serves the built page, the JSON of each route at `/NAME`, and nothing else, to this machine only. */
export async function servePage(
  given: string,
  routes: Readonly<Record<string, () => Promise<unknown>>>,
): Promise<{ address: string; close(): void }> {
  const port = parseWhole("--port", given, 0, 65535);
  if (!existsSync(join(PAGE_FOLDER, "index.html")))
    throw new InputError("The page is not built; run npm run build.");
  // With `dev`, sirv looks for each file when it is asked for, and so outlives a rebuild of the page.
  const page = sirv(PAGE_FOLDER, { etag: true, dev: true });
  const server = createServer(async (request, response) => {
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    // The page needs only whole files, and sirv throws on a range that runs backwards.
    delete request.headers.range;
    const route = request.url!.slice(1);
    if (!Object.hasOwn(routes, route)) return page(request, response);
    if (!LOCAL_HOST.test(request.headers.host ?? ""))
      return response.writeHead(403).end("Your own files are served only at localhost.\n");
    // An open page asks every second, so that it follows each saved edit.
    const body = JSON.stringify(await routes[route]());
    const ETag = `"${contentHash(body)}"`;
    if (request.headers["if-none-match"] === ETag) return response.writeHead(304, { ETag }).end();
    response
      .writeHead(200, { "Content-Type": "application/json", "Cache-Control": "no-store", ETag })
      .end(body);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const fault = PORT_FAULTS[(error as NodeJS.ErrnoException).code ?? ""];
    throw fault ? new InputError(`Port ${port} ${fault}; choose another with --port.`) : error;
  }
  const address = `http://localhost:${(server.address() as AddressInfo).port}/`;
  return { address, close: () => server.close().closeAllConnections() };
}

export async function serve(options: ModuleFlags & { port: string }): Promise<void> {
  await loadModules(options, { forPage: true });
  const modules = following([...(options.env ?? []), ...(options.plugin ?? [])]);
  const { address } = await servePage(options.port, { [SERVED_ENVIRONMENTS]: modules });
  console.log(`Collapse Lab is at ${address} (Ctrl-C stops it)`);
}
