/** Every route, as each kind of reader. A new route fails here until it has a row. */

import { beforeAll, describe, expect, test } from "vitest";
import { createApp } from "../../src/server/http/app.ts";
import { DATABASES, useDatabases } from "./databases.ts";
import { bearer, JSON_TYPE, newCode, sharePrompts, signIn } from "./members.ts";
import { reply, type Server, serve } from "./serve.ts";

const READERS = ["stranger", "revoked token", "revoked browser", "browser", "proxy's user", "member", "owner"] as const;
type Reader = (typeof READERS)[number];

/** The status that each of `READERS` gets, in order. Browsers are signed in with the owner's token, or a revoked one. */
const ANYONE = [200, 200, 200, 200, 200, 200, 200];
const READING = [404, 404, 404, 200, 200, 200, 200];
const LISTING = [401, 401, 401, 200, 200, 200, 200];
const ANY_TOKEN = [401, 401, 401, 401, 401, 200, 200];
const OWNER = [401, 401, 401, 401, 401, 403, 200];

interface Row {
  route: string;
  /** With a private share as `:id`. */
  statuses: number[];
  /** With a public share, if they differ. */
  ifPublic?: number[];
  file?: string;
  body?(server: Server): object | Promise<object>;
}

const ROWS: Row[] = [
  { route: "GET /healthz", statuses: ANYONE },
  { route: "GET /", statuses: ANYONE },
  { route: "GET /sign-in", statuses: ANYONE },
  { route: "POST /sign-in", statuses: ANYONE, body: async (server) => ({ code: await newCode(server, server.token) }) },
  { route: "POST /sign-out", statuses: ANYONE, body: () => ({}) },
  { route: "GET /api/v1/listing", statuses: LISTING },
  { route: "GET /s/:id", statuses: READING, ifPublic: ANYONE },
  { route: "GET /s/:id/", statuses: READERS.map(() => 302) },
  { route: "GET /s/:id/:file", file: "trace.json", statuses: READING, ifPublic: ANYONE },
  { route: "GET /s/:id/:file", file: "trace.md", statuses: READING, ifPublic: ANYONE },
  { route: "GET /s/:id/:file", file: "other.txt", statuses: READERS.map(() => 404) },
  { route: "GET /api/v1/shares/:id/changes", statuses: READING, ifPublic: ANYONE },
  { route: "GET /api/v1/shares/:id/stream", statuses: READING, ifPublic: ANYONE },
  { route: "GET /api/v1/server", statuses: ANY_TOKEN },
  { route: "POST /api/v1/sign-in-links", statuses: ANY_TOKEN },
  { route: "GET /api/v1/shares", statuses: ANY_TOKEN },
  { route: "POST /api/v1/shares", statuses: ANY_TOKEN, body: () => ({ kind: "trace", key: "another" }) },
  { route: "GET /api/v1/shares/:id", statuses: OWNER },
  { route: "PATCH /api/v1/shares/:id", statuses: OWNER, body: () => ({ private: false }) },
  { route: "DELETE /api/v1/shares/:id", statuses: OWNER },
  { route: "GET /api/v1/shares/:id/digests", statuses: OWNER },
  { route: "POST /api/v1/shares/:id/entries", statuses: OWNER, body: () => reply("b1") },
  {
    route: "POST /api/v1/shares/:id/entries/private",
    statuses: OWNER,
    ifPublic: [401, 401, 401, 401, 401, 403, 409],
    body: () => reply("b1"),
  },
];

test("every route has a row", () => {
  const { routes } = createApp({ store: {}, access: { headers: [] } } as never);
  // Two are middleware, for every path.
  const listed = routes.map(({ method, path }) => `${method} ${path}`);
  expect(listed.sort()).toEqual(["ALL /*", "ALL /*", ...new Set(ROWS.map(({ route }) => route))].sort());
});

const databases = useDatabases();

describe.each(DATABASES)("on %s", (name) => {
  const TITLE = "Plan the merger";
  let server: Server;
  let headersOf: Record<Reader, object>;
  beforeAll(async () => {
    server = await serve({ database: await databases.create(name), flags: ["--user-header", "X-User"] });
    const [member, former] = await Promise.all([server.addToken("member"), server.addToken("former")]);
    headersOf = {
      stranger: {},
      "revoked token": bearer(former),
      "revoked browser": await signIn(server, former),
      browser: {},
      "proxy's user": { "X-User": "someone" },
      member: bearer(member),
      owner: bearer(server.token),
    };
    await server.admin("token", "revoke", "former");
  });

  async function ask({ route, file = "", body }: Row, reader: Reader, id: string, otherMethod?: string) {
    const [method, path] = route.replace(":id", id).replace(":file", file).split(" ");
    // A browser is signed in anew, since some routes sign it out.
    const identity = reader === "browser" ? await signIn(server, server.token) : headersOf[reader];
    const response = await fetch(`${server.url}${path}?revision=2`, {
      method: otherMethod ?? method,
      headers: { ...JSON_TYPE, ...identity },
      body: body && JSON.stringify(await body(server)),
      redirect: "manual",
    });
    const { date, "set-cookie": _, ...headers } = Object.fromEntries(response.headers);
    const text =
      headers["content-type"] === "text/event-stream" ? await response.body?.cancel() : await response.text();
    return { status: response.status, headers: JSON.stringify(headers).replace(id, "ID"), text: text ?? "" };
  }

  test.each(ROWS.map((row) => [`${row.route} ${row.file ?? ""}`, row] as const))("%s", async (_, row) => {
    for (const isPrivate of [true, false]) {
      const id = await sharePrompts(server, server.token, { private: isPrivate }, TITLE);
      const statuses = [];
      for (const reader of READERS) {
        const answer = await ask(row, reader, id);
        statuses.push(answer.status);
        expect(answer.headers).toContain('"cache-control":"no-store"');
        expect(answer.headers).toContain('"vary":"authorization, cookie, x-user"');
        expect(answer.headers).not.toContain("access-control");
        if (!isPrivate || !/stranger|revoked/.test(reader)) continue;
        expect(answer.text).not.toContain(TITLE);
        // Byte for byte what a share that never existed gets.
        for (const method of row.route.startsWith("GET") ? ["GET", "HEAD"] : [undefined]) {
          expect(await ask(row, reader, id, method)).toEqual(await ask(row, reader, "A".repeat(24), method));
        }
      }
      expect(statuses).toEqual((!isPrivate && row.ifPublic) || row.statuses);
    }
  });

  test("a stranger's page does not tell that a private share is a recording", async () => {
    const id = await sharePrompts(server, server.token, { private: true, kind: "recording" });
    const page = { route: "GET /s/:id", statuses: READING };
    expect(await ask(page, "stranger", id)).toEqual(await ask(page, "stranger", "A".repeat(24)));
    expect((await ask(page, "member", id)).text).toContain("<title>Terminal recording");
  });
});
