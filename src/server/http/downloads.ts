/** A shared trace as a file. This is the only place where the server looks inside events. */

import { setImmediate } from "node:timers/promises";
import { TRACE_FORMAT, TRACE_VERSION, type TraceEvent, type TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";
import { isTerminalEvent } from "../../trace/terminals/schema.ts";
import { traceMarkdown } from "../../viewer/export/markdown.ts";
import { refusal } from "../refusal.ts";
import type { Queries } from "../store/database.ts";
import { readEvents, readMeta } from "../store/entries.ts";
import type { Share } from "../store/shares.ts";

export interface Download {
  type: string;
  /** Calls `send` with the file's pieces, or refuses. */
  produce(queries: Queries, share: Share, send: (pieces: AsyncIterable<Buffer>) => Promise<void>): Promise<void>;
}

/** Markdown is made from events held in memory. This bounds them over all requests. */
const MARKDOWN_BYTES = 64 * 1024 * 1024;
const PIECE_LENGTH = 64 * 1024;

let markdownBytes = 0;

async function readFacts(queries: Queries, share: Share) {
  const { session, skipped } = await readMeta(queries, share);
  const unknown = { harness: "unknown", sessionId: "unknown" };
  return { session: shapeProblem(HEADER_SHAPE, session) ? unknown : (session as TraceHeader), skipped };
}

/** Laid out as a trace file is, so it is byte for byte the one that was shared. */
async function* jsonPieces(queries: Queries, share: Share): AsyncGenerator<Buffer> {
  const { session, skipped } = await readFacts(queries, share);
  const head = JSON.stringify({ format: TRACE_FORMAT, version: TRACE_VERSION, session });
  yield Buffer.from(`${head.slice(0, -1)},"events":[`);
  let separator = "\n";
  yield* readEvents(queries, share, (bodies) => {
    if (bodies.length === 0) return Buffer.alloc(0);
    const text = separator + bodies.join(",\n");
    separator = ",\n";
    return Buffer.from(text);
  });
  yield Buffer.from(`\n]${skipped === undefined ? "" : `,"skipped":${JSON.stringify(skipped)}`}}\n`);
}

async function* markdownPieces(queries: Queries, share: Share): AsyncGenerator<Buffer> {
  const { session } = await readFacts(queries, share);
  const events: TraceEvent[] = [];
  for await (const page of readEvents(queries, share, (bodies) => bodies.map((body) => JSON.parse(body)))) {
    for (const event of page.filter((event) => !isTerminalEvent(event)))
      events.push(eventProblem(event) ? { id: event.id, kind: "damaged", event } : event);
    await setImmediate();
  }
  let text = "";
  for (const piece of traceMarkdown({ header: session, events })) {
    text += piece;
    if (text.length < PIECE_LENGTH) continue;
    yield Buffer.from(text);
    text = "";
  }
  yield Buffer.from(text);
}

const json: Download = {
  type: "application/json",
  produce: (queries, share, send) => send(jsonPieces(queries, share)),
};

const markdown: Download = {
  type: "text/markdown; charset=utf-8",
  async produce(queries, share, send) {
    if (share.bytes > MARKDOWN_BYTES) {
      const hint = 'Download the JSON, and run "trec render --format markdown" on it.';
      throw refusal("too_large", `Markdown is made of traces of up to ${MARKDOWN_BYTES / 2 ** 20} MiB.`, hint);
    }
    if (markdownBytes + share.bytes > MARKDOWN_BYTES) {
      throw refusal("unavailable", "The server is busy with other downloads.", "Try again shortly.", 5);
    }
    markdownBytes += share.bytes;
    try {
      await send(markdownPieces(queries, share));
    } finally {
      markdownBytes -= share.bytes;
    }
  },
};

export const TRACE_DOWNLOADS = new Map([
  ["trace.json", json],
  ["trace.md", markdown],
]);
