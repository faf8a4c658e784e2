/** A shared trace as a file. This is the only place where the server looks inside events. */

import { setImmediate } from "node:timers/promises";
import { EVENT_JSON_START, nothingSkipped, traceClosing, traceOpening } from "../../trace/file.ts";
import { noteLastId } from "../../trace/order.ts";
import type { Skipped, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";
import { isTerminalEvent } from "../../trace/terminal-events.ts";
import { traceMarkdown } from "../../viewer/export/markdown.ts";
import type { Queries } from "../store/database.ts";
import { readEvents, readMeta } from "../store/entries.ts";
import type { Share } from "../store/shares.ts";

const PIECE_LENGTH = 64 * 1024;
/** Any part of a Markdown file is valid Markdown, so only this last line shows that a saved one is whole. */
const MARKDOWN_END = "<!-- End of the trace -->\n";

interface Download {
  type: string;
  /** The whole trace is in memory until the download ends. */
  isHeldWhole: boolean;
  /** `length` is in bytes, if known in advance. The last piece ends the file, so its absence can be detected. */
  open(queries: Queries, share: Share): Promise<{ pieces: AsyncIterable<Buffer> | Buffer[]; length?: number }>;
}

async function readHeader(queries: Queries, share: Share) {
  const { session, skipped = nothingSkipped(), listsLastIds } = await readMeta(queries, share);
  const header = shapeProblem(HEADER_SHAPE, session) ? { harness: "unknown", sessionId: "unknown" } : session;
  return { header: header as TraceHeader, skipped: skipped as Skipped, listsLastIds };
}

/** Has the layout of a trace file, so the download is byte for byte the file that was shared. */
async function* jsonPieces(queries: Queries, share: Share): AsyncGenerator<Buffer> {
  const { header, skipped, listsLastIds } = await readHeader(queries, share);
  yield Buffer.from(traceOpening(header));
  const lastIds: string[] = [];
  let separator = "\n";
  yield* readEvents(queries, share, (bodies) => {
    if (bodies.length === 0) return Buffer.alloc(0);
    for (const body of bodies) noteLastId(lastIds, EVENT_JSON_START.exec(body)?.[1] ?? JSON.parse(body).id);
    const text = separator + bodies.join(",\n");
    separator = ",\n";
    return Buffer.from(text);
  });
  yield Buffer.from(traceClosing(skipped, listsLastIds ? lastIds : undefined));
}

async function openMarkdown(queries: Queries, share: Share) {
  const { header } = await readHeader(queries, share);
  const events: TraceEvent[] = [];
  for await (const page of readEvents(queries, share, (bodies) => bodies.map((body) => JSON.parse(body)))) {
    for (const event of page.filter((event) => !isTerminalEvent(event)))
      events.push(eventProblem(event) ? { id: event.id, kind: "damaged", event } : event);
    await setImmediate();
  }
  const pieces: Buffer[] = [];
  let text = "";
  for (const piece of traceMarkdown({ header, events })) {
    text += piece;
    if (text.length < PIECE_LENGTH) continue;
    pieces.push(Buffer.from(text));
    text = "";
    await setImmediate();
  }
  pieces.push(Buffer.from(text + MARKDOWN_END));
  return { pieces, length: pieces.reduce((sum, piece) => sum + piece.length, 0) };
}

const openJson = async (queries: Queries, share: Share) => ({ pieces: jsonPieces(queries, share) });

export const TRACE_DOWNLOADS = new Map<string, Download>([
  ["trace.json", { type: "application/json", isHeldWhole: false, open: openJson }],
  ["trace.md", { type: "text/markdown; charset=utf-8", isHeldWhole: true, open: openMarkdown }],
]);
