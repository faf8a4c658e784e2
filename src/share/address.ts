/** The addresses of servers and shares. Pure: nothing here connects. */

import { badInput } from "../base/errors.ts";
import { serverOrigin } from "../home/config-format.ts";
import { SHARE_ID } from "./protocol.ts";

/** A server's URL in its normal spelling: the origin, then any path that a proxy serves it under, with no last slash. */
export function serverBase(url: string): string {
  const origin = serverOrigin(url);
  const { username, password, pathname, search } = new URL(url);
  if (username || password || search) {
    const hint = `Give only its address, such as ${origin}, and keep the token with "trec login".`;
    throw badInput("bad_server", "A server's URL cannot hold a user, a password or a query.", hint);
  }
  return origin + pathname.replace(/\/+$/, "");
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Refuses an address to which a token would travel unencrypted. */
export function requirePrivateRoute(url: string): void {
  if (url.startsWith("https:") || isLoopback(url)) return;
  const message = `${url} is plain HTTP beyond this machine, so a token sent there could be read on the way.`;
  throw badInput("insecure_server", message, "Use the server's https:// address, or an SSH tunnel to 127.0.0.1.");
}

/** Reads a share's id, or any link to it. */
export function parseLink(text: string): { id: string; server?: string } {
  const given = text.trim();
  if (SHARE_ID.test(given)) return { id: given };
  const [, server, id = ""] = /^(https?:\/\/[^?#]+)\/s\/(\w+)(?:\/[\w.]*)?(?:[?#].*)?$/i.exec(given) ?? [];
  if (server && SHARE_ID.test(id)) return { id, server: serverBase(server) };
  // The message does not repeat the text, because what is pasted here by mistake is often a token.
  throw badInput("bad_share", "That is not a share's link or id.", 'Run "trec shares" to list them.');
}
