/**
 * Serves the review page on loopback. The page shows secrets, so its address is random and works once: the first
 * browser to open it gets a cookie, without which nothing more is answered.
 */

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { toTrecError } from "../../base/errors.ts";
import { pagePolicy, renderPage } from "../../viewer/page.ts";

/** The page's requests, by name. Each takes a JSON body that is not yet checked, and gives the reply. */
type Actions = Record<string, (body: unknown) => object | Promise<object>>;

const PAGE = { bundle: "review", title: "Review", hosted: true };
const USED = 'This address has been opened already, or is wrong. For a new one, run "trec share --review" again.';

const newSecret = () => randomBytes(24).toString("hex");

export class ReviewSite {
  readonly #server: Server;
  readonly #actions: Actions;
  readonly #path = `/${newSecret()}/`;
  readonly #cookie = `trec_review=${newSecret()}`;
  #isOpened = false;
  readonly #replies = new Set<Promise<unknown>>();

  constructor(actions: Actions) {
    this.#actions = actions;
    this.#server = process.getBuiltinModule("node:http").createServer((request, response) => {
      void this.#handle(request, response);
    });
  }

  /** Returns the page's address. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${this.#path}`;
  }

  /** Lets the page's requests get their replies first. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#replies);
    this.#server.close().closeAllConnections();
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = "", headers } = request;
    const send = (status: number, type: string, body: string, more = {}) => {
      const fixed = { "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY" };
      response.writeHead(status, { "Content-Type": `${type}; charset=utf-8`, ...fixed, ...more }).end(body);
    };
    const hasCookie = headers.cookie?.split(/; */).includes(this.#cookie);
    if (method === "GET" && url === this.#path && (hasCookie || !this.#isOpened)) {
      this.#isOpened = true;
      // Cookies go to every port of a host. The path keeps this one from other programs on loopback.
      const cookie = `${this.#cookie}; Path=${this.#path}; HttpOnly; SameSite=Lax`;
      const more = { "Set-Cookie": cookie, "Content-Security-Policy": pagePolicy(PAGE) };
      return send(200, "text/html", renderPage(PAGE), more);
    }
    const action = Object.entries(this.#actions).find(([name]) => url === this.#path + name)?.[1];
    // A page of another origin cannot send JSON without a CORS preflight, which is refused here.
    const isOwnPage = hasCookie && method === "POST" && headers["content-type"] === "application/json";
    if (!action || !isOwnPage) return send(404, "text/plain", USED);
    try {
      const closed = new Promise((resolve) => response.on("close", resolve));
      const body = await json(request);
      this.#replies.add(closed);
      send(200, "application/json", JSON.stringify(await action(body)));
    } catch (error) {
      send(400, "text/plain", toTrecError(error).message);
    }
  }
}
