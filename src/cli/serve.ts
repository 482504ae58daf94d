import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { InputError } from "../schema/errors";
import { parseWhole } from "../schema/values";
import { PAGE_FOLDER } from "./files";

export const DEFAULT_PORT = 5173;

const PORT_FAULTS: Record<string, string> = {
  EADDRINUSE: "is already in use",
  EACCES: "needs more privileges",
};

/** Serves the built page, and nothing else, to this machine only. */
export async function serve(options: { port: string }): Promise<void> {
  const port = parseWhole("--port", options.port, 0, 65535);
  if (!existsSync(join(PAGE_FOLDER, "index.html")))
    throw new InputError("The page is not built; run npm run build.");
  // sirv lists the folder once, and answers only for the files on that list.
  const server = createServer(sirv(PAGE_FOLDER, { etag: true, maxAge: 0 }));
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
