import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { InputError } from "../schema/errors";
import { SERVED_ENVIRONMENTS, type EnvironmentSource, type ServedEnvironments } from "../schema/own";
import { parseWhole } from "../schema/values";
import { loadModule, loadModules } from "./environments";
import { PAGE_FOLDER } from "./files";

export const DEFAULT_PORT = 5173;

const PORT_FAULTS: Record<string, string> = {
  EADDRINUSE: "is already in use",
  EACCES: "needs more privileges",
};

/** The modules as they are now, so that a reload of the page follows an edit. */
async function served(files: readonly string[]): Promise<ServedEnvironments> {
  const sources: EnvironmentSource[] = [];
  const faults: string[] = [];
  for (const file of files) {
    await loadModule(file).then(
      ({ source }) => sources.push(source),
      (error: Error) => faults.push(error.message),
    );
  }
  return { sources, faults };
}

/** Serves the built page and the user's modules, and nothing else, to this machine only. */
export async function serve(options: { port: string; env?: readonly string[] }): Promise<void> {
  const port = parseWhole("--port", options.port, 0, 65535);
  if (!existsSync(join(PAGE_FOLDER, "index.html")))
    throw new InputError("The page is not built; run npm run build.");
  await loadModules(options.env);
  // sirv lists the folder once, and answers only for the files on that list.
  const page = sirv(PAGE_FOLDER, { etag: true, maxAge: 0 });
  const server = createServer(async (request, response) => {
    if (request.url !== `/${SERVED_ENVIRONMENTS}`) return page(request, response);
    const body = JSON.stringify(await served(options.env ?? []));
    response.writeHead(200, { "Content-Type": "application/json", "Cache-Control": "no-store" }).end(body);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const fault = PORT_FAULTS[(error as NodeJS.ErrnoException).code ?? ""];
    throw fault ? new InputError(`Port ${port} ${fault}; choose another with --port.`) : error;
  }
  console.log(
    `Collapse Lab is at http://localhost:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it)`,
  );
}
