/** The routes for the holder of a token. The token is checked before any of the body is read. */

import { Hono } from "hono";
import * as z from "zod/mini";
import {
  linkTo,
  MAX_EXPIRY_MS,
  type ServerInfo,
  SHARE_KEY,
  SHARE_KINDS,
  type ShareSettings,
  signInLink,
} from "../../share/protocol.ts";
import { badRequest, badToken, membersOnly } from "../refusal.ts";
import { readDigests } from "../store/entries.ts";
import { addSignInLink } from "../store/members.ts";
import { describeShare, listShares, requireShare, type Share } from "../store/shares.ts";
import { isoTime } from "../store/tokens.ts";
import { readEntries, readShaped } from "./body.ts";
import { afterCursor, type Env, type Exchange, type Services, shareId, wholeNumber } from "./context.ts";

const SETTINGS = z.object({
  expiresInMs: z.nullish(z.int().check(z.minimum(1), z.maximum(MAX_EXPIRY_MS))),
  live: z.optional(z.boolean()),
  private: z.optional(z.boolean()),
});
const OPENING = z.extend(SETTINGS, {
  kind: z.enum(SHARE_KINDS),
  key: z.string().check(z.regex(SHARE_KEY)),
  supersedes: z.optional(z.string()),
});

export function ownerRoutes({ database, store, access, limiter, publicUrl }: Services): Hono<Env> {
  const { queries } = store;
  const describe = (share: Share) => ({
    ...describeShare(share),
    private: access.isPrivate(share),
    url: publicUrl && linkTo(publicUrl, share.id),
  });
  /** With `--members-only` a share is stored as private, so it stays so if the server is later started without that. */
  async function readSettings<T extends ShareSettings>(c: Exchange, shape: z.ZodMiniType<T>): Promise<T> {
    const settings = await readShaped(c.env.incoming, shape);
    if (!access.membersOnly) return settings;
    if (settings.private === false) throw membersOnly();
    return { ...settings, private: true };
  }

  const routes = new Hono<Env>();
  const route = (method: string, path: string, handle: (c: Exchange, owner: string) => Promise<object>) =>
    routes.on(method, path, async (c) => {
      const owner = (await access.tokenHolderOf(c.env.incoming))?.tokenId;
      if (owner) return c.json(await limiter.admitOwner(owner, () => handle(c, owner)));
      limiter.admitVisitor(c.env.incoming);
      throw badToken();
    });

  route("GET", "/server", async (): Promise<ServerInfo> => ({ membersOnly: access.membersOnly }));
  route("POST", "/sign-in-links", async (_, owner) => {
    const { secret: code, expiresAt } = await addSignInLink(database, owner);
    return { code, url: publicUrl && signInLink(publicUrl, code), expiresAt: isoTime(expiresAt) };
  });
  route("GET", "/shares", async (c, owner) => {
    const key = c.req.query("key");
    if (key !== undefined && !SHARE_KEY.test(key)) throw badRequest('"key" is not valid.');
    return { shares: (await listShares(queries, { owner, key })).map(describe) };
  });
  route("POST", "/shares", async (c, owner) => describe(await store.open(owner, await readSettings(c, OPENING))));
  route("GET", "/shares/:id", async (c, owner) => describe(await requireShare(queries, shareId(c), owner)));
  route("PATCH", "/shares/:id", async (c, owner) =>
    describe(await store.change(owner, shareId(c), await readSettings(c, SETTINGS))),
  );
  route("DELETE", "/shares/:id", async (c, owner) => {
    await store.delete(shareId(c), owner);
    return { deleted: true };
  });
  route("GET", "/shares/:id/digests", async (c, owner) =>
    readDigests(queries, await requireShare(queries, shareId(c), owner), afterCursor(c)),
  );
  async function upload(c: Exchange, owner: string, mustBePrivate: boolean) {
    const revision = wholeNumber("revision", c.req.query("revision"));
    return store.upload(owner, shareId(c), { revision, entries: await readEntries(c.env.incoming), mustBePrivate });
  }
  route("POST", "/shares/:id/entries", (c, owner) => upload(c, owner, false));
  route("POST", "/shares/:id/entries/private", (c, owner) => upload(c, owner, true));
  return routes;
}
