/** `share --private`: how it stays with a session, and what it refuses. */

import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { homePath } from "../../src/home/paths.ts";
import { runningUploader, stopUploader } from "../../src/share/live/uploader.ts";
import { bearer } from "../server/members.ts";
import { api, type Server, serve, stopServers } from "../server/serve.ts";
import { trec } from "../support/cli.ts";
import { type Exchange, startProxy } from "./proxy.ts";
import { playSession } from "./session.ts";

let server: Server;
beforeAll(async () => {
  server = await serve();
  process.env.TREC_SERVER = server.url;
});
afterAll(stopServers);

const through = ({ url }: { url: string }) => ["--server", url, "--token", server.token];
const isOpenToStrangers = async ({ url }: { url: string }) => (await fetch(`${url}/trace.json`)).ok;
const hosted = async (id: string) =>
  (await fetch(`${server.url}/s/${id}/trace.json`, { headers: bearer(server.token) })).text();

/** Answers as 0.3.0 does to the routes that it lacks. */
async function asOlderServer({ path, forward, response }: Exchange) {
  if (!/\/(?:server|sign-in-links|entries\/private)\b/.test(path)) return (await forward())();
  response.writeHead(404).end(JSON.stringify({ error: { code: "no_such_route", message: "Nothing.", hint: "" } }));
}

test("a session stays private through --new, --reset, unshare and another server, until --public", async () => {
  const session = playSession();
  const { stdout, stderr } = await trec(["share", "--native-session-id", session.id, "--private"]);
  expect(stderr).toMatch(/Only the server's members can find and read it\..*trec login --browser/s);
  expect((await trec(["shares"])).stdout).toMatch(new RegExp(`${stdout.trim()} +shared +private`));
  expect((await server.admin("share", "list")).stdout).toMatch(/trace +private/);
  const expectPrivate = async (...flags: string[]) => {
    const share = await session.share(flags);
    expect([flags, share.private, await isOpenToStrangers(share)]).toEqual([flags, true, false]);
    return share;
  };
  await expectPrivate("--reset");
  await trec(["unshare", (await expectPrivate("--new")).url]);
  const last = await expectPrivate();
  await expectPrivate(...through(await serve()));

  const opened = await session.share(["--public", "--expires", "1h"]);
  expect([opened.id, opened.private, await isOpenToStrangers(opened)]).toEqual([last.id, false, true]);
  expect((await session.share(["--new"])).private).toBe(false);
  expect(await isOpenToStrangers({ url: stdout.trim() })).toBe(false);
});

test("the server's memory keeps a session private when this device's is lost", async () => {
  const session = playSession();
  await session.share(["--private"]);
  rmSync(homePath("shares", session.id), { recursive: true });
  const renewed = await session.share(["--new"]);
  await trec(["unshare", renewed.url]);
  expect([renewed.private, (await session.share([])).private]).toEqual([true, true]);
});

test("a link is private during each upload, whichever way it changes", async () => {
  const session = playSession();
  const first = await session.share([]);
  const proxy = await startProxy(server.url);
  const wasOpen: boolean[] = [];
  proxy.handle = async (exchange) => {
    if (exchange.path.includes("/entries")) wasOpen.push(await isOpenToStrangers(first));
    return proxy.pass(exchange);
  };
  for (const flag of ["--private", "--public"]) {
    session.say(`Before ${flag}.`);
    await session.share([flag, ...through(proxy)]);
  }
  expect([new Set(wasOpen), await isOpenToStrangers(first)]).toEqual([new Set([false]), true]);
  const { stderr } = await trec(["share", "--native-session-id", session.id, "--new", "--private"]);
  expect(stderr).toContain("other links may be public");
});

test("nothing is sent to a server that is too old, then or later", async () => {
  const session = playSession();
  const proxy = await startProxy(server.url);
  proxy.handle = asOlderServer;
  for (const flags of [["--private"], [], ["--live"]]) {
    expect(await session.share([...flags, ...through(proxy)])).toMatchObject({ error: { code: "no_private_shares" } });
  }
  expect(proxy.seen.filter(({ method }) => method !== "GET")).toEqual([]);
  const login = await trec(["login", "--browser", "--server", proxy.url], { env: { TREC_TOKEN: server.token } });
  expect(login).toMatchObject({ status: 3, stderr: expect.stringContaining("too old") });
  expect(await isOpenToStrangers(await session.share(["--public", ...through(proxy)]))).toBe(true);
});

test("a live uploader sends nothing while its link is public, and stops at a server that was rolled back", async () => {
  const session = playSession();
  onTestFinished(() => stopUploader(session.id));
  const proxy = await startProxy(server.url);
  const { id } = await session.share(["--live", "--private", ...through(proxy)]);
  // As a restore from an earlier backup would.
  await api(server.url, server.token).call("PATCH", `/shares/${id}`, { private: false });
  session.say("For members.");
  await expect
    .poll(async () => (await trec(["statusline", "--native-session-id", session.id])).stdout)
    .toContain("stuck");
  expect(await hosted(id)).not.toContain("For members.");

  expect(await session.share(through(proxy))).toMatchObject({ id, private: true, live: true });
  session.say("Live again.");
  await expect.poll(() => hosted(id)).toContain("Live again.");

  proxy.handle = asOlderServer;
  session.say("After the rollback.");
  await expect.poll(() => runningUploader(session.id)).toBeUndefined();
  expect(await hosted(id)).not.toContain("After the rollback.");
});

test("--local --private holds for the next share, and --members-only refuses --public", async () => {
  const session = playSession();
  await session.share(["--local", "--private"]);
  const closed = await serve({ flags: ["--members-only"] });
  expect((await session.share(["--public", ...through(closed)])).error.code).toBe("members_only");
  expect((await session.share([])).private).toBe(true);
  expect((await playSession().share(through(closed))).private).toBe(true);
  for (const flag of ["--private", "--local"]) expect((await session.share(["--public", flag])).status).toBe(2);
});
