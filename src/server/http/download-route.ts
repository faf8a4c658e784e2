/** Sends downloads, within limits for each client and share. An interrupted download never looks complete. */

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { busy, refusal, slowDown } from "../refusal.ts";
import { requireShare, type Share } from "../store/shares.ts";
import { Capacity, type CapacityLimit, clientLimit } from "./capacity.ts";
import { type Exchange, type Services, shareId } from "./context.ts";
import { TRACE_DOWNLOADS } from "./downloads.ts";

/** Each download keeps one or two pages of its share (about 1 MiB each) in memory. */
const MAX_DOWNLOADS = 64;
const MAX_OF_SHARE = 32;
const MAX_BY_CLIENT = 32;
const MAX_OF_SHARE_BY_CLIENT = 8;
/** The size of the traces that one client's downloads may hold in memory. All clients may hold twice this. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;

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

export function downloadRoute({ store: { queries }, outbox, clients }: Services) {
  const [counts, memory] = [new Capacity(), new Capacity()];
  return async (c: Exchange): Promise<Response> => {
    const { incoming, outgoing } = c.env;
    const share = await requireShare(queries, shareId(c));
    const file = c.req.param("file") ?? "";
    const download = share.kind === "trace" && TRACE_DOWNLOADS.get(file);
    if (!download) return c.notFound();
    const client = clients.of(incoming);
    const releases = [counts.take(countLimits(client, share))];
    try {
      if (download.isHeldWhole) releases.push(memory.take(memoryLimits(client, share), share.bytes));
      await outbox.turn();
      const { pieces, length } = await download.open(queries, share);
      const headers = {
        "Content-Type": download.type,
        "Content-Disposition": `attachment; filename="${file}"`,
        ...(length !== undefined && { "Content-Length": length }),
      };
      for await (const piece of pieces) {
        // Erasing starts only once the share is deleted. So if the share still exists, this piece is complete.
        await requireShare(queries, share.id);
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
