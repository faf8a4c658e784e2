/** The one suite that both databases must pass. */

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Sqlite from "libsql";
import { beforeAll, describe, expect, test } from "vitest";
import { run } from "../support/cli.ts";
import { lacks } from "../support/programs.ts";
import { countEntries, DATABASES, useDatabases } from "./databases.ts";
import { query } from "./postgres.ts";
import { api, hostedTrace, largeEvents, lines, openStream, reply, type Server, serve } from "./serve.ts";

const fixture = (name: string) => join(import.meta.dirname, "../fixtures/server", name);

const databases = useDatabases();

describe.each(DATABASES)("on %s", (name) => {
  const newDatabase = () => databases.create(name);
  let server: Server;
  let owner: ReturnType<typeof api>;
  beforeAll(async () => {
    server = await serve({ database: await newDatabase() });
    owner = api(server.url, server.token);
  });

  test("a key has one share, until it is superseded or deleted", async () => {
    const [first, ...racers] = await Promise.all([1, 2, 3].map(() => owner.open({ key: "one" })));
    expect(first).toMatch(/^[A-Za-z0-9]{24}$/);
    expect(racers).toEqual([first, first]);
    const second = await owner.open({ key: "one", supersedes: first });
    expect(await owner.open({ key: "one", supersedes: first })).toBe(second);
    await owner.call("DELETE", `/shares/${second}`);
    expect(new Set([first, second, await owner.open({ key: "one" })]).size).toBe(3);
    expect((await owner.call("GET", `/shares/${first}`)).body.key).toBe(null);
  });

  test("a repeat changes nothing, and the highest revision wins", async () => {
    const id = await owner.open();
    expect((await owner.upload(id, 2, [reply("a1"), reply("a2")])).body).toEqual({ stored: 2, stale: 0, cursor: 2 });
    expect((await owner.upload(id, 2, [reply("a1"), reply("a2")])).body).toEqual({ stored: 0, stale: 0, cursor: 2 });
    expect((await owner.upload(id, 1, [reply("a1", "old")])).body).toEqual({ stored: 0, stale: 1, cursor: 2 });
    await owner.upload(id, 3, [reply("a1", "new"), { remove: "a2" }]);
    await owner.upload(id, 2, [reply("a2")]);
    expect(await owner.events(id)).toEqual([reply("a1", "new")]);
    expect((await owner.call("GET", `/shares/${id}`)).body).toMatchObject({ events: 1, revision: 3, cursor: 4 });
  });

  test("uploads in any order, with repeats, end the same, and any text comes back whole", async () => {
    const text = fc.oneof(fc.string({ unit: "binary" }), fc.constant("\0\ud800\u2028'); drop table entries; --"));
    const ids = fc.constantFrom("B", "a", "a-1", "a.b", "a1", "a_", "s.X.a1");
    const batches = fc.array(fc.dictionary(ids, fc.option(text)), { minLength: 1, maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(batches, async (batches) => {
        const id = await owner.open();
        const sends = batches.map((batch, revision) => () => {
          const entries = Object.entries(batch).map(([id, text]) => (text === null ? { remove: id } : reply(id, text)));
          return owner.upload(id, revision, entries);
        });
        await Promise.all([...sends.toReversed(), ...sends].map((send) => send()));
        const last: Record<string, string | null> = Object.assign({}, ...batches);
        const kept = Object.keys(last).filter((id) => last[id] !== null);
        expect(await owner.events(id)).toEqual(kept.sort().map((id) => reply(id, last[id] ?? "")));
      }),
      { numRuns: 15 },
    );
  });

  test("a request with one bad line stores none", async () => {
    const id = await owner.open();
    const { status, body } = await owner.call("POST", `/shares/${id}/entries?revision=1`, `${lines([reply("a1")])}{`);
    expect([status, body.error.message]).toEqual([400, "Line 2 is not a JSON object in UTF-8."]);
    expect(await owner.events(id)).toEqual([]);
  });

  test("5,000 events of an unknown kind go in at once, and come out in pages", async () => {
    const id = await owner.open();
    const events = Array.from({ length: 5000 }, (_, i) => ({ id: `e${10_000 + i}`, kind: "later", rows: [[i]] }));
    expect((await owner.upload(id, 1, events)).body.stored).toBe(5000);
    const pages = [];
    for (let page = { cursor: 0, more: true, entries: [] }; page.more; pages.push(page.entries)) {
      page = (await api(server.url).call("GET", `/shares/${id}/changes?after=${page.cursor}`)).body;
    }
    expect(pages.length).toBe(5);
    expect(pages.flat()).toEqual(events);
    expect(await owner.events(id)).toEqual(events);
  });

  test("a missing, wrong, revoked or other token can write and delete nothing", async () => {
    const [revoked, other] = await Promise.all([server.addToken("leaver"), server.addToken()]);
    const id = await api(server.url, revoked).open({ key: "theirs" });
    await api(server.url, revoked).upload(id, 1, [reply("a1")]);
    expect((await server.admin("token", "revoke", "leaver")).status).toBe(0);
    for (const token of [undefined, "", `${other}x`, revoked, other]) {
      const { call, upload } = api(server.url, token);
      const answers = await Promise.all([
        upload(id, 9, [reply("a1", "changed"), reply("a2")]),
        call("PATCH", `/shares/${id}`, { expiresInMs: 1 }),
        call("DELETE", `/shares/${id}`),
        call("GET", `/shares/${id}/digests`),
      ]);
      expect(answers.map(({ status }) => status)).toEqual(Array(4).fill(token === other ? 403 : 401));
      const opened = await call("POST", "/shares", { kind: "trace", key: "theirs", supersedes: id });
      expect(opened.status).toBe(token === other ? 200 : 401);
      expect(opened.body.id).not.toBe(id);
    }
    expect(await owner.events(id)).toEqual([reply("a1")]);
    expect((await api(server.url, other).call("GET", "/shares")).body.shares).toHaveLength(1);
  });

  test("a stream resumes from its last id, and ends when the operator deletes the share", async () => {
    const id = await owner.open({ live: true });
    await owner.upload(id, 1, [reply("a1"), reply("a2")]);
    const stream = await openStream(server.url, id, { "Last-Event-ID": "1" });
    await expect.poll(stream.messages).toMatchObject([{ entries: [reply("a2")], cursor: 2, more: false, live: true }]);
    await owner.upload(id, 2, [reply("a1", "again")]);
    await expect.poll(() => stream.messages()[1]?.entries).toEqual([reply("a1", "again")]);
    await owner.call("PATCH", `/shares/${id}`, { live: false });
    await expect.poll(() => stream.messages()[2]).toMatchObject({ entries: [], cursor: 3, more: false, live: false });
    expect((await server.admin("share", "delete", `${server.url}/s/${id}`)).status).toBe(0);
    await expect.poll(() => stream.hasEnded, { timeout: 10_000 }).toBe(true);
    expect(stream.text).toMatch(/event: deleted\ndata: {}\n\n$/);
    expect((await owner.upload(id, 3, [reply("a3")])).status).toBe(404);
  });

  test("a share that expires ends its streams, and gives its key up", async () => {
    const id = await owner.open({ key: "brief" });
    const stream = await openStream(server.url, id);
    await owner.call("PATCH", `/shares/${id}`, { expiresInMs: 200 });
    await expect.poll(() => stream.hasEnded, { timeout: 8000 }).toBe(true);
    for (const path of [`/s/${id}`, `/s/${id}/trace.json`, `/s/${id}/trace.md`, `/api/v1/shares/${id}/changes`]) {
      expect((await fetch(server.url + path)).status).toBe(404);
    }
    expect(await owner.open({ key: "brief" })).not.toBe(id);
  });

  test("the quota refuses new events, takes corrections, and is freed by a delete", async () => {
    const small = await serve({ database: await newDatabase(), flags: ["--quota-mb", "1"] });
    const { open, upload, call, events } = api(small.url, small.token);
    const id = await open();
    await upload(id, 1, [...largeEvents(17), reply("secret", "short")]);
    const refused = await upload(id, 2, [reply("tiny"), ...largeEvents(1, 17)]);
    expect([refused.status, refused.headers.get("Retry-After")]).toEqual([507, "3600"]);
    expect(await events(id)).toHaveLength(18);
    expect((await upload(id, 3, [reply("secret", "y".repeat(60_000))])).status).toBe(200);
    await call("DELETE", `/shares/${id}`);
    expect((await upload(await open(), 1, largeEvents(17))).status).toBe(200);
  });

  test("a share is stuck from a refused upload until one that adds something, and its readers are told", async () => {
    const small = await serve({ database: await newDatabase(), flags: ["--quota-mb", "1"] });
    const { open, upload, call } = api(small.url, small.token);
    const [id, other] = [await open({ live: true }), await open()];
    await upload(other, 1, largeEvents(17));
    await upload(id, 1, [reply("a1")]);
    const stream = await openStream(small.url, id);
    const told = async () => [
      (await call("GET", `/shares/${id}`)).body.stuck,
      (await call("GET", `/shares/${id}/changes`)).body.stuck,
      stream.messages().at(-1)?.stuck,
    ];
    await expect.poll(told).toEqual([null, null, null]);
    expect((await upload(id, 2, largeEvents(1))).status).toBe(507);
    const stuck = Array(3).fill("the owner's quota on this server is full");
    await expect.poll(told).toEqual(stuck);
    await upload(id, 3, [reply("a1", "corrected")]);
    await call("PATCH", `/shares/${id}`, { live: true });
    expect(await told()).toEqual(stuck);
    expect((await call("GET", `/shares/${other}`)).body.stuck).toBe(null);

    // An expiry frees the quota without waiting for the sweep.
    await call("PATCH", `/shares/${other}`, { expiresInMs: 1 });
    await expect.poll(async () => (await call("GET", `/shares/${other}`)).status).toBe(404);
    expect((await upload(id, 4, largeEvents(1))).status).toBe(200);
    await expect.poll(told).toEqual([null, null, null]);
  });

  test.skipIf(lacks("prlimit"))(
    "a full disk refuses an upload and makes its share stuck, until there is room",
    async () => {
      const full = await serve({ database: await newDatabase() });
      const { open, upload, call } = api(full.url, full.token);
      const id = await open();
      const limitFiles = (bytes: string) => run(["prlimit", `--pid=${full.running.child.pid}`, `--fsize=${bytes}:`]);
      const refuseRows = `create function refuse() returns trigger language plpgsql as 'begin raise disk_full; end';
      create trigger refuse before insert on entries execute function refuse()`;
      await (name === "SQLite" ? limitFiles("500000") : query(full.database, refuseRows));
      const { status, body } = await upload(id, 1, largeEvents(20));
      expect([status, body.error.code]).toEqual([507, "disk_full"]);
      expect((await call("GET", `/shares/${id}`)).body).toMatchObject({
        events: 0,
        stuck: "the server's disk is full",
      });
      await (name === "SQLite" ? limitFiles("unlimited") : query(full.database, "drop trigger refuse on entries"));
      await upload(id, 1, largeEvents(20));
      expect((await call("GET", `/shares/${id}`)).body).toMatchObject({ events: 20, stuck: null });
    },
  );

  test.each([1, 2])("opens a version %i database whole, and refuses a newer one", async (version) => {
    const database = await newDatabase();
    if (name === "SQLite") copyFileSync(fixture(`v${version}.db`), database);
    else await query(database, readFileSync(fixture(`v${version}.sql`), "utf8"));
    const old = await serve({ database });
    const { call, upload } = api(old.url, "fixture-token");
    const [share] = (await call("GET", "/shares")).body.shares;
    expect(share).toMatchObject({ key: "fixture-session", events: 2, revision: 2, cursor: 6 });
    expect(await hostedTrace(`${old.url}/s/${share.id}`)).toBe(readFileSync(fixture("v1-trace.txt"), "utf8"));
    expect((await upload(share.id, 3, [reply("a2"), reply("a4")])).body).toEqual({ stored: 2, stale: 0, cursor: 8 });
    expect(share.stuck).toBe(version === 1 ? null : "the owner's quota on this server is full");
    await call("DELETE", `/shares/${share.id}`);
    await expect.poll(() => countEntries(database)).toBe(0);
    await old.stop();

    const newer = "insert into trec_schema select max(version) + 1 from trec_schema";
    await (name === "SQLite" ? new Sqlite(database).exec(newer) : query(database, newer));
    await expect(serve({ database })).rejects.toThrow(/The database has version \d+, and this trec reads up to/);
  });

  test("what was acknowledged survives kill -9, and a revoked device token stays revoked", async () => {
    const doomed = await serve({ database: await newDatabase() });
    const { open, upload, events } = api(doomed.url, doomed.token);
    const id = await open();
    await doomed.admin("token", "add");
    await upload(id, 1, [reply("a1")]);
    await doomed.stop("SIGKILL");
    await doomed.admin("token", "revoke", "device");
    await doomed.restart();
    expect(await events(id)).toEqual([reply("a1")]);
    expect((await upload(id, 2, [reply("a2")])).status).toBe(401);
  });
});

test.skipIf(!DATABASES.includes("PostgreSQL"))(
  "replicas start together, and pass events on after losing their connections",
  async () => {
    const database = await databases.create("PostgreSQL");
    const [one, two] = await Promise.all([serve({ database }), serve({ database })]);
    const { open, upload, call } = api(one.url, one.token);
    const id = await open();
    const stream = await openStream(two.url, id);
    await upload(id, 1, [reply("a1")]);
    await expect.poll(() => stream.text, { timeout: 10_000 }).toContain("text of a1");

    const theirs = "datname = current_database() and application_name = 'trec'";
    await query(database, `select pg_terminate_backend(pid, 5000) from pg_stat_activity where ${theirs}`);
    await expect.poll(async () => (await upload(id, 2, [reply("a2")])).status).toBe(200);
    await expect.poll(() => stream.text, { timeout: 10_000 }).toContain("text of a2");

    await call("DELETE", `/shares/${id}`);
    await expect.poll(() => stream.hasEnded, { timeout: 10_000 }).toBe(true);
    await expect.poll(() => query(database, "select id from entries union select id from hosted_shares")).toEqual([]);
  },
);
