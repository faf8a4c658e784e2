/** The routes for a share's owner. The token is checked before any of the body is read. */

import { Hono } from "hono";
import * as z from "zod/mini";
import { linkTo, MAX_EXPIRY_MS, SHARE_KEY, SHARE_KINDS } from "../../share/protocol.ts";
import { shapeProblem } from "../../trace/shapes.ts";
import { badRequest, badToken } from "../refusal.ts";
import { readDigests } from "../store/entries.ts";
import { describeShare, listShares, requireShare, type Share } from "../store/shares.ts";
import { identifyToken } from "../store/tokens.ts";
import { readEntries, readObject } from "./body.ts";
import { afterCursor, type Env, type Exchange, type Services, shareId, wholeNumber } from "./context.ts";

const SETTINGS = z.object({
  expiresInMs: z.nullish(z.int().check(z.minimum(1), z.maximum(MAX_EXPIRY_MS))),
  live: z.optional(z.boolean()),
});
const OPENING = z.extend(SETTINGS, {
  kind: z.enum(SHARE_KINDS),
  key: z.string().check(z.regex(SHARE_KEY)),
  supersedes: z.optional(z.string()),
});

async function readShaped<T>(c: Exchange, shape: z.ZodMiniType<T>): Promise<T> {
  const value = await readObject(c.env.incoming);
  const problem = shapeProblem(shape, value);
  if (problem) throw badRequest(`In the body, ${problem}.`);
  return shape.parse(value);
}

export function ownerRoutes({ store, limiter, publicUrl }: Services): Hono<Env> {
  const { queries } = store;
  const describe = (share: Share) => ({ ...describeShare(share), url: publicUrl && linkTo(publicUrl, share.id) });
  const routes = new Hono<Env>();
  const route = (method: string, path: string, handle: (c: Exchange, owner: string) => Promise<object>) =>
    routes.on(method, path, async (c) => {
      const token = /^Bearer +(\S+)$/i.exec(c.env.incoming.headers.authorization ?? "")?.[1];
      const owner = token && (await identifyToken(queries, token));
      if (owner) return c.json(await limiter.admitOwner(owner, () => handle(c, owner)));
      limiter.admitVisitor(c.env.incoming);
      throw badToken();
    });

  route("GET", "/shares", async (c, owner) => {
    const key = c.req.query("key");
    if (key !== undefined && !SHARE_KEY.test(key)) throw badRequest('"key" is not valid.');
    return { shares: (await listShares(queries, { owner, key })).map(describe) };
  });
  route("POST", "/shares", async (c, owner) => describe(await store.open(owner, await readShaped(c, OPENING))));
  route("GET", "/shares/:id", async (c, owner) => describe(await requireShare(queries, shareId(c), owner)));
  route("PATCH", "/shares/:id", async (c, owner) =>
    describe(await store.change(owner, shareId(c), await readShaped(c, SETTINGS))),
  );
  route("DELETE", "/shares/:id", async (c, owner) => {
    await store.delete(shareId(c), owner);
    return { deleted: true };
  });
  route("GET", "/shares/:id/digests", async (c, owner) =>
    readDigests(queries, await requireShare(queries, shareId(c), owner), afterCursor(c)),
  );
  route("POST", "/shares/:id/entries", async (c, owner) => {
    const revision = wholeNumber("revision", c.req.query("revision"));
    return store.upload(owner, shareId(c), { revision, entries: await readEntries(c.env.incoming) });
  });
  return routes;
}
