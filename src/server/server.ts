/** Starts and stops one replica. */

import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { badInput, cannotRun, errnoOf } from "../base/errors.ts";
import { createListener } from "./http/app.ts";
import { Clients } from "./http/clients.ts";
import { createBoundedServer } from "./http/connections.ts";
import type { Services } from "./http/context.ts";
import { Limiter } from "./http/limiter.ts";
import { Outbox } from "./http/outbox.ts";
import { Streams } from "./http/streams.ts";
import type { Database } from "./store/database.ts";
import { eraseDeleted } from "./store/eraser.ts";
import { Store } from "./store/store.ts";

export interface ServerOptions extends Pick<Services, "publicUrl" | "log"> {
  host: string;
  port: number;
  quotaBytes: number;
  requestsPerMinute: number;
  /** By default, proxies on loopback and private networks are trusted. */
  clients?: Clients;
}

export interface RunningServer {
  /** How this machine reaches it. */
  url: string;
  /** Takes no more requests, and finishes those it has. The database stays open. */
  close(): Promise<void>;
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
function repeat(job: () => Promise<unknown>, signal: AbortSignal): { wake(): void; stopped: Promise<void> } {
  let pause = new AbortController();
  const wake = () => pause.abort();
  signal.addEventListener("abort", wake);
  async function run(): Promise<void> {
    while (!signal.aborted) {
      pause = new AbortController();
      await job();
      await sleep(SWEEP_MS, undefined, { signal: pause.signal }).catch(() => {});
      // The request that woke it is answered first.
      await sleep(0);
    }
  }
  return { wake, stopped: run() };
}

export async function startServer(database: Database, options: ServerOptions): Promise<RunningServer> {
  const { host, port, publicUrl, log, clients = new Clients() } = options;
  const logError = (error: unknown) => log({ error: (error as Error).message });
  const store = new Store(database, options.quotaBytes);
  const outbox = new Outbox((response) => clients.of(response.req));
  const streams = new Streams(database.queries, outbox, logError);
  store.onChange = (share) => streams.wake(share);
  await database.listen((share) => streams.wake(share));

  const limiter = new Limiter(options.requestsPerMinute, clients);
  const server = createBoundedServer(
    createListener({ store, streams, outbox, limiter, clients, publicUrl, log }),
    clients,
  );
  try {
    await once(server.listen({ host, port, backlog: 2048 }), "listening");
  } catch (error) {
    const cause = errnoOf(error) === "EADDRINUSE" ? "another program listens there" : (error as Error).message;
    throw cannotRun("cannot_listen", `Cannot listen on ${host}:${port}: ${cause}.`, "Choose another --listen.");
  }
  server.on("error", logError);
  const stopping = new AbortController();
  const { signal } = stopping;
  const sweeper = repeat(() => store.sweep(signal).catch(logError), signal);
  const eraser = repeat(() => eraseDeleted(database, signal).catch(logError), signal);
  store.onDelete = eraser.wake;

  const bound = server.address() as AddressInfo;
  const address = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address;
  return {
    url: `http://${address.includes(":") ? `[${address}]` : address}:${bound.port}`,
    async close() {
      stopping.abort();
      const closed = once(server.close(), "close");
      streams.close();
      const idle = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await Promise.all([closed, sweeper.stopped, eraser.stopped]);
      clearInterval(idle);
      clearTimeout(deadline);
      // This also empties SQLite's log, so the one file of a stopped server holds everything.
      await database.emptyLog().catch(logError);
    },
  };
}
