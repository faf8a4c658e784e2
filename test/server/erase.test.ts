/** What is replaced or deleted is gone from SQLite's files, and not only from its answers. */

import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import Sqlite from "libsql";
import { afterAll, expect, test, vi } from "vitest";
import { Disk } from "../../src/server/store/disk.ts";
import { eraseDeleted } from "../../src/server/store/eraser.ts";
import { openSqlite } from "../../src/server/store/sqlite.ts";
import { api, reply, type Server, serve, stopServers } from "./serve.ts";

afterAll(stopServers);

function bytesOf({ database }: Server): string {
  const folder = dirname(database);
  return readdirSync(folder)
    .filter((file) => !file.endsWith("-reserve"))
    .map((file) => readFileSync(join(folder, file), "latin1"))
    .join("");
}

/** Deleting any share as the operator returns once all that is deleted is erased. */
async function erased(server: Server): Promise<void> {
  const { stdout } = await server.admin("share", "delete", await api(server.url, server.token).open(), "--json");
  expect(JSON.parse(stdout).erased).toBe(true);
}

test.concurrent("compacting leaves no copy of the entries that lay between the erased ones", async ({ expect }) => {
  const server = await serve();
  const { open, upload, events } = api(server.url, server.token);
  const id = await open();
  // With rows of such sizes mixed like this, plain deletes leave copies of their neighbours.
  const words = [...Array(10).fill("<first>"), ...Array(3).fill("<second>"), ...Array(3).fill("<kept>")];
  const sizes = fc.sample(fc.noBias(fc.integer({ min: 1, max: 150 })), 32_000);
  const all = sizes.map((size, i) => reply(`e${100_000 + i}`, words[i % words.length].repeat(size)));
  const having = (word: string) => all.filter(({ text }) => text.startsWith(word));
  async function send(revision: number, entries: object[]): Promise<void> {
    for (let at = 0; at < entries.length; at += 4000) await upload(id, revision, entries.slice(at, at + 4000));
  }
  const remove = (word: string) =>
    send(
      2,
      having(word).map(({ id }) => ({ remove: id })),
    );
  await send(1, all);
  const fullBytes = statSync(server.database).size;
  await remove("<first>");
  await erased(server);
  expect(statSync(server.database).size).toBeLessThan(fullBytes);
  await remove("<second>");
  await erased(server);
  expect([...new Set(bytesOf(server).match(/<(?:first|second|kept)>/g))]).toEqual(["<kept>"]);
  expect(await events(id)).toEqual(having("<kept>"));
});

test.concurrent("no older body stays, however rows were mixed", async ({ expect }) => {
  const server = await serve();
  const { open, upload, call } = api(server.url, server.token);
  const shares = await Promise.all([open(), open(), open()]);
  const marks = shares.map(() => new Map<string, string>());
  const batch = fc.uniqueArray(fc.tuple(fc.nat(120), fc.nat(60)), { selector: ([id]) => id, minLength: 1 });
  let count = 0;
  for (const [turn, [which, rows]] of fc.sample(fc.tuple(fc.nat(2), batch), 400).entries()) {
    const events = rows.map(([id, size]) => {
      marks[which].set(`e${id}`, `<mark${++count}>`);
      return reply(`e${id}`, `<mark${count}>`.repeat(size > 57 ? 2000 : size + 1));
    });
    await upload(shares[which], turn, events);
    if (turn % 200 === 199) {
      await call("DELETE", `/shares/${shares[which]}`);
      [shares[which], marks[which]] = [await open(), new Map()];
      await erased(server);
    }
    if (turn % 10 !== 9) continue;
    const standing = new Set(marks.flatMap((share) => [...share.values()]));
    expect([...new Set(bytesOf(server).match(/<mark\d+>/g))].filter((mark) => !standing.has(mark))).toEqual([]);
  }
});

test("a deleted or expired share leaves nothing, and neither does a token", async () => {
  const server = await serve();
  const { open, upload, call } = api(server.url, server.token);
  const ids = [await open({ key: "session-name" }), await open(), await open()];
  for (const [i, id] of ids.entries()) await upload(id, 1, [reply("a1", `private words ${i}`)]);
  expect(bytesOf(server)).toMatch(/private words 0/);
  await call("DELETE", `/shares/${ids[0]}`);
  await expect.poll(() => bytesOf(server).includes("private words 0")).toBe(false);
  await server.admin("share", "delete", ids[1]);
  expect(bytesOf(server)).not.toMatch(/private words [01]|session-name/);
  await call("PATCH", `/shares/${ids[2]}`, { expiresInMs: 1 });
  await server.stop("SIGKILL");
  await server.restart();
  const texts = ["private words", server.token.slice(5), ...ids];
  await expect.poll(() => texts.filter((text) => bytesOf(server).includes(text))).toEqual([]);
  expect(statSync(server.database).mode & 0o777).toBe(0o600);
});

test.concurrent("a reader in another process, such as a backup, only delays it", async ({ expect }) => {
  const server = await serve();
  const { open, upload, call } = api(server.url, server.token);
  const id = await open();
  await upload(id, 1, [reply("a1", "private words")]);
  const backup = new Sqlite(server.database);
  backup.exec("begin; select count(*) from entries");
  expect((await call("DELETE", `/shares/${id}`)).status).toBe(200);
  backup.exec("commit");
  await expect.poll(() => bytesOf(server).includes("private words")).toBe(false);
  backup.close();
});

test.concurrent("the file shrinks once most of it is deleted", async ({ expect }) => {
  const server = await serve();
  const { open, upload, call, events } = api(server.url, server.token);
  const [large, small] = [await open(), await open()];
  for (let turn = 0; turn < 4; turn++) {
    const batch = Array.from({ length: 160 }, (_, i) => reply(`e${turn}.${i}`, "x".repeat(60_000)));
    await upload(large, turn, batch);
    await upload(small, turn, [reply(`a${turn}`)]);
  }
  await call("DELETE", `/shares/${large}`);
  await expect.poll(() => statSync(server.database).size).toBeLessThan(4e6);
  expect(await events(small)).toHaveLength(4);
});

test("on a disk that is short of room, the rows of a small deleted share are compacted too", async () => {
  const server = await serve();
  const { open, upload, call } = api(server.url, server.token);
  const [kept, deleted] = [await open(), await open()];
  const batch = (turn) => Array.from({ length: 1000 }, (_, i) => reply(`e${turn}.${i}`, "x".repeat(1000)));
  for (let turn = 0; turn < 15; turn++) await upload(kept, 1, batch(turn));
  for (let turn = 0; turn < 6; turn++) await upload(deleted, 1, batch(turn));
  await call("DELETE", `/shares/${deleted}`);
  await erased(server);
  await server.stop();

  const database = openSqlite(server.database);
  expect(await database.compact(256)).toBe(false);
  const before = statSync(server.database).size;
  // Only the reserve is left.
  const fits = vi.spyOn(Disk.prototype, "fits").mockImplementation((_, mayUseReserve) => mayUseReserve);
  await eraseDeleted(database).finally(() => fits.mockRestore());
  await database.close();
  expect(before - statSync(server.database).size).toBeGreaterThan(2e6);
});
