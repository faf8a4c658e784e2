/** The routes for anyone who has a share's link. */

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { API_PATH, type ShareKind } from "../../share/protocol.ts";
import { pagePolicy, renderPage } from "../../viewer/page.ts";
import { readChanges } from "../store/entries.ts";
import { findShare, requireShare } from "../store/shares.ts";
import { afterCursor, type Env, type Exchange, type Services, shareId, wholeNumber } from "./context.ts";
import { downloadRoute } from "./downloads.ts";

const TITLES: Record<ShareKind, string> = { trace: "Agent session", recording: "Terminal recording" };

const positionInQuery = (c: Exchange) => ({ cursor: afterCursor(c), tag: c.req.query("mark") });

export function readerRoutes(services: Services): Hono<Env> {
  const { streams, outbox, clients } = services;
  const { queries } = services.store;
  const routes = new Hono<Env>();
  // Cached as bytes, which all replies share. A string would be copied for each reply.
  const pages = new Map<ShareKind, { html: Buffer; policy: string }>();

  // The page is the same for every share of a kind. A missing share gets it too, and the page says it is gone.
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

  routes.get("/s/:id/:file", downloadRoute(services));

  routes.get(`/${API_PATH}/shares/:id/changes`, async (c) => {
    const { outgoing } = c.env;
    await outbox.turn();
    if (outgoing.destroyed) return RESPONSE_ALREADY_SENT;
    const share = await requireShare(queries, shareId(c));
    const body = Buffer.from((await readChanges(queries, share, positionInQuery(c))).json);
    // If the share was deleted during the read, some of the entries may have been erased.
    await requireShare(queries, share.id);
    outgoing.writeHead(200, { "Content-Type": "application/json", "Content-Length": body.length });
    void outbox.write(outgoing, body);
    outgoing.end();
    return RESPONSE_ALREADY_SENT;
  });

  routes.get(`/${API_PATH}/shares/:id/stream`, async (c) => {
    const resumed = c.req.header("Last-Event-ID");
    const progress = resumed ? { cursor: wholeNumber("Last-Event-ID", resumed) } : positionInQuery(c);
    const share = await requireShare(queries, shareId(c));
    if (c.req.method === "HEAD") return c.body(null, 200, { "Content-Type": "text/event-stream" });
    streams.add(share, progress, c.env.outgoing, clients.of(c.env.incoming));
    return RESPONSE_ALREADY_SENT;
  });
  return routes;
}
