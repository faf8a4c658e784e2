/** A shared trace as a file. This is the only place where the server looks inside events. */

import { setImmediate } from "node:timers/promises";
import { nothingSkipped, traceText } from "../../trace/file.ts";
import type { TraceEvent, TraceStream } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";
import { isTerminalEvent } from "../../trace/terminals/schema.ts";
import { traceMarkdown } from "../../viewer/export/markdown.ts";
import { busy, refusal } from "../refusal.ts";
import type { Queries } from "../store/database.ts";
import { readEvents, readMeta } from "../store/entries.ts";
import type { Share } from "../store/shares.ts";

/** Markdown is made from events held in memory. This bounds them over all requests. */
const MARKDOWN_BYTES = 64 * 1024 * 1024;
const PIECE_LENGTH = 64 * 1024;

let markdownBytes = 0;

/** The trace less its events. */
async function readFacts(queries: Queries, share: Share): Promise<TraceStream> {
  const { session, skipped = nothingSkipped() } = await readMeta(queries, share);
  const header = shapeProblem(HEADER_SHAPE, session) ? { harness: "unknown", sessionId: "unknown" } : session;
  return { header, events: [], skipped } as TraceStream;
}

/** Laid out as a trace file is, so it is byte for byte the one that was shared. */
async function* jsonPieces(queries: Queries, share: Share): AsyncGenerator<Buffer> {
  const [head = "", tail = ""] = traceText(await readFacts(queries, share));
  yield Buffer.from(head);
  let separator = "\n";
  yield* readEvents(queries, share, (bodies) => {
    if (bodies.length === 0) return Buffer.alloc(0);
    const text = separator + bodies.join(",\n");
    separator = ",\n";
    return Buffer.from(text);
  });
  yield Buffer.from(tail);
}

async function* markdownPieces(queries: Queries, share: Share): AsyncGenerator<Buffer> {
  const { header } = await readFacts(queries, share);
  const events: TraceEvent[] = [];
  for await (const page of readEvents(queries, share, (bodies) => bodies.map((body) => JSON.parse(body)))) {
    for (const event of page.filter((event) => !isTerminalEvent(event)))
      events.push(eventProblem(event) ? { id: event.id, kind: "damaged", event } : event);
    await setImmediate();
  }
  let text = "";
  for (const piece of traceMarkdown({ header, events })) {
    text += piece;
    if (text.length < PIECE_LENGTH) continue;
    yield Buffer.from(text);
    text = "";
  }
  yield Buffer.from(text);
}

async function* boundedMarkdown(queries: Queries, share: Share): AsyncGenerator<Buffer> {
  if (share.bytes > MARKDOWN_BYTES) {
    const hint = 'Download the JSON, and run "trec render --format markdown" on it.';
    throw refusal("too_large", `Markdown is made of traces of up to ${MARKDOWN_BYTES / 2 ** 20} MiB.`, hint);
  }
  if (markdownBytes + share.bytes > MARKDOWN_BYTES) throw busy("The server is busy with other downloads.");
  markdownBytes += share.bytes;
  try {
    yield* markdownPieces(queries, share);
  } finally {
    markdownBytes -= share.bytes;
  }
}

/** `pieces` may refuse before it gives the first. */
export const TRACE_DOWNLOADS = new Map([
  ["trace.json", { type: "application/json", pieces: jsonPieces }],
  ["trace.md", { type: "text/markdown; charset=utf-8", pieces: boundedMarkdown }],
]);
