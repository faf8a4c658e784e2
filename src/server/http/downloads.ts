/**
 * Sends a shared trace as a file, within limits for each client and share. An interrupted download never looks
 * complete.
 */

import { setImmediate } from "node:timers/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { EVENT_JSON_START, nothingSkipped, traceClosing, traceOpening } from "../../trace/file.ts";
import { noteLastId } from "../../trace/order.ts";
import type { Skipped, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";
import { isTerminalEvent } from "../../trace/terminal-events.ts";
import { traceMarkdown } from "../../viewer/export/markdown.ts";
import { busy, refusal, slowDown } from "../refusal.ts";
import type { Queries } from "../store/database.ts";
import { readEvents, readMeta } from "../store/entries.ts";
import type { Share } from "../store/shares.ts";
import { type Exchange, type Services, shareId } from "./context.ts";
import { Capacity, type CapacityLimit, clientLimit } from "./limiter.ts";

const PIECE_LENGTH = 64 * 1024;
/** Any part of a Markdown file is valid Markdown, so only this last line shows that a saved one is whole. */
const MARKDOWN_END = "<!-- End of the trace -->\n";

const CONTENT_TYPES = new Map([
  ["trace.json", "application/json"],
  ["trace.md", "text/markdown; charset=utf-8"],
]);

/** Each download keeps one or two pages of its share (about 1 MiB each) in memory. */
const MAX_DOWNLOADS = 64;
const MAX_OF_SHARE = 32;
const MAX_BY_CLIENT = 32;
const MAX_OF_SHARE_BY_CLIENT = 8;
/** Markdown needs the whole trace in memory. One client's downloads may hold this much, and all clients' twice this. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;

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

async function markdownPieces(queries: Queries, share: Share): Promise<Buffer[]> {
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
  return [...pieces, Buffer.from(text + MARKDOWN_END)];
}

function countLimits(client: string, { number }: Share): CapacityLimit[] {
  const serverLimit = (holder: string, max: number, what: string) => ({
    holder,
    max,
    refuse: () => busy(`The server sends ${max} ${what} at a time.`),
  });
  return [
    clientLimit(`client ${client} share ${number}`, MAX_OF_SHARE_BY_CLIENT, "downloads of one share"),
    clientLimit(`client ${client}`, MAX_BY_CLIENT, "downloads"),
    serverLimit(`share ${number}`, MAX_OF_SHARE, "downloads of one share"),
    serverLimit("all", MAX_DOWNLOADS, "downloads"),
  ];
}

function memoryLimits(client: string, { bytes }: Share): CapacityLimit[] {
  if (bytes > MAX_HELD_BYTES) {
    const hint = 'Download the JSON, and run "trec render --format markdown" on it.';
    throw refusal("too_large", `Markdown is made of traces of up to ${MAX_HELD_BYTES / 2 ** 20} MiB.`, hint);
  }
  const refuse = () => slowDown("This address has other large downloads open.", 5);
  return [
    { holder: `client ${client}`, max: MAX_HELD_BYTES, refuse },
    { holder: "all", max: 2 * MAX_HELD_BYTES, refuse: () => busy("The server is busy with other downloads.") },
  ];
}

export function downloadRoute({ store: { queries }, access, outbox, clients }: Services) {
  const [counts, memory] = [new Capacity(), new Capacity()];
  return async (c: Exchange): Promise<Response> => {
    const { incoming, outgoing } = c.env;
    const share = await access.requireReadable(incoming, shareId(c));
    const file = c.req.param("file") ?? "";
    const type = share.kind === "trace" && CONTENT_TYPES.get(file);
    if (!type) return c.notFound();
    const isMarkdown = file === "trace.md";
    const client = clients.of(incoming);
    const releases = [counts.take(countLimits(client, share))];
    try {
      if (isMarkdown) releases.push(memory.take(memoryLimits(client, share), share.bytes));
      await outbox.turn();
      const pieces = isMarkdown ? await markdownPieces(queries, share) : jsonPieces(queries, share);
      const headers = {
        "Content-Type": type,
        "Content-Disposition": `attachment; filename="${file}"`,
        ...(Array.isArray(pieces) && { "Content-Length": pieces.reduce((sum, piece) => sum + piece.length, 0) }),
      };
      for await (const piece of pieces) {
        // Erasing starts only once the share is deleted. So if the share still exists, this piece is complete.
        // This also ends the download of a reader who may no longer read the share.
        await access.requireReadable(incoming, share.id);
        if (!outgoing.headersSent) outgoing.writeHead(200, headers);
        if (c.req.method === "HEAD" || outgoing.destroyed) break;
        await outbox.write(outgoing, piece);
        await outbox.turn();
      }
      outgoing.end();
    } finally {
      for (const release of releases) release();
      // Resets an unfinished download, since an HTTP/1.0 proxy takes a normal close for the end of the file.
      if (outgoing.headersSent && !outgoing.writableEnded) outgoing.socket?.resetAndDestroy();
    }
    return RESPONSE_ALREADY_SENT;
  };
}
