/** Runs `trec serve` on loopback, and speaks its protocol with nothing of trec's own client. */

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readConfig } from "../../src/home/config.ts";
import { type Outcome, type Running, startTrec, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

/** Waits until `check` gives something, for code that cannot use `expect.poll`. */
export async function until<T>(what: string, check: () => T | Promise<T>, timeoutMs = 30_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export interface Server {
  url: string;
  database: string;
  /** This home's device token. */
  token: string;
  running: Running;
  stop(signal?: NodeJS.Signals): Promise<Outcome>;
  /** Starts it again, on the same port and database. */
  restart(): Promise<Server>;
  admin(...words: string[]): Promise<Outcome>;
  addToken(name?: string): Promise<string>;
}

const started = new Set<Running>();

export async function stopServers(): Promise<void> {
  for (const { child } of started) child.kill("SIGKILL");
  await Promise.all([...started].map(({ done }) => done));
  started.clear();
}

export async function serve(options: { database?: string; port?: string; flags?: string[] } = {}): Promise<Server> {
  const { database = join(scratch(), "trec.db"), port = "0", flags = [] } = options;
  const running = startTrec(["serve", "--listen", `127.0.0.1:${port}`, "--database", database, "--json", ...flags]);
  started.add(running);
  const { output } = running;
  await until("the server to start", () => output.stdout || output.status !== null);
  const { url, error } = output.stdout ? JSON.parse(output.stdout) : { url: "", error: { message: output.stderr } };
  if (error) throw new Error(error.message);
  const admin = (...words: string[]) => trec(["admin", ...words, "--database", database]);
  return {
    url,
    database,
    token: readConfig().deviceToken ?? "",
    running,
    admin,
    stop(signal = "SIGTERM") {
      running.child.kill(signal);
      return running.done;
    },
    restart: () => serve({ database, port: new URL(url).port, flags }),
    addToken: async (name = "teammate") => (await admin("token", "add", name)).stdout.trim(),
  };
}

/** What the files in a folder and below it take. */
export function folderBytes(folder: string): number {
  const sizeOf = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).reduce((sum, name) => sum + sizeOf(name), 0);
}

export const lines = (entries: unknown[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");

export const reply = (id: string, text = `text of ${id}`) => ({ id, kind: "reply", text });

/** Of 60 KB each. */
export const largeEvents = (count: number, from = 0) =>
  Array.from({ length: count }, (_, i) => reply(`e${from + i}`, "x".repeat(60_000)));

export function api(url: string, token?: string) {
  async function call(method: string, path: string, body?: string | Uint8Array | object, extra = {}) {
    const headers = { ...(token !== undefined && { Authorization: `Bearer ${token}` }), ...extra };
    const data = typeof body === "object" && !(body instanceof Uint8Array) ? JSON.stringify(body) : body;
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: data as string });
    // biome-ignore lint/suspicious/noExplicitAny: each test knows the shape that it asked for
    return { status: response.status, headers: response.headers, body: (await response.json()) as any };
  }
  let keys = 0;
  return {
    call,
    open: async (fields = {}): Promise<string> =>
      (await call("POST", "/shares", { kind: "trace", key: `${performance.now()}-${keys++}`, ...fields })).body.id,
    upload: (id: string, revision: number, entries: unknown[]) =>
      call("POST", `/shares/${id}/entries?revision=${revision}`, lines(entries)),
    events: async (id: string) => JSON.parse(await hostedTrace(`${url}/s/${id}`)).events,
  };
}

export const hostedTrace = async (link: string) => (await fetch(`${link}/trace.json`)).text();

/** Collects a stream's text as it comes. */
export async function openStream(url: string, id: string, headers = {}) {
  const closing = new AbortController();
  const response = await fetch(`${url}/api/v1/shares/${id}/stream`, { headers, signal: closing.signal });
  const stream = { text: "", hasEnded: false, close: () => closing.abort(), messages };
  function messages() {
    return [...stream.text.matchAll(/^id: \d+\ndata: (.*)\n\n/gm)].map(([, data = ""]) => JSON.parse(data));
  }
  void (async () => {
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) stream.text += text;
    stream.hasEnded = true;
  })().catch(() => {});
  return stream;
}
