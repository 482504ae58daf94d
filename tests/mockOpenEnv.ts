/** A stand-in for an OpenEnv server, on loopback: guess a number from 1 to 7 in three turns. It allows one session. */
import { once } from "node:events";
import { createServer } from "node:http";
import { WebSocketServer } from "ws";

const ACTION = {
  properties: { metadata: { type: "object" }, message: { type: "string" } },
  required: ["message"],
};

/** Any text is a guess, so that a random model makes every one of them. */
export const guessIn = (message: string): number => 1 + ((message.codePointAt(0)! + message.length) % 7);

/** `meddle` sees each request first, and gives true if it has dealt with it. */
export async function mockOpenEnv({ seeded = true, action = ACTION, meddle = undefined } = {}) {
  const requests = [];
  let resets = 0;
  const http = createServer(({ url }, response) =>
    url === "/schema" ? response.end(JSON.stringify({ action })) : response.writeHead(404).end(),
  );
  const sockets = new WebSocketServer({ server: http, path: "/ws" });
  sockets.on("connection", (socket) => {
    const send = (type, data) => socket.send(JSON.stringify({ type, data }));
    if (sockets.clients.size > 1) {
      send("error", { message: "Server at capacity: 1/1 sessions active.", code: "CAPACITY_REACHED" });
      return socket.close();
    }
    let game;
    socket.on("message", (text) => {
      const request = JSON.parse(text);
      requests.push(request);
      if (meddle?.(request, socket)) return;
      const { seed, message } = request.data;
      if (request.type === "reset") {
        game = { secret: 1 + ((seeded ? seed : 3 * resets++) % 7), lines: ["Guess my number."], done: false };
        return send("observation", { observation: { prompt: game.lines[0] }, reward: null, done: false });
      }
      if (!game || game.done) return send("error", { message: "No game is on", code: "EXECUTION_ERROR" });
      const miss = game.secret - guessIn(message);
      game.lines.push(miss === 0 ? "Right." : miss > 0 ? "Higher." : "Lower.");
      game.done = miss === 0 || game.lines.length > 3;
      const observation = { prompt: game.lines.join("\n"), metadata: { request: requests.length } };
      send("observation", { observation, reward: Number(miss === 0), done: game.done });
    });
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${http.address().port}`,
    requests,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      http.close().closeAllConnections();
    },
  };
}
