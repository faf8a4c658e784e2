/** What a member's front page lists and finds. */

import { beforeAll, describe, expect, test } from "vitest";
import { DATABASES, useDatabases } from "./databases.ts";
import { prompt, sharePrompts } from "./members.ts";
import { api, reply, type Server, serve } from "./serve.ts";

const databases = useDatabases();

describe.each(DATABASES)("on %s", (name) => {
  let server: Server;
  let other: string;
  beforeAll(async () => {
    server = await serve({ database: await databases.create(name) });
    other = await server.addToken("build-bot");
  });
  const list = (query: Record<string, string>, token = server.token) =>
    api(server.url, token).call("GET", `/listing?${new URLSearchParams(query)}`);
  const find = async (q: string, token?: string) => (await list({ q }, token)).body.shares;
  const titles = async (q: string, token?: string) => (await find(q, token)).map(({ title }) => title);

  test("has the private shares and one's own, and never another's public link", async () => {
    await sharePrompts(server, server.token, {}, "My public");
    await sharePrompts(server, server.token, { private: true }, "My private");
    const unlisted = await sharePrompts(server, other, {}, "Their public");
    const listed = await sharePrompts(server, other, { private: true, live: true }, "Their private");
    expect(await find("")).toMatchObject([
      { id: listed, title: "Their private", owner: "build-bot", own: false, private: true, live: true, events: 1 },
      { title: "My private", own: true, private: true, context: ["Claude Code", "checkout-v2", "/work/shop"] },
      { title: "My public", own: true, private: false },
    ]);
    expect([await find("Their public"), await find(unlisted)]).toEqual([[], []]);
    expect(await titles("", other)).toEqual(["Their private", "Their public", "My private"]);
    await api(server.url, other).call("PATCH", `/shares/${listed}`, { private: false });
    expect(await find("Their")).toEqual([]);
  });

  test("finds every word in any case, in titles, prompts, branches and owners, and takes none as a pattern", async () => {
    await sharePrompts(server, other, { private: true }, "Réparer le CAFÉ", "Then give a 100% refund_rate \0 漢字");
    for (const q of ["café réparer", "cafe\u0301", "漢字", "100% BUILD-BOT", "checkout-v2  refund_"]) {
      expect([q, await titles(q)]).toEqual([q, ["Réparer le CAFÉ"]]);
    }
    for (const q of ["café absent", "r%r", "r_parer", ".*", "' or 1=1 --"]) expect(await titles(q)).toEqual([]);
    expect((await find("refund"))[0].excerpt).toContain("give a 100% refund_rate");
    expect([(await list({ q: "x".repeat(201) })).status, (await list({ before: "x" })).status]).toEqual([400, 400]);
  });

  test("follows what is replaced, taken out, expired and deleted", async () => {
    const { upload, call } = api(server.url, server.token);
    const id = await sharePrompts(server, server.token, { private: true }, "Oust the chairman", "Order biscuits");
    await upload(id, 2, [{ remove: "a0" }]);
    expect([await titles("chairman"), await titles("biscuits")]).toEqual([[], ["Order biscuits"]]);
    await upload(id, 3, [{ id: "b", kind: "title", text: "Catering" }, prompt("a1", "Order scones")]);
    expect([await titles("biscuits"), await titles("scones")]).toEqual([[], ["Catering"]]);
    await call("PATCH", `/shares/${id}`, { expiresInMs: 1 });
    await expect.poll(() => titles("scones")).toEqual([]);
  });

  test("reads entries that another client laid out, and passes over damaged ones", async () => {
    const { open, upload, call } = api(server.url, server.token);
    const id = await open({ private: true, key: "handmade" });
    await upload(id, 1, [{ meta: { session: 7 } }, { id: "a", kind: "prompt", text: 7 }, reply("b")]);
    expect(await titles("handmade")).toEqual(["Agent session"]);
    const spaced = `{"id": "${"c".repeat(512)}", "time": "2026-01-01T00:00:00.000Z", "kind": "prompt", "text": "Spaced"}`;
    await call("POST", `/shares/${id}/entries?revision=2`, spaced);
    expect(await titles("handmade")).toEqual(["Spaced"]);
  });

  test("gives each share once, in pages of 50", async () => {
    const ids = [];
    for (let i = 0; i < 53; i++) ids.unshift(await api(server.url, other).open({ private: true, key: `paged-${i}` }));
    const pages = [(await list({ q: "paged-" })).body];
    while (pages.at(-1).next !== null) pages.push((await list({ q: "paged-", before: pages.at(-1).next })).body);
    expect(pages.flatMap(({ shares }) => shares.map(({ id }) => id))).toEqual(ids);
    expect(pages[0].shares.length).toBeLessThanOrEqual(50);
  });
});
