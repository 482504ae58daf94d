import { createServer } from "node:http";
import sirv from "sirv";

export const BUILT_PAGE = process.env.LAB_DIST ?? "dist/page";
const SUB_PATH = "/course/lab/";

/** Serves a built page under a sub-path and nothing else, as a plain static host would. */
export async function host(folder = BUILT_PAGE, port = 0) {
  const files = sirv(folder, { dev: true });
  const requested = [];
  const server = createServer((request, response) => {
    if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    requested.push(request.url);
    files(request, response);
  });
  await new Promise((resolve, reject) => server.on("error", reject).listen(port, "localhost", resolve));
  return {
    address: `http://localhost:${server.address().port}${SUB_PATH}`,
    requested,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
