/** The front page, its list of shares, and signing a browser in and out. */

import { Hono } from "hono";
import * as z from "zod/mini";
import { API_PATH, SIGN_IN_PATH } from "../../share/protocol.ts";
import { type Listing, MAX_SEARCH_LENGTH } from "../../viewer/listing.ts";
import { badRequest, refusal } from "../refusal.ts";
import { searchShares } from "../store/listing.ts";
import { redeemSignInLink, signOut } from "../store/members.ts";
import { readShaped } from "./body.ts";
import { type Env, type Exchange, type Services, wholeNumber } from "./context.ts";
import { signInCookie, signInSecrets } from "./cookie.ts";
import { sendPage } from "./pages.ts";

const SIGN_IN = z.object({ code: z.string() });

/**
 * Refuses a request that a page of another origin could have made. A form cannot send JSON, and a script may do so
 * only after a CORS preflight, which this server never grants. `Sec-Fetch-Site` covers a proxy that grants it.
 */
function requireOwnPage(c: Exchange): void {
  const isJson = /^application\/json *(?:;|$)/i.test(c.req.header("Content-Type") ?? "");
  if (isJson && (c.req.header("Sec-Fetch-Site") ?? "same-origin") === "same-origin") return;
  const hint = "Send it as application/json, from the server's own page.";
  throw refusal("cross_site", "This request may have come from another site.", hint);
}

export function memberRoutes({ database, access }: Services): Hono<Env> {
  const routes = new Hono<Env>();
  routes.get("/", (c) => sendPage(c, "front"));

  // The link's code is in its fragment, and is sent only when a person presses the page's button. So no log holds it,
  // and a link scanner that opens the page does not spend it.
  routes.get(`/${SIGN_IN_PATH}`, (c) => sendPage(c, "front"));
  routes.post(`/${SIGN_IN_PATH}`, async (c) => {
    requireOwnPage(c);
    const { code } = await readShaped(c.env.incoming, SIGN_IN);
    const secret = await redeemSignInLink(database, code);
    if (!secret) {
      const message = "This sign-in link has been used, has expired, or is incomplete.";
      throw refusal("bad_sign_in", message, 'Get another with "trec login --browser".');
    }
    // Otherwise the cookie that this one replaces would stay valid after signing out.
    await signOut(database, signInSecrets(c.env.incoming));
    c.header("Set-Cookie", signInCookie(c.req.header("Origin"), secret));
    return c.json({ signedIn: true });
  });

  routes.post("/sign-out", async (c) => {
    requireOwnPage(c);
    await signOut(database, signInSecrets(c.env.incoming));
    c.header("Set-Cookie", signInCookie(c.req.header("Origin")));
    return c.json({ signedIn: false });
  });

  routes.get(`/${API_PATH}/listing`, async (c) => {
    const member = await access.memberOf(c.env.incoming);
    if (!member) throw refusal("not_member", "Only members can list shares.", 'Sign in with "trec login --browser".');
    const { q: search = "", before } = c.req.query();
    if (search.length > MAX_SEARCH_LENGTH) throw badRequest(`"q" may have ${MAX_SEARCH_LENGTH} characters.`);
    const from = before === undefined ? undefined : wholeNumber("before", before);
    const { shares, next } = await searchShares(database.queries, { tokenId: member.tokenId, search, before: from });
    return c.json({
      member: { name: member.name, canSignOut: member.signIn !== undefined },
      shares: shares.map((share) => ({ ...share, private: share.private || access.membersOnly })),
      next,
    } satisfies Listing);
  });
  return routes;
}
