/** The server behind HTTP proxies, and in front of a connection pooler. */

import { once } from "node:events";
import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { countEntries, DATABASES, useDatabases } from "./databases.ts";
import { query } from "./postgres.ts";
import { api, openStream, reply, type Server, serve } from "./serve.ts";

const databases = useDatabases();

/** The status of a request with each value of `X-Forwarded-For`. An array is several lines of it. */
async function statusesOf({ url }: Server, values: (string | string[])[]): Promise<number[]> {
  const statuses = [];
  for (const value of values) {
    const [response] = await once(get(url, { headers: { "X-Forwarded-For": value } }), "response");
    statuses.push(response.resume().statusCode);
  }
  return statuses;
}

describe.each(DATABASES)("on %s", (name) => {
  const strict = async (...flags: string[]) =>
    serve({ database: await databases.create(name), flags: ["--rate-limit", "1", ...flags] });

  test("each reader has its own limit, however proxies write its address and whatever it forges", async () => {
    const server = await strict();
    for (const [first, again] of [
      ["192.0.2.1:4711", "192.0.2.1:4712"],
      ["192.0.2.2:4711", "198.51.100.1, 192.0.2.2"],
      ["192.0.2.3, 10.0.0.9", "198.51.100.2, 10.0.0.1, 192.0.2.3:80, 10.0.0.9:80"],
      [
        ["192.0.2.4", "10.0.0.9"],
        ["198.51.100.3", "192.0.2.4", "10.0.0.9"],
      ],
      ["[2001:db8:0:1::1]:4711", "2001:DB8::1:a:b:c:d"],
      ["[2001:db8:0:2::1], [fd00::1]:80", "nonsense, 2001:db8:0:2::2"],
    ]) {
      expect([first, ...(await statusesOf(server, [first, again]))]).toEqual([first, 200, 429]);
    }
  });

  test("--trust-proxy names the proxies, so a reader on a private network cannot forge either", async () => {
    const server = await strict("--trust-proxy", "127.0.0.1, 203.0.113.0/24");
    const values = ["10.0.0.1, 203.0.113.7", "10.0.0.2, 203.0.113.7", "192.0.2.1, 10.0.0.2, 203.0.113.8"];
    expect(await statusesOf(server, values)).toEqual([200, 200, 429]);
  });
});

test.skipIf(lacks("initdb", "pgbouncer")).each(["default", "transaction"])(
  "through PgBouncer with %s pooling, replicas migrate together, pass events on, and erase",
  async (mode) => {
    const direct = await databases.create("PostgreSQL");
    const database = (await databases.startPooler(mode === "default" ? undefined : mode))(direct);
    const [one, two] = await Promise.all([serve({ database }), serve({ database })]);
    // A row then fails unless its transaction has the timeout.
    await query(
      direct,
      "alter table entries add check (current_setting('idle_in_transaction_session_timeout') = '30s')",
    );
    const owners = [api(one.url, one.token), api(two.url, await two.addToken())];
    const id = await owners[0].open({ live: true });
    const stream = await openStream(two.url, id);
    for (const event of ["a1", "a2", "a3"]) {
      expect((await owners[0].upload(id, 1, [reply(event)])).status).toBe(200);
      // Sooner than the ping.
      await expect.poll(() => stream.text, { timeout: 10_000 }).toContain(`text of ${event}`);
    }

    const burst = owners.flatMap(({ open, upload, call }) =>
      Array.from({ length: 14 }, async () => {
        const other = await open();
        return [(await upload(other, 1, [reply("a1")])).status, (await call("DELETE", `/shares/${other}`)).status];
      }),
    );
    expect(await Promise.all(burst)).toEqual(Array(28).fill([200, 200]));
    expect((await one.admin("share", "delete", id)).status).toBe(0);
    await expect.poll(() => stream.hasEnded, { timeout: 10_000 }).toBe(true);
    await expect.poll(() => countEntries(direct)).toBe(0);
    for (const server of [one, two]) expect((await server.stop()).stderr).not.toContain('"error"');
  },
);
