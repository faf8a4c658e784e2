import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, expect, test } from "vitest";
import { parseListen } from "../../src/server/server.ts";
import { databaseLocation, describeDatabase, openDatabase } from "../../src/server/store/open.ts";
import { Store } from "../../src/server/store/store.ts";
import { enrolToken } from "../../src/server/store/tokens.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { api, lines, openStream, reply, serve, stopServers } from "./serve.ts";

afterAll(stopServers);

test.concurrent("every reply is unlisted and uncached, and the log holds no token or id", async ({ expect }) => {
  const server = await serve({ flags: ["--public-url", "https://trec.example.com/team/"] });
  const { open, upload, call } = api(server.url, server.token);
  const id = await open();
  await upload(id, 1, [reply("a1", "**bold**"), { id: "a2", kind: "tool_result" }]);
  expect((await call("GET", `/shares/${id}`)).body.url).toBe(`https://trec.example.com/team/s/${id}`);
  const paths = ["/", "/healthz", `/s/${id}`, `/s/${id}/`, `/s/${id}/trace.json`, `/s/${id}/trace.md`];
  for (const path of [...paths, `/api/v1/shares/${id}/stream`, `/${id}/${server.token}`]) {
    for (const method of ["GET", "HEAD"]) {
      const { status, headers, body } = await fetch(server.url + path, { method });
      expect(status).toBe(path.includes(server.token) ? 404 : 200);
      expect(Object.fromEntries(headers)).toMatchObject({
        "cache-control": "no-store",
        "referrer-policy": "no-referrer",
        "x-robots-tag": "noindex, nofollow, noarchive",
      });
      await body?.cancel();
    }
  }
  expect(await (await fetch(`${server.url}/s/${id}/trace.md`)).text()).toContain("**bold**");
  const { stderr } = await server.stop();
  expect(stderr).toContain('"method":"POST","route":"/api/v1/shares/:id/entries","status":200');
  expect(stderr).not.toMatch(new RegExp(`${id}|${server.token}|"error"`));
  expect(stderr).toMatch(/^(?:\{.*\}\n)+$/);
});

test.concurrent("on SIGTERM it ends streams, finishes the upload in hand, and leaves one whole file", async ({
  expect,
}) => {
  const server = await serve();
  const { open } = api(server.url, server.token);
  const id = await open();
  const stream = await openStream(server.url, id);
  const headers = { Authorization: `Bearer ${server.token}`, Expect: "100-continue" };
  const upload = request(`${server.url}/api/v1/shares/${id}/entries?revision=1`, { method: "POST", headers });
  await once(upload, "continue");
  const stopped = server.stop();
  await expect.poll(() => stream.hasEnded).toBe(true);
  const [response] = await once(upload.end(lines([reply("a1")])), "response");
  expect([response.resume().statusCode, (await stopped).status]).toEqual([200, 0]);
  const copy = join(scratch(), "copy.db");
  copyFileSync(server.database, copy);
  expect(await api((await serve({ database: copy })).url).events(id)).toEqual([reply("a1")]);
});

test.concurrent("a full database refuses an upload, says why, and takes it when there is room", async ({ expect }) => {
  const database = await openDatabase(join(scratch(), "trec.db"));
  const [store, owner] = [new Store(database), await enrolToken(database.queries, "token", "test")];
  const { id } = await store.open(owner, { kind: "trace", key: "full" });
  const entries = [{ id: "a1", type: "event", digest: "", bytes: 60_000, body: "x".repeat(60_000) }];
  const allowPages = (count: number) => sql.raw(`pragma max_page_count = ${count}`).execute(database.queries);
  await allowPages(1);
  await expect(store.upload(owner, id, { revision: 1, entries })).rejects.toThrow("disk is full");
  await allowPages(1000);
  expect(await store.upload(owner, id, { revision: 1, entries })).toMatchObject({ stored: 1 });
  await database.close();
});

test.concurrent("says why it cannot start, and never shows a password", async ({ expect }) => {
  const notes = join(scratch(), "notes.txt");
  writeFileSync(notes, "These are not a database.\n".repeat(100));
  await expect(serve({ database: notes })).rejects.toThrow("file is not a database");
  expect(readFileSync(notes, "utf8")).toBe("These are not a database.\n".repeat(100));
  const { url } = await serve();
  await expect(serve({ port: new URL(url).port })).rejects.toThrow("another program listens there");
  const failure = await serve({ database: `postgres://me:hunter22@/trec?host=${scratch()}` }).catch(String);
  expect(failure).toMatch(/Cannot open the database postgres:\/\/\/trec: /);
  expect(failure).not.toContain("hunter22");
});

test.each([
  "postgres:///trec?user=me@corp&password=hunter22",
  "postgres://me:hunter22?x@/trec",
  "postgres://me:x@hunter22@/trec",
  "postgresql+psycopg://me:hunter22@/trec",
  "dbname=trec password=hunter22",
])("shows no password of --database %s, and takes it for no file", (given) => {
  const shown = () => {
    try {
      return describeDatabase(databaseLocation(given));
    } catch (error) {
      return error.code;
    }
  };
  expect(shown()).toMatch(/^(?:bad_database|postgres:\/\/(?:…|\/trec))$/);
});

test.concurrent("admin lists tokens and shares, and wants an id for a name that two have", async ({ expect }) => {
  const server = await serve();
  const [token] = [await server.addToken("ci"), await server.addToken("ci")];
  const id = await api(server.url, token).open();
  const listed = await server.admin("token", "list");
  expect(listed.stdout).toMatch(/^ID +NAME .*\n\w{12} {2}device .*\n\w{12} {2}ci /);
  expect(listed.stdout).not.toContain(token);
  const { shares } = JSON.parse((await server.admin("share", "list", "--json")).stdout);
  expect(shares).toMatchObject([{ id, token: { name: "ci" } }]);
  expect(await server.admin("token", "revoke", "ci")).toMatchObject({ status: 2 });
  expect(await server.admin("token", "revoke", shares[0].token.id)).toMatchObject({ status: 0 });
  expect(await server.admin("share", "delete", "A".repeat(24))).toMatchObject({ status: 3 });
  expect(await server.admin("share", "revoke", id)).toMatchObject({ status: 2 });
  const slip = join(scratch(), "slip.db");
  expect([(await trec(["admin", "share", "list", "--database", slip])).status, existsSync(slip)]).toEqual([3, false]);
});

test.each([
  ["8080", { host: "127.0.0.1", port: 8080 }],
  [":8080", { host: "127.0.0.1", port: 8080 }],
  ["0.0.0.0:80", { host: "0.0.0.0", port: 80 }],
  ["[::1]:0", { host: "::1", port: 0 }],
])("reads --listen %s", (text, address) => {
  expect(parseListen(text)).toEqual(address);
  expect(() => parseListen(`${text}99999`)).toThrow("Cannot listen on");
});
