/** The routes for anyone who has a share's link. */

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { API_PATH, type ShareKind } from "../../share/protocol.ts";
import { pagePolicy, renderPage } from "../../viewer/page.ts";
import { busy } from "../refusal.ts";
import { readChanges } from "../store/entries.ts";
import { findShare, requireShare } from "../store/shares.ts";
import { afterCursor, type Env, type Services, shareId, wholeNumber } from "./context.ts";
import { TRACE_DOWNLOADS } from "./downloads.ts";

const TITLES: Record<ShareKind, string> = { trace: "Agent session", recording: "Terminal recording" };

/** Each holds a page or two of its share, also while it waits for its turn. */
const MAX_DOWNLOADS = 64;

export function readerRoutes({ store: { queries }, streams, outbox }: Services): Hono<Env> {
  const routes = new Hono<Env>();
  // As bytes, which every reply shares: a string would be copied for each.
  const pages = new Map<ShareKind, { html: Buffer; policy: string }>();
  let downloads = 0;

  // The page is the same for every share of a kind. For one that is gone, it is what says so.
  routes.get("/s/:id", async (c) => {
    const share = await findShare(queries, shareId(c));
    const kind = share?.kind ?? "trace";
    const options = { bundle: "hosted", title: TITLES[kind], hosted: true };
    const page = pages.get(kind) ?? { html: Buffer.from(renderPage(options)), policy: pagePolicy(options) };
    pages.set(kind, page);
    const headers = { "Content-Type": "text/html; charset=UTF-8", "Content-Security-Policy": page.policy };
    c.env.outgoing.writeHead(share ? 200 : 404, { ...headers, "Content-Length": page.html.length }).end(page.html);
    return RESPONSE_ALREADY_SENT;
  });
  routes.get("/s/:id/", (c) => c.redirect(`../${encodeURIComponent(shareId(c))}`));

  routes.get("/s/:id/:file", async (c) => {
    const share = await requireShare(queries, shareId(c));
    const file = c.req.param("file");
    const download = share.kind === "trace" && TRACE_DOWNLOADS.get(file);
    if (!download) return c.notFound();
    if (downloads >= MAX_DOWNLOADS) throw busy(`The server sends ${MAX_DOWNLOADS} downloads at a time.`);
    const { outgoing } = c.env;
    const headers = { "Content-Type": download.type, "Content-Disposition": `attachment; filename="${file}"` };
    downloads++;
    try {
      await outbox.turn();
      for await (const piece of download.pieces(queries, share)) {
        if (!outgoing.headersSent) outgoing.writeHead(200, headers);
        if (c.req.method === "HEAD" || outgoing.destroyed) break;
        await outbox.write(outgoing, piece);
        await outbox.turn();
      }
      await requireShare(queries, share.id);
      outgoing.end();
    } finally {
      downloads--;
      // Breaking off is the only way left to say that the file is not whole.
      if (outgoing.headersSent && !outgoing.writableEnded) outgoing.destroy();
    }
    return RESPONSE_ALREADY_SENT;
  });

  routes.get(`/${API_PATH}/shares/:id/changes`, async (c) => {
    const { outgoing } = c.env;
    await outbox.turn();
    if (outgoing.destroyed) return RESPONSE_ALREADY_SENT;
    const share = await requireShare(queries, shareId(c));
    const body = Buffer.from((await readChanges(queries, share, afterCursor(c))).json);
    outgoing.writeHead(200, { "Content-Type": "application/json", "Content-Length": body.length });
    void outbox.write(outgoing, body);
    outgoing.end();
    return RESPONSE_ALREADY_SENT;
  });

  routes.get(`/${API_PATH}/shares/:id/stream`, async (c) => {
    const resumed = c.req.header("Last-Event-ID");
    const after = resumed ? wholeNumber("Last-Event-ID", resumed) : afterCursor(c);
    const share = await requireShare(queries, shareId(c));
    if (c.req.method === "HEAD") return c.body(null, 200, { "Content-Type": "text/event-stream" });
    streams.add(share, after, c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  return routes;
}
