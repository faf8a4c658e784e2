/** Databases that earlier releases wrote, from before there were private shares. */

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DATABASES, useDatabases } from "./databases.ts";
import { signIn } from "./members.ts";
import { query } from "./postgres.ts";
import { api, serve } from "./serve.ts";

const fixture = (name: string) => join(import.meta.dirname, "../fixtures/server", name);
const databases = useDatabases();

describe.each(DATABASES)("on %s", (name) => {
  test.each([1, 2])("a link of version %i stays public and unlisted, and can be made private", async (version) => {
    const database = await databases.create(name);
    if (name === "SQLite") copyFileSync(fixture(`v${version}.db`), database);
    else await query(database, readFileSync(fixture(`v${version}.sql`), "utf8"));
    const server = await serve({ database });
    const owner = api(server.url, "fixture-token");
    const [{ id, private: isPrivate }] = (await owner.call("GET", "/shares")).body.shares;
    const download = (headers = {}) => fetch(`${server.url}/s/${id}/trace.json`, { headers });
    const listedTo = async (token: string) => (await api(server.url, token).call("GET", "/listing")).body.shares;
    const trace = readFileSync(fixture("v1-trace.txt"), "utf8");

    expect([isPrivate, await (await download()).text()]).toEqual([false, trace]);
    expect(await listedTo("fixture-token")).toMatchObject([{ id, own: true, private: false }]);
    expect(await listedTo(server.token)).toEqual([]);

    await owner.call("PATCH", `/shares/${id}`, { private: true });
    const browser = await signIn(server, "fixture-token");
    await server.stop();
    await server.restart();
    expect((await download()).status).toBe(404);
    expect(await (await download(browser)).text()).toBe(trace);
    expect(await listedTo(server.token)).toMatchObject([{ id, own: false, private: true }]);
  });
});
