/** Signing in, losing membership, and the two flags of `serve` that decide who is a member. */

import { once } from "node:events";
import { get } from "node:http";
import { buffer } from "node:stream/consumers";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Clients } from "../../src/server/http/clients.ts";
import { signInCookie } from "../../src/server/http/cookie.ts";
import { startServer } from "../../src/server/server.ts";
import { openDatabase } from "../../src/server/store/open.ts";
import { enrolToken } from "../../src/server/store/tokens.ts";
import { DATABASES, useDatabases } from "./databases.ts";
import { bearer, JSON_TYPE, newCode, redeem, sharePrompts, signIn } from "./members.ts";
import { api, largeEvents, openStream, reply, type Server, serve } from "./serve.ts";

const databases = useDatabases();

const listingStatus = async ({ url }: Server, headers: object) =>
  (await api(url).call("GET", "/listing", undefined, headers)).status;
const signOut = ({ url }: Server, headers: object) =>
  fetch(`${url}/sign-out`, { method: "POST", headers: { ...JSON_TYPE, ...headers } });

describe.each(DATABASES)("on %s", (name) => {
  /** On PostgreSQL they are two processes. */
  let one: Server;
  let two: Server;
  beforeAll(async () => {
    one = await serve({ database: await databases.create(name) });
    two = name === "SQLite" ? one : await serve({ database: one.database });
  });

  test("a link works once, even for requests at the same time, and only its hash is stored", async () => {
    const code = await newCode(one, one.token);
    const replies = await Promise.all([one, two, one, two].map((server) => redeem(server, code)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401]);
    const [Cookie] = replies.flatMap(({ headers }) => headers.get("Set-Cookie")?.split(";")[0] ?? []);
    expect(await listingStatus(two, { Cookie: `other=1; trec_sign_in=stale; ${Cookie}` })).toBe(200);

    const database = await openDatabase(one.database);
    const stored = JSON.stringify(await database.queries.selectFrom("sign_ins").selectAll().execute());
    await database.close();
    expect(stored + one.running.output.stderr).not.toMatch(/trec_[\da-f]{48}/);
  });

  test("a code, a cookie and a token each work only as what they are", async () => {
    const [code, { Cookie }] = [await newCode(one, one.token), await signIn(one, one.token)];
    const [, secret] = Cookie.split("=");
    const cookies = [code, one.token].map((value) => ({ Cookie: `trec_sign_in=${value}` }));
    for (const headers of [...cookies, bearer(code), bearer(secret)]) {
      expect(await listingStatus(one, headers)).toBe(401);
    }
    for (const wrong of [secret, one.token, "", "\0"]) expect((await redeem(one, wrong)).status).toBe(401);
  });

  test("another site can sign a browser neither in nor out", async () => {
    const [code, browser] = [await newCode(one, one.token), await signIn(one, one.token)];
    for (const headers of [
      { "Content-Type": "text/plain" },
      { "Content-Type": "text/plain; application/json" },
      { "Sec-Fetch-Site": "cross-site" },
      { "Sec-Fetch-Site": "same-site" },
    ]) {
      expect((await redeem(one, code, headers)).status).toBe(403);
      expect((await signOut(one, { ...browser, ...headers })).status).toBe(403);
    }
    expect([await listingStatus(one, browser), (await redeem(one, code)).status]).toEqual([200, 200]);
  });

  test("revoking a token ends its links, browsers, streams and downloads, and no one else's", async () => {
    const token = await one.addToken("leaver");
    const { open, upload } = api(one.url, one.token);
    const [id, publicId, largeId] = [await open({ private: true }), await open(), await open({ private: true })];
    for (const from of [0, 150, 300]) await upload(largeId, 1, largeEvents(150, from));
    const [code, browser] = [await newCode(one, token), await signIn(one, token)];
    const leaving = [await openStream(one.url, id, bearer(token)), await openStream(two.url, id, browser)];
    const staying = await openStream(two.url, id, await signIn(one, one.token));
    const onPublic = await openStream(two.url, publicId, browser);
    const downloading = get(`${two.url}/s/${largeId}/trace.json`, { headers: browser });
    const [download] = await once(downloading, "response");
    // A reset is reported on the request as well as on its response.
    downloading.on("error", () => {});
    const outcome = once(download, "error");

    await one.admin("token", "revoke", "leaver");
    await expect.poll(() => leaving.map(({ hasEnded }) => hasEnded)).toEqual([true, true]);
    for (const share of [id, publicId]) await upload(share, 1, [reply("a1")]);
    for (const stream of [staying, onPublic]) await expect.poll(() => stream.text).toContain("text of a1");
    for (const { text } of leaving) expect(text).toMatch(/event: deleted\ndata: {}\n\n$/);
    await expect(buffer(download)).rejects.toThrow();
    await outcome;
    expect([(await redeem(two, code)).status, await listingStatus(two, browser)]).toEqual([401, 401]);
  });

  test("no event reaches a stream after its browser signs out, or its share becomes private", async () => {
    const { open, upload, call } = api(one.url, one.token);
    const id = await open();
    const [first, second] = [await signIn(one, one.token), await signIn(one, one.token)];
    const [stranger, signedOut, member] = await Promise.all([{}, first, second].map((h) => openStream(two.url, id, h)));
    await signOut(one, first);
    await call("PATCH", `/shares/${id}`, { private: true });
    await upload(id, 1, [reply("a1")]);
    await expect.poll(() => member.text).toContain("text of a1");
    await expect.poll(() => stranger.hasEnded && signedOut.hasEnded).toBe(true);
    expect(stranger.text + signedOut.text).not.toContain("a1");
  });

  test("a token keeps its 50 newest browsers", async () => {
    const token = await one.addToken("many");
    const browsers = [];
    for (let i = 0; i < 51; i++) browsers.push(await signIn(one, token));
    const statuses = await Promise.all(browsers.map((browser) => listingStatus(one, browser)));
    expect([statuses.filter((status) => status === 200).length, statuses.at(-1)]).toEqual([50, 200]);
  });

  test("--members-only closes earlier links without listing them, and new shares stay private without it", async () => {
    const earlier = await sharePrompts(one, one.token, {}, "From before");
    const closed = await serve({ database: one.database, flags: ["--members-only"] });
    const { call } = api(closed.url, one.token);
    const later = await sharePrompts(closed, one.token, {}, "From after");
    const statusesAt = ({ url }: Server, headers = {}) =>
      Promise.all([earlier, later].map(async (id) => (await fetch(`${url}/s/${id}/trace.json`, { headers })).status));
    const token = await one.addToken("reader");
    expect([await statusesAt(closed), await statusesAt(closed, bearer(token))].flat()).toEqual([404, 404, 200, 200]);
    expect((await api(closed.url, token).call("GET", "/listing?q=From")).body.shares).toMatchObject([{ id: later }]);
    expect((await call("GET", `/shares/${earlier}`)).body.private).toBe(true);
    expect((await call("PATCH", `/shares/${later}`, { private: false })).body.error.code).toBe("members_only");
    expect(await statusesAt(one)).toEqual([200, 404]);
  });
});

test("in time a link expires, a proxy's user must pass the proxy again, and a browser is signed out", async () => {
  const database = await openDatabase(await databases.create("SQLite"));
  await enrolToken(database.queries, "token", "test");
  const limits = { quotaBytes: 1e6, requestsPerMinute: 1000 };
  const server = await startServer(database, { host: "127.0.0.1", port: 0, ...limits, userHeader: "x-user", log() {} });
  onTestFinished(async () => {
    vi.useRealTimers();
    await server.close();
    await database.close();
  });
  const id = await api(server.url, "token").open({ private: true });
  const [code, browser] = [await newCode(server, "token"), await signIn(server, "token")];
  const [proxied, signedIn] = await Promise.all([{ "X-User": "a" }, browser].map((h) => openStream(server.url, id, h)));

  vi.setSystemTime(Date.now() + 10 * 60_000);
  expect((await redeem(server, code)).status).toBe(401);
  await expect.poll(() => proxied.hasEnded).toBe(true);
  expect([proxied.text, signedIn.hasEnded]).toEqual([expect.stringContaining("event: reconnect"), false]);
  vi.setSystemTime(Date.now() + 30 * 24 * 3_600_000);
  await expect.poll(() => signedIn.hasEnded).toBe(true);
  expect(await listingStatus(server, browser)).toBe(401);
});

test.each([
  ["https://trec.example.com", "trec_sign_in=s; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax"],
  ["https://localhost:8443", "trec_sign_in_8443=s; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax"],
  ["http://127.0.0.1:7457", "trec_sign_in_7457=s; Max-Age=2592000; HttpOnly; SameSite=Lax"],
  ["http://trec.example.com", "trec_sign_in=s; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax"],
  ["null", "trec_sign_in=s; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax"],
])("the cookie for a page at %s", (origin, cookie) => {
  expect(signInCookie(origin, "s")).toBe(cookie);
});

describe("--user-header", () => {
  /** The member's name, or the status of a refusal. */
  async function nameAt({ url }: Server, user: string | string[], localAddress = "127.0.0.1") {
    const headers = { "X-User": user, "X-Forwarded-For": "127.0.0.2" };
    const [response] = await once(get(`${url}/api/v1/listing`, { headers, localAddress }), "response");
    return JSON.parse(String(await buffer(response))).member?.name ?? response.statusCode;
  }

  test("is believed only when configured, from that proxy, with one name", async () => {
    const flags = ["--user-header", "x-USER", "--trust-proxy", "127.0.0.2"];
    const [plain, server] = await Promise.all([serve(), serve({ flags })]);
    expect([await nameAt(plain, "someone"), await nameAt(server, "someone")]).toEqual([401, 401]);
    const users = [Buffer.from("名前@example.com").toString("latin1"), "", "(null)", ["one", "two"]];
    const names = await Promise.all(users.map((user) => nameAt(server, user, "127.0.0.2")));
    expect(names).toEqual(["名前@example.com", 401, 401, 401]);
  });

  test.each([
    ["private", "::ffff:127.0.0.1", true],
    ["private", "10.0.0.7", false],
    ["private,10.0.0.7", "10.0.0.7", true],
    ["10.0.0.7", "127.0.0.1", false],
  ])("with --trust-proxy %s, %s may name a user: %s", (proxies, address, isBelieved) => {
    expect(new Clients(proxies).isSignInProxy(address)).toBe(isBelieved);
  });

  test.concurrent.for([
    [["--user-header", "X-Forwarded-For"], "cannot take"],
    [["--user-header", "X-User:"], "cannot take"],
    [["--user-header", "X-User", "--trust-proxy", "none"], "needs a trusted proxy"],
  ])("refuses %j", async ([flags, message], { expect }) => {
    await expect(serve({ flags })).rejects.toThrow(message);
  });
});
