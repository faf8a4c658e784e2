/** Sends the server's pages. None holds any data: each fetches what its reader may see. */

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { pagePolicy, renderPage } from "../../viewer/page.ts";
import type { Exchange } from "./context.ts";

const PAGES = {
  trace: { bundle: "hosted", title: "Agent session" },
  recording: { bundle: "hosted", title: "Terminal recording" },
  front: { bundle: "front", title: "trec" },
};

/** Cached as bytes, which all replies share. A string would be copied for each reply. */
const rendered = new Map<string, { html: Buffer; policy: string }>();

export function sendPage(c: Exchange, name: keyof typeof PAGES, status = 200): Response {
  const options = { ...PAGES[name], hosted: true };
  const page = rendered.get(name) ?? { html: Buffer.from(renderPage(options)), policy: pagePolicy(options) };
  rendered.set(name, page);
  const headers = { "Content-Type": "text/html; charset=UTF-8", "Content-Security-Policy": page.policy };
  c.env.outgoing.writeHead(status, { ...headers, "Content-Length": page.html.length }).end(page.html);
  return RESPONSE_ALREADY_SENT;
}
