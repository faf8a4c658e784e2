/** The routes that read a share by its link: for anyone if it is public, and for members if it is private. */

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { API_PATH } from "../../share/protocol.ts";
import { readChanges } from "../store/entries.ts";
import { afterCursor, type Env, type Exchange, type Services, shareId, wholeNumber } from "./context.ts";
import { downloadRoute } from "./downloads.ts";
import { sendPage } from "./pages.ts";

const positionInQuery = (c: Exchange) => ({ cursor: afterCursor(c), tag: c.req.query("mark") });

export function readerRoutes(services: Services): Hono<Env> {
  const { access, streams, outbox, clients } = services;
  const { queries } = services.store;
  const routes = new Hono<Env>();

  // The page is the same for every share of a kind. A missing share gets it too, and the page says it is gone.
  routes.get("/s/:id", async (c) => {
    const share = await access.findReadable(c.env.incoming, shareId(c));
    return share ? sendPage(c, share.kind) : sendPage(c, "trace", 404);
  });
  routes.get("/s/:id/", (c) => c.redirect(`../${encodeURIComponent(shareId(c))}`));

  routes.get("/s/:id/:file", downloadRoute(services));

  routes.get(`/${API_PATH}/shares/:id/changes`, async (c) => {
    const { incoming, outgoing } = c.env;
    await outbox.turn();
    if (outgoing.destroyed) return RESPONSE_ALREADY_SENT;
    const share = await access.requireReadable(incoming, shareId(c));
    const body = Buffer.from((await readChanges(queries, share, positionInQuery(c))).json);
    // If the share was deleted during the read, some of the entries may have been erased.
    await access.requireReadable(incoming, share.id);
    outgoing.writeHead(200, { "Content-Type": "application/json", "Content-Length": body.length });
    void outbox.write(outgoing, body);
    outgoing.end();
    return RESPONSE_ALREADY_SENT;
  });

  routes.get(`/${API_PATH}/shares/:id/stream`, async (c) => {
    const { incoming, outgoing } = c.env;
    const resumed = c.req.header("Last-Event-ID");
    const progress = resumed ? { cursor: wholeNumber("Last-Event-ID", resumed) } : positionInQuery(c);
    const share = await access.requireReadable(incoming, shareId(c));
    if (c.req.method === "HEAD") return c.body(null, 200, { "Content-Type": "text/event-stream" });
    // Also for a public share, which may become private while the stream is open.
    const member = await access.memberOf(incoming);
    streams.add(share, { ...progress, response: outgoing, member }, clients.of(incoming));
    return RESPONSE_ALREADY_SENT;
  });
  return routes;
}
