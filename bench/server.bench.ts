/** The server on loopback: how fast it stores events, how soon a live one reaches 500 pages, many shares and long ones. */

import { readFileSync, rmSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase } from "../src/server/store/open.ts";
import { ShareClient } from "../src/share/client.ts";
import { stopUploader } from "../src/share/live/uploader.ts";
import { writeReceipt } from "../src/share/receipts.ts";
import { startPostgres } from "../test/server/postgres.ts";
import {
  api,
  folderBytes,
  hostedTrace,
  lines,
  reply,
  type Server,
  serve,
  stopServers,
  until,
} from "../test/server/serve.ts";
import { playSession } from "../test/share/session.ts";
import { startTrec, TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { compare, median, report, reportUsage } from "./measure.ts";
import { writeClaudeTranscript } from "./transcripts.ts";

const FLAGS = ["--rate-limit", "1000000"];
const PAGES = 500;
const POLL_MS = 10;

/** One client, which waits for each batch of 100 to be acknowledged. */
async function ingest(name: string, { url, token }: Server, eventBytes: number): Promise<void> {
  const client = new ShareClient({ server: url, token });
  const text = "A reply of ordinary words. ".repeat(100).slice(0, eventBytes - 42);
  const bodies = Array.from({ length: 200 }, (_, batch) =>
    Buffer.from(lines(Array.from({ length: 100 }, (_, i) => reply(`e${100_000 + batch * 100 + i}`, text)))),
  );
  const rates = [];
  for (let run = 0; run < 5; run++) {
    const { id } = await client.open({ kind: "trace", key: `ingest-${eventBytes}-${run}` });
    const start = performance.now();
    for (const [revision, body] of bodies.entries()) await client.upload(id, revision, body);
    rates.push(20_000 / ((performance.now() - start) / 1000));
  }
  report(`Ingest on ${name}, events of ${eventBytes} bytes`, `${Math.round(median(rates))} events/s`);
}

/** From a line reaching the transcript, through the uploader and `writer`, to the last of the streams on `reader`. */
async function fanOut(name: string, writer: Server, reader: Server): Promise<void> {
  const session = playSession();
  const { id } = await session.share(["--server", writer.url]);
  startTrec(["daemon", "--native-session-id", session.id, "--poll-ms", String(POLL_MS)]);
  let [awaited, arrivals, lastAt] = ['"live":true', 0, 0];
  const streams = Array.from({ length: PAGES }, () =>
    get(`${reader.url}/api/v1/shares/${id}/stream`, (response) =>
      response.on("data", (chunk: Buffer) => {
        if (chunk.includes(awaited)) [arrivals, lastAt] = [arrivals + 1, performance.now()];
      }),
    ).on("error", () => {}),
  );
  try {
    const times = [];
    await until("every stream to open", () => arrivals >= PAGES);
    for (let n = 0; n < 41; n++) {
      [awaited, arrivals] = [`Event ${n}.`, 0];
      const start = performance.now();
      session.say(awaited);
      await until("every stream to get the event", () => arrivals >= PAGES);
      times.push(lastAt - start);
    }
    const figure = `median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;
    report(`Live event to ${PAGES} streams on ${name}, polling every ${POLL_MS} ms`, figure);
  } finally {
    for (const stream of streams) stream.destroy();
    await stopUploader(session.id);
  }
}

/** Listing them, reading one of them, and what their expiring all at once does to other requests. */
async function manyShares(count: number): Promise<void> {
  const { url, token, database, running } = await serve({ flags: FLAGS });
  const client = new ShareClient({ server: url, token });
  const body = Buffer.from(lines(Array.from({ length: 20 }, (_, i) => reply(`e${i}`))));
  const ids: string[] = [];
  for (let n = 0; n < count; n++) {
    const { id } = await client.open({ kind: "trace", key: `many-${n}` });
    await client.upload(id, 1, body);
    writeReceipt({ id, url: `${url}/s/${id}`, server: url, kind: "trace", sessionId: `many-${n}`, sharedAt: "" });
    ids.push(id);
  }
  reportUsage(`shares, with ${count} of them`, [TREC, "shares", "--server", url]);
  await compare(`Reading one of ${count} shares`, { trec: () => hostedTrace(`${url}/s/${ids[0]}`) }, 51);
  const expiresAt = Date.now();
  const stored = await openDatabase(database);
  await stored.queries.updateTable("hosted_shares").set({ expires_at: expiresAt }).execute();
  await stored.close();
  let longestMs = 0;
  while (Date.now() < expiresAt + 20_000) {
    const start = performance.now();
    await (await fetch(`${url}/healthz`)).text();
    longestMs = Math.max(longestMs, performance.now() - start);
    await sleep(20);
  }
  report(`Longest wait while ${count} shares expire`, `${Math.round(longestMs)} ms`);
  running.child.stderr.destroy();
  reportUsage(`shares, once ${count} have expired`, [TREC, "shares", "--server", url]);
}

/** Deletes a share of 1 KB events, while a client keeps reading and writing another. `folder` holds the database. */
export async function erasing(name: string, database: string, folder: string, megabytes: number): Promise<void> {
  const server = await serve({ database, flags: FLAGS });
  server.running.child.stderr.destroy();
  const { open, upload, call } = api(server.url, server.token);
  const [large, other] = [await open(), await open()];
  const text = "A reply of ordinary words. ".repeat(40).slice(0, 955);
  for (let n = 0; n < megabytes; n++) {
    const events = Array.from({ length: 1000 }, (_, i) => reply(`e${1e7 + n * 1000 + i}`, text));
    await upload(large, n, events);
    await upload(other, n, [reply(`a${n}`)]);
  }
  const stored = await openDatabase(database);
  const isErased = async () => (await stored.queries.selectFrom("erasures").selectAll().execute()).length === 0;
  const times: number[] = [];
  async function timed(request: () => Promise<{ status: number }>): Promise<void> {
    const start = performance.now();
    const { status } = await request();
    if (status !== 200) throw new Error(`A request got ${status}.`);
    times.push(performance.now() - start);
  }
  const [startBytes, start] = [folderBytes(folder), performance.now()];
  let [peakBytes, lastBytes, erasedAt, shrankAt] = [startBytes, startBytes, 0, start];
  await timed(() => call("DELETE", `/shares/${large}`));
  // After erasing, SQLite frees the room. That is over when its files have not shrunk for a while.
  for (let n = 0; !erasedAt || performance.now() - Math.max(erasedAt, shrankAt) < 5000; n++) {
    await timed(() => upload(other, megabytes, [reply(`b${n}`)]));
    await timed(() => call("GET", `/shares/${other}/changes?after=${megabytes + n}`));
    const bytes = folderBytes(folder);
    peakBytes = Math.max(peakBytes, bytes);
    if (bytes < lastBytes) [lastBytes, shrankAt] = [bytes, performance.now()];
    if (!erasedAt && (await isErased())) erasedAt = performance.now();
    await sleep(20);
  }
  const mib = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  const seconds = (at: number) => `${((at - start) / 1000).toFixed(0)} s`;
  const slow = `${times.filter((ms) => ms > 100).length} of ${times.length} over 100 ms`;
  const title = `Deleting ${megabytes} MB on ${name}`;
  report(`${title}: the reply`, `${times[0]?.toFixed(0)} ms`);
  report(
    `${title}: requests`,
    `median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms, ${slow}`,
  );
  report(`${title}: time`, `erased in ${seconds(erasedAt)}, files last shrank at ${seconds(shrankAt)}`);
  report(
    `${title}: disk`,
    `${mib(startBytes)}, ${mib(peakBytes - startBytes)} more at peak, ${mib(folderBytes(folder))} after`,
  );
  await Promise.all([stored.close(), server.stop()]);
}

/** One-shot shares of a transcript, and then what one more event costs its uploader. */
async function longSession({ url, token }: Server, megabytes: number): Promise<void> {
  const session = playSession();
  writeClaudeTranscript(session.transcript, megabytes * 1e6);
  const share = [TREC, "share", "--native-session-id", session.id, "--server", url];
  reportUsage(`share --local, ${megabytes} MB transcript`, [...share, "--local"]);
  reportUsage(`share, ${megabytes} MB transcript`, share);
  reportUsage(`share again, ${megabytes} MB transcript`, share);

  const [{ id = "" } = {}] = await new ShareClient({ server: url, token }).list(session.id);
  const { child } = startTrec(["daemon", "--native-session-id", session.id, "--poll-ms", String(POLL_MS)]);
  const proc = (file: string, pattern: RegExp) =>
    Number(pattern.exec(readFileSync(`/proc/${child.pid}/${file}`, "utf8"))?.[1]);
  const cursor = async () => (await api(url, token).call("GET", `/shares/${id}`)).body.cursor;
  const costs = [];
  for (let n = 0; n < 51; n++) {
    const [before, startNs] = [await cursor(), proc("schedstat", /(\d+)/)];
    session.write({ ...session.records.reply(`Event ${n}.`), uuid: `live-${n}`, parentUuid: undefined });
    await until("the event to be stored", async () => (await cursor()) > before, 30_000 + 500 * megabytes);
    costs.push((proc("schedstat", /(\d+)/) - startNs) / 1e6);
  }
  const peakMib = Math.round(proc("status", /VmHWM:\s*(\d+)/) / 1024);
  report(`A live event, ${megabytes} MB transcript`, `${median(costs).toFixed(1)} ms of CPU, ${peakMib} MiB at peak`);
  await stopUploader(session.id);
  rmSync(session.transcript);
}

export default async function server(): Promise<void> {
  const postgres = which("initdb") ? await startPostgres() : console.log("  (initdb is not on PATH)");
  try {
    const sqlite = await serve({ flags: FLAGS });
    await ingest("SQLite", sqlite, 200);
    await ingest("SQLite", sqlite, 1000);
    await fanOut("SQLite", sqlite, sqlite);
    if (postgres) {
      const options = { database: await postgres.createDatabase(), flags: FLAGS };
      const [one, two] = await Promise.all([serve(options), serve(options)]);
      await ingest("PostgreSQL without fsync", one, 1000);
      await fanOut("another PostgreSQL replica", one, two);
      await erasing("PostgreSQL without fsync", await postgres.createDatabase(), postgres.dataFolder, 1000);
    }
    const folder = scratch();
    await erasing("SQLite", join(folder, "trec.db"), folder, 1000);
    await manyShares(5000);
    // This blocks the process, so the server's log would fill its pipe.
    sqlite.running.child.stderr.destroy();
    for (const megabytes of [1, 100, 1000]) await longSession(sqlite, megabytes);
  } finally {
    await stopServers();
    await postgres?.stop();
  }
}
