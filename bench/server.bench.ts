/** The server on loopback: how fast it stores events, how soon a live one reaches 500 pages, and a large share. */

import { get } from "node:http";
import { join } from "node:path";
import { ShareClient } from "../src/share/client.ts";
import { stopUploader } from "../src/share/live/uploader.ts";
import { startPostgres } from "../test/server/postgres.ts";
import { lines, reply, type Server, serve, stopServers, until } from "../test/server/serve.ts";
import { playSession } from "../test/share/session.ts";
import { startTrec, TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { command, compare, median, report } from "./measure.ts";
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

async function largeShare({ url }: Server): Promise<void> {
  const [transcript, trace] = [join(scratch(), "session.jsonl"), join(scratch(), "trace.json")];
  writeClaudeTranscript(transcript, 100e6);
  const trec = (...words: string[]) => command([process.execPath, TREC, ...words]);
  trec("import", "claude", "--transcript", transcript, "--out", trace)();
  const share = (...flags: string[]) => trec("share", "--trace", trace, "--server", url, ...flags);
  const contenders = { "share --new": share("--new"), "share again": share(), "share --local": share("--local") };
  await compare("The trace of a 100 MB transcript", contenders, 3);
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
    }
    // This blocks the process, so the server's log would fill its pipe.
    sqlite.running.child.stderr.destroy();
    await largeShare(sqlite);
  } finally {
    await stopServers();
    await postgres?.stop();
  }
}
