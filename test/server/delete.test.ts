/** A deleted share is gone at once, however long erasing it takes. */

import { dirname } from "node:path";
import Sqlite from "libsql";
import pg from "pg";
import { describe, expect, test } from "vitest";
import { countEntries, DATABASES, isPostgres, useDatabases } from "./databases.ts";
import { api, folderBytes, openStream, reply, type Server, serve } from "./serve.ts";

const databases = useDatabases();

/** Uploads events of about 1 KB. */
async function fill({ url, token }: Server, id: string, thousands: number): Promise<void> {
  for (let turn = 0; turn < thousands; turn++) {
    const events = Array.from({ length: 1000 }, (_, i) => reply(`e${turn}.${i}`, "private ".repeat(120)));
    expect((await api(url, token).upload(id, 1, events)).status).toBe(200);
  }
}

/** Keeps erasing from finishing, as a backup or a lock on one entry does. Gives what lets it go on. */
async function holdUpErasing(database: string): Promise<() => unknown> {
  if (!isPostgres(database)) {
    const backup = new Sqlite(database, { timeout: 5000 });
    backup.exec("begin; select count(*) from entries");
    return () => backup.exec("commit");
  }
  const client = new pg.Client(database).on("error", () => {});
  await client.connect();
  await client.query("begin; select 1 from entries where id = 'e0.500' for update");
  return () => client.end();
}

describe.each(DATABASES)("on %s", (name) => {
  test.each(["its owner", "an expiry", "the operator"])(
    "a share deleted by %s is gone while erasing is held up, and erasing resumes after kill -9",
    async (cause) => {
      const server = await serve({ database: await databases.create(name), flags: ["--quota-mb", "3"] });
      const { open, upload, call, events } = api(server.url, server.token);
      const id = await open({ key: "session" });
      await fill(server, id, 2);
      const stream = await openStream(server.url, id);
      const resume = await holdUpErasing(server.database);
      const deleting = cause === "the operator" && server.admin("share", "delete", id);
      if (cause === "its owner") expect((await call("DELETE", `/shares/${id}`)).status).toBe(200);
      if (cause === "an expiry") await call("PATCH", `/shares/${id}`, { expiresInMs: 1 });

      await expect.poll(() => stream.text).toMatch(/event: deleted\ndata: {}\n\n$/);
      const headers = { Authorization: `Bearer ${server.token}` };
      const pages = ["", "/trace.json", "/trace.md"].map((path) => `/s/${id}${path}`);
      const routes = ["", "/changes", "/stream", "/digests"].map((path) => `/api/v1/shares/${id}${path}`);
      for (const path of [...pages, ...routes]) expect((await fetch(server.url + path, { headers })).status).toBe(404);
      expect((await call("GET", "/shares")).body.shares).toEqual([]);
      const next = await open({ key: "session" });
      expect(next).not.toBe(id);
      const large = Array.from({ length: 40 }, (_, i) => reply(`n${10 + i}`, "x".repeat(60_000)));
      expect((await upload(next, 1, large)).status).toBe(200);
      expect(await countEntries(server.database)).toBeGreaterThan(40);

      await server.stop("SIGKILL");
      await resume();
      await server.restart();
      await expect.poll(() => countEntries(server.database)).toBe(40);
      expect(await events(next)).toEqual(large);
      if (deleting) expect((await deleting).status).toBe(0);
    },
  );

  test("with no server running, the operator's delete erases the share before it returns", async () => {
    const server = await serve({ database: await databases.create(name) });
    const id = await api(server.url, server.token).open();
    await fill(server, id, 2);
    await server.stop();
    const { stdout } = await server.admin("share", "delete", id, "--json");
    expect([JSON.parse(stdout), await countEntries(server.database)]).toEqual([{ id, deleted: true, erased: true }, 0]);
  });
});

test("erasing 25 MB from SQLite takes under 3 MB more, and gives the room back", async () => {
  const server = await serve();
  const { open, call } = api(server.url, server.token);
  const id = await open();
  await fill(server, id, 25);
  const folder = dirname(server.database);
  const before = folderBytes(folder);
  let peak = before;
  const sampler = setInterval(() => {
    peak = Math.max(peak, folderBytes(folder));
  }, 1);
  await call("DELETE", `/shares/${id}`);
  await expect
    .poll(() => folderBytes(folder), { timeout: 50_000 })
    .toBeLessThan(12e6)
    .finally(() => clearInterval(sampler));
  expect(peak - before).toBeLessThan(3e6);
});
