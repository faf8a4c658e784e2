/** Limits connections and pipelined requests, which anyone can open without a token or a link. */

import { createServer, type RequestListener, type Server } from "node:http";
import type { Socket } from "node:net";
import { type Clients, networkOf } from "./clients.ts";
import { Capacity, clientLimit } from "./limiter.ts";

/** More than the limit on event streams, so that uploads can always connect. */
const MAX_CONNECTIONS = 12_000;
/** Trusted proxies are exempt, since they carry many clients. */
const MAX_BY_CLIENT = 2000;
const IDLE_MS = 120_000;
/** Longer than a load balancer keeps an idle connection, so that it never reuses one that is being closed. */
const KEEP_ALIVE_MS = 65_000;

export function createBoundedServer(listener: RequestListener, clients: Clients): Server {
  const hasWaiting = new WeakSet<Socket>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const { socket } = request;
    if (response.socket) return listener(request, response);
    // A pipelined request. Only one may wait: Node would queue any number of replies, and never close them.
    if (hasWaiting.has(socket)) return void socket.destroy();
    hasWaiting.add(socket);
    response.once("socket", () => {
      hasWaiting.delete(socket);
      // Node has not finished handing the socket over.
      process.nextTick(listener, request, response);
    });
  });
  const capacity = new Capacity();
  server.on("connection", (socket) => {
    const address = socket.remoteAddress ?? "";
    if (clients.isProxy(address)) return;
    try {
      socket.once("close", capacity.take([clientLimit(networkOf(address), MAX_BY_CLIENT, "connections")]));
    } catch {
      socket.destroy();
    }
  });
  server.maxConnections = MAX_CONNECTIONS;
  return server.setTimeout(IDLE_MS);
}
