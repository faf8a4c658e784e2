/** Joins the routes, and adds security headers, logging and JSON error replies to all of them. */

import type { RequestListener } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { routePath } from "hono/route";
import { TrecError } from "../../base/errors.ts";
import { API_PATH } from "../../share/protocol.ts";
import { type RefusalCode, refusal, STATUSES } from "../refusal.ts";
import type { Env, Exchange, Services } from "./context.ts";
import { memberRoutes } from "./member-routes.ts";
import { ownerRoutes } from "./owner-routes.ts";
import { readerRoutes } from "./reader-routes.ts";

/** A share's link is secret and can be withdrawn, so browsers and crawlers must not leak, index or cache it. */
const HEADERS = new Map([
  ["Cache-Control", "no-store"],
  ["Referrer-Policy", "no-referrer"],
  ["X-Robots-Tag", "noindex, nofollow, noarchive"],
  ["X-Content-Type-Options", "nosniff"],
  ["X-Frame-Options", "DENY"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Content-Security-Policy", "default-src 'none'"],
]);

export function createApp(services: Services): Hono<Env> {
  const { store, access, limiter, log } = services;
  // `Vary` is for a cache that has been told to ignore `no-store`.
  const headers = new Map([...HEADERS, ["Vary", access.headers.join(", ")]]);
  const app = new Hono<Env>({ strict: true });

  app.use(async (c, next) => {
    const { incoming, outgoing } = c.env;
    const startedAt = performance.now();
    outgoing.setHeaders(headers);
    await next();
    // Logs the route's pattern, because the path holds the share's secret id.
    const ms = Math.round(performance.now() - startedAt);
    const status = outgoing.headersSent ? outgoing.statusCode : c.res.status;
    log({ method: incoming.method, route: routePath(c), status, ms });
  });
  app.get("/healthz", async (c) => {
    await store.queries.selectFrom("trec_schema").selectAll().execute();
    return c.json({ status: "ok" });
  });
  app.route(`/${API_PATH}`, ownerRoutes(services));
  // The per-address rate limit covers only the routes below, so readers cannot block uploads or health checks.
  app.use((c, next) => {
    limiter.admitVisitor(c.env.incoming);
    return next();
  });
  app.route("/", memberRoutes(services));
  app.route("/", readerRoutes(services));

  const hint = "Check the address. If this is a newer trec than the server's, upgrade the server.";
  app.notFound((c) => refuse(c, refusal("no_such_route", "The server has nothing at that address.", hint)));
  app.onError((error, c) => {
    if (c.env.outgoing.headersSent || c.env.outgoing.destroyed) return RESPONSE_ALREADY_SENT;
    const isRefusal = error instanceof TrecError && error.code in STATUSES;
    if (!isRefusal || error.code === "disk_full") log({ error: error.message });
    if (isRefusal) return refuse(c, error);
    return refuse(c, refusal("unavailable", "The server failed.", "Try again. Its log has the cause.", 1));
  });
  return app;
}

export function createListener(app: Hono<Env>): RequestListener {
  return getRequestListener(async (request, env) => {
    const response = await app.fetch(request, env);
    // For HEAD, Hono copies the route's response, and the copy loses the "already sent" marker.
    return env.outgoing.headersSent ? RESPONSE_ALREADY_SENT : response;
  });
}

function refuse(c: Exchange, { code, message, hint, details }: TrecError): Response {
  if (details?.retryAfterSeconds) c.header("Retry-After", String(details.retryAfterSeconds));
  const status = STATUSES[code as RefusalCode];
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  return c.json({ error: { code, message, hint } }, status);
}
