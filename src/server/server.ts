/** Starts and stops the server. Several such processes (replicas) may share a PostgreSQL database. */

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { badInput, cannotRun, errnoOf } from "../base/errors.ts";
import { Access, type AccessOptions } from "./http/access.ts";
import { createApp, createListener } from "./http/app.ts";
import { Clients } from "./http/clients.ts";
import { createBoundedServer } from "./http/connections.ts";
import type { Services } from "./http/context.ts";
import { Limiter } from "./http/limiter.ts";
import { Outbox } from "./http/outbox.ts";
import { Streams } from "./http/streams.ts";
import type { Database } from "./store/database.ts";
import { eraseDeleted } from "./store/eraser.ts";
import { Store } from "./store/store.ts";

interface ServerOptions extends AccessOptions, Pick<Services, "publicUrl" | "log"> {
  host: string;
  port: number;
  quotaBytes: number;
  requestsPerMinute: number;
  /** By default, proxies on loopback and private networks are trusted. */
  clients?: Clients;
}

const SWEEP_MS = 10_000;
const GRACE_MS = 10_000;

/** Reads `HOST:PORT`, `[IPV6]:PORT`, or a port alone, which is on loopback. */
export function parseListen(text: string): { host: string; port: number } {
  const [, name, ipv6, port] = /^(?:(?:([\w.-]+)|\[([\da-f:.]+)\])?:)?(\d{1,5})$/i.exec(text) ?? [];
  if (port !== undefined && Number(port) < 65_536) return { host: name ?? ipv6 ?? "127.0.0.1", port: Number(port) };
  throw badInput("bad_listen", `Cannot listen on ${JSON.stringify(text)}.`, "Give HOST:PORT, such as 127.0.0.1:7457.");
}

/** Runs `job` now, and again after each pause, until `signal`. `wake` ends the pause, or skips the next one. */
function repeat(job: () => Promise<unknown>, signal: AbortSignal) {
  let pause = new AbortController();
  const wake = () => pause.abort();
  signal.addEventListener("abort", wake);
  async function run(): Promise<void> {
    while (!signal.aborted) {
      pause = new AbortController();
      await job();
      await sleep(SWEEP_MS, undefined, { signal: pause.signal }).catch(() => {});
      // Lets the request that called `wake` be answered before the job runs.
      await sleep(0);
    }
  }
  return { wake, stopped: run() };
}

export async function startServer(database: Database, options: ServerOptions) {
  const { host, port, publicUrl, log, clients = new Clients() } = options;
  const logError = (error: unknown) => log({ error: (error as Error).message });
  const store = new Store(database, options.quotaBytes);
  const outbox = new Outbox((response) => clients.of(response.req));
  const access = new Access(database.queries, clients, options);
  const streams = new Streams(database.queries, access, outbox, logError);
  store.onChange = (share) => streams.wake(share);
  await database.listen((share) => streams.wake(share));

  const limiter = new Limiter(options.requestsPerMinute, clients);
  const app = createApp({ database, store, access, streams, outbox, limiter, clients, publicUrl, log });
  const server = createBoundedServer(createListener(app), clients);
  try {
    await once(server.listen({ host, port, backlog: 2048 }), "listening");
  } catch (error) {
    const cause = errnoOf(error) === "EADDRINUSE" ? "another program listens there" : (error as Error).message;
    throw cannotRun("cannot_listen", `Cannot listen on ${host}:${port}: ${cause}.`, "Choose another --listen.");
  }
  server.on("error", logError);
  const stopping = new AbortController();
  const { signal } = stopping;
  const sweeper = repeat(() => store.deleteExpired(signal).catch(logError), signal);
  const eraser = repeat(() => eraseDeleted(database, signal).catch(logError), signal);
  store.onDelete = eraser.wake;

  const bound = server.address() as AddressInfo;
  const address = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address;
  return {
    url: `http://${address.includes(":") ? `[${address}]` : address}:${bound.port}`,
    /** Takes no more requests, and finishes those it has. The database stays open. */
    async close() {
      stopping.abort();
      const closed = once(server.close(), "close");
      streams.close();
      const idle = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await Promise.all([closed, sweeper.stopped, eraser.stopped]);
      clearInterval(idle);
      clearTimeout(deadline);
      // Empties SQLite's write-ahead log, so the database file of a stopped server holds everything.
      await database.emptyLog().catch(logError);
    },
  };
}
