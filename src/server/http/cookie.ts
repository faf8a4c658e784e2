/** The cookie of a signed-in browser. */

import type { IncomingMessage } from "node:http";
import { serialize } from "hono/utils/cookie";
import { isLoopback } from "../../share/address.ts";
import { SIGN_IN_LIFETIME_MS } from "../store/members.ts";

const NAME = "trec_sign_in";
/** Not read into a map by name, because servers under different paths of one host send cookies of the same name. */
const COOKIE = new RegExp(`(?:^|;) *${NAME}(?:_\\d+)?=(\\w+)`, "g");
const MAX_COOKIES = 16;

/** A browser sends the cookies of every server on this host, so there may be several. */
export function signInSecrets({ headers }: IncomingMessage): string[] {
  return [...(headers.cookie ?? "").matchAll(COOKIE)].slice(0, MAX_COOKIES).map(([, secret = ""]) => secret);
}

/**
 * The `Set-Cookie` value that signs a browser in or, with no secret, out. `origin` is the page's, as the browser gave
 * it, since the server cannot see whether a proxy adds TLS.
 *
 * The cookie has no `Path`. The browser then limits it to the folder of the request, which is any prefix that a proxy
 * serves trec under. So only a route at the top level may send this.
 */
export function signInCookie(origin: string | undefined, secret?: string): string {
  const page = origin !== undefined && URL.canParse(origin) ? new URL(origin) : undefined;
  // Browsers keep one set of cookies for all ports of a host.
  const name = page?.port ? `${NAME}_${page.port}` : NAME;
  const isLocal = page?.protocol === "http:" && isLoopback(page.href);
  const maxAge = secret === undefined ? 0 : SIGN_IN_LIFETIME_MS / 1000;
  // "Strict" would withhold it when a link is followed from a chat or a pull request.
  return serialize(name, secret ?? "", { httpOnly: true, secure: !isLocal, sameSite: "Lax", maxAge });
}
