import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { homePath } from "../../src/home/paths.ts";
import { ShareClient } from "../../src/share/client.ts";
import { hostedTrace, type Server, serve, stopServers } from "../server/serve.ts";
import { startTrec, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { startProxy } from "./proxy.ts";
import { giveAway, plainSecret, playSession, vendorKey } from "./session.ts";

let server: Server;
beforeAll(async () => {
  server = await serve();
  process.env.TREC_SERVER = server.url;
});
afterAll(stopServers);

const through = ({ url }: { url: string }) => ["--server", url, "--token", server.token];
const statusOf = async (url: string) => (await fetch(`${url}/trace.json`)).status;

test("uploads exactly the local trace, and no request holds a secret", async () => {
  const session = playSession();
  const { call, result } = session.records;
  session.write(
    call("c1", "Bash", { command: `curl ${plainSecret()}`, nested: JSON.stringify({ key: vendorKey() }) }),
    result("c1", `${"x ".repeat(19_650)}${vendorKey()} ${"y ".repeat(40_000)}`),
  );
  session.say(giveAway(plainSecret()));
  const proxy = await startProxy(server.url);
  const { status, id, url, files, added, events } = await session.share(through(proxy));
  expect({ status, url, added }).toEqual({ status: 0, url: `${proxy.url}/s/${id}`, added: events });
  expect(await hostedTrace(url)).toBe(readFileSync(files.trace, "utf8"));
  const sent = proxy.seen.map(({ path, body }) => path + body).join("");
  expect(sent).toMatch(/\[REDACTED:.*\[CUT:/s);
  for (const secret of [plainSecret(), vendorKey().slice(4, 16), server.token]) expect(sent).not.toContain(secret);
});

test("gives the same link again and says what that adds; --new and unshare give others", async () => {
  const cwd = scratch();
  const session = playSession({ cwd });
  const first = await session.share(["--expires", "2h"]);
  expect(Date.parse(first.expiresAt) - Date.now()).toSatisfy((ms: number) => ms > 7e6 && ms <= 7.2e6);
  session.say("More.");
  const again = await trec(["share", "--native-session-id", session.id]);
  expect(again.stdout).toBe(`${first.url}\n`);
  expect(again.stderr).toMatch(/recognised none.*already had a link\. Added 2 events\..*can read it until /s);
  expect((await trec(["statusline", "--native-session-id", session.id])).stdout).toContain(`shared ${first.url}`);

  const second = await session.share(["--new"]);
  expect(await trec(["unshare", second.id])).toMatchObject({ status: 0, stdout: `Deleted ${second.url}\n` });
  expect(existsSync(second.files.preview)).toBe(true);
  expect((await trec(["statusline", "--native-session-id", session.id])).stdout).toContain(`shared ${first.url}`);
  expect((await trec(["sessions"], { cwd })).stdout).toMatch(new RegExp(`${session.id}.* shared `));
  const third = await session.share([]);
  expect(await Promise.all([first, second, third].map(({ url }) => statusOf(url)))).toEqual([200, 404, 200]);
  const { shares } = JSON.parse((await trec(["shares", "--json"])).stdout);
  const listed = shares.filter(({ sessionId }) => sessionId === session.id);
  expect(listed).toMatchObject([third, first].map(({ url }) => ({ url, state: "shared" })));
});

test("the status shows a session's earlier link once its newest has expired", async () => {
  const session = playSession();
  const { url } = await session.share([]);
  await session.share(["--new", "--expires", "2s"]);
  const status = async () => (await trec(["statusline", "--native-session-id", session.id])).stdout;
  await expect.poll(status).toBe(`trec: shared ${url}\n`);
  await trec(["unshare", url]);
  expect(await status()).toBe("trec: recording\n");
});

test("--trace is redacted too, and an event taken out of it is taken down", async () => {
  const file = join(scratch(), "trace.json");
  const events = [vendorKey(), "regretted", "kept"].map((text, i) => ({ id: `a${i}`, kind: "reply", text }));
  const share = async (events: unknown[]) => {
    const session = { harness: "other", sessionId: "by hand/1" };
    writeFileSync(file, JSON.stringify({ format: "trec-trace", version: 1, session, events }));
    return JSON.parse((await trec(["share", "--trace", file, "--json"])).stdout);
  };
  const { url } = await share(events);
  expect(await hostedTrace(url)).toMatch(/REDACTED.*regretted/s);
  const second = await share(events.toSpliced(1, 1));
  expect(second).toMatchObject({ url, added: 0, changed: 0, removed: 1 });
  expect(await hostedTrace(url)).toBe(readFileSync(second.files.trace, "utf8"));
  expect(await share(events)).toMatchObject({ url, added: 0, removed: 0 });
});

test("a share that is refused from the start leaves no link behind", async () => {
  const file = join(scratch(), "trace.json");
  const share = async (cwd: string, flags: string[]) => {
    const session = { harness: "other", sessionId: "refused", cwd };
    writeFileSync(file, JSON.stringify({ format: "trec-trace", version: 1, session, events: [] }));
    const { status, stdout } = await trec(["share", "--trace", file, "--json", ...flags]);
    return [status, JSON.parse(stdout).error.code];
  };
  expect(await share("long ".repeat(14_000), [])).toEqual([2, "header_too_large"]);
  const proxy = await startProxy(server.url);
  proxy.handle = (exchange) =>
    exchange.path.includes("/entries") ? exchange.response.writeHead(413).end() : proxy.pass(exchange);
  expect(await share("/work", through(proxy))).toEqual([3, "bad_reply"]);
  expect((await trec(["shares"])).stdout).not.toContain("refused");
});

test("with nothing left but the token, a late secret is still taken down, and so is the share", async () => {
  const session = playSession({ recorded: false });
  session.say(`It printed ${plainSecret()} once.`);
  const { url } = await session.share([]);
  expect(await hostedTrace(url)).toContain(plainSecret());
  const forget = () => {
    for (const folder of ["shares", "published"]) rmSync(homePath(folder), { recursive: true });
  };
  forget();
  session.say(giveAway(plainSecret()));
  expect(await session.share([])).toMatchObject({ url, added: 1, changed: 1 });
  expect(await hostedTrace(url)).not.toContain(plainSecret());
  forget();
  const env = { TREC_SERVER: undefined };
  expect((await trec(["shares"])).stdout).toContain(url);
  for (const token of ["wrong", await server.addToken()]) {
    expect([(await trec(["unshare", url, "--token", token], { env })).status, await statusOf(url)]).toEqual([3, 200]);
  }
  expect([(await trec(["unshare", `${url}#a1`], { env })).status, await statusOf(url)]).toEqual([0, 404]);
  expect((await trec(["unshare", url], { env })).status).toBe(3);
});

test.concurrent("waits as long as it is told, repeats what was lost, and resumes after it is killed", async ({
  expect,
}) => {
  const session = playSession();
  for (let i = 0; i < 450; i++) session.say(`Line ${i}`);
  const proxy = await startProxy(server.url);
  const sharing = startTrec(["share", "--native-session-id", session.id, ...through(proxy)]);
  const times: number[] = [];
  proxy.handle = async (exchange) => {
    const count = exchange.path.includes("/entries") ? times.push(performance.now()) : 0;
    if (count === 1) return exchange.response.writeHead(429, { "Retry-After": "1" }).end();
    if (count === 2) return exchange.forward().then(() => exchange.response.destroy());
    return count === 5 ? sharing.child.kill("SIGKILL") : proxy.pass(exchange);
  };
  expect((await sharing.done).stderr).toContain("Trying again in 1.0 s.");
  expect(times[1] - times[0]).toBeGreaterThan(990);
  const { url, added, events, files } = await session.share(through(proxy));
  expect(added).toBe(events - 199);
  expect(await hostedTrace(url)).toBe(readFileSync(files.trace, "utf8"));
  expect(Math.max(...proxy.uploads().map(({ body }) => body.toString().trim().split("\n").length))).toBe(100);

  proxy.handle = async (exchange) => {
    const answer = await exchange.forward();
    proxy.handle = exchange.method === "DELETE" ? proxy.pass : proxy.handle;
    return exchange.method === "DELETE" ? exchange.response.destroy() : answer();
  };
  expect([(await trec(["unshare", url, ...through(proxy)])).status, await statusOf(url)]).toEqual([0, 404]);
});

test.concurrent("with its server down, share names the preview, unshare fails, and shares says unknown", async ({
  expect,
}) => {
  const down = await serve();
  const session = playSession();
  const { url, files } = await session.share(["--server", down.url]);
  await down.stop();
  const [shared, unshared, listed, sandboxed] = await Promise.all([
    session.share(["--server", down.url]),
    trec(["unshare", url]),
    trec(["shares"]),
    trec(["share", "--live", ...through(down)], {
      env: { CODEX_SANDBOX_NETWORK_DISABLED: "1", CLAUDE_CODE_SESSION_ID: session.id },
    }),
  ]);
  expect(shared).toMatchObject({ status: 3, error: { code: "unreachable" } });
  expect(shared.error.hint).toMatch(new RegExp(`"trec serve".*--server.*${files.preview}`, "s"));
  expect(unshared).toMatchObject({ status: 3, stdout: "" });
  expect(listed.stdout).toMatch(new RegExp(`${url} +unknown`));
  const command = `trec share --harness claude-code --native-session-id ${session.id} --live --server ${down.url}\n`;
  expect(sandboxed.stderr).toContain(`outside the sandbox: ${command}`);
});

test.concurrent("a signal during the upload ends it at once, and leaves no draft", async ({ expect }) => {
  const session = playSession();
  const proxy = await startProxy(server.url);
  const sharing = startTrec(["share", "--native-session-id", session.id, ...through(proxy)]);
  proxy.handle = (exchange) =>
    exchange.path.includes("/entries") ? sharing.child.kill("SIGTERM") : proxy.pass(exchange);
  expect(await sharing.done).toMatchObject({ status: 143, stdout: "" });
  expect(readdirSync(homePath("shares", session.id))).toEqual([
    "choices.json",
    "preview.html",
    "redaction-report.json",
    "trace.json",
  ]);
});

test("unshare succeeds when its local notes cannot be removed", async () => {
  const { url, dir } = await playSession().share([]);
  mkdirSync(join(dir, "uploader.pid"));
  expect([(await trec(["unshare", url])).status, await statusOf(url)]).toEqual([0, 404]);
});

test.concurrent("a server that does not answer by the deadline is unreachable", async ({ expect }) => {
  const silent = await startProxy(server.url);
  silent.handle = () => {};
  const options = { patienceMs: 0, signal: AbortSignal.timeout(20) };
  const client = new ShareClient({ server: silent.url, token: server.token }, options);
  await expect(client.list()).rejects.toThrow(`Cannot reach ${silent.url}: no answer in time.`);
});

test.concurrent("a token goes to its own server only, and never along a redirect", async ({ expect }) => {
  const session = playSession();
  const stranger = await startProxy(server.url);
  const { id } = await session.share([]);
  expect((await session.share(["--server", stranger.url])).error).toMatchObject({
    code: "no_token",
    hint: expect.stringContaining(
      `Ask the server's operator for a token, then run "trec login --server ${stranger.url}".`,
    ),
  });
  const link = `${stranger.url}/s/${id.split("").reverse().join("")}`;
  expect((await trec(["unshare", link], { env: { TREC_TOKEN: server.token } })).stderr).toContain("has no token for");

  const redirector = await startProxy(server.url);
  redirector.handle = ({ response, path }) => response.writeHead(307, { Location: stranger.url + path }).end();
  expect((await session.share(through(redirector))).error.code).toBe("redirected");
  expect(stranger.seen).toEqual([]);
});

test.concurrent.skipIf(lacks("openssl"))(
  "a teammate logs in, and shares compressed through a TLS proxy",
  async ({ expect }) => {
    const folder = scratch();
    const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
    const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert];
    execFileSync("openssl", ["req", "-x509", "-newkey", "ed25519", "-nodes", ...subject], { stdio: "ignore" });
    const proxy = await startProxy(server.url, { key: readFileSync(key), cert: readFileSync(cert) });
    const session = playSession({ recorded: false });
    session.say("A long reply. ".repeat(1000));
    const own = await session.share([]);

    const env = { TREC_HOME: folder, TREC_SERVER: undefined };
    const token = await server.addToken();
    const login = await trec(["login", "--server", `${proxy.url}/`, "--default"], { env, input: `\ufeff${token}\r\n` });
    expect(login).toMatchObject({ status: 0, stdout: expect.not.stringContaining(token) });
    expect((await session.share([], { env })).error.hint).toContain("NODE_EXTRA_CA_CERTS");
    const theirs = await session.share([], { env: { ...env, NODE_EXTRA_CA_CERTS: cert } });
    expect(theirs.id).not.toBe(own.id);
    expect(gunzipSync(proxy.uploads()[0].body).toString()).toContain("A long reply.");
    expect(await hostedTrace(`${server.url}/s/${theirs.id}`)).toBe(await hostedTrace(own.url));
  },
);

test.concurrent("at a terminal, login asks for the token and does not show it", async ({ expect }) => {
  const token = await server.addToken();
  const env = { TREC_HOME: scratch() };
  const steps = ["--wait-for", "Token for", "-s", `text:${token}`, "enter", "wait:Kept the token"];
  const login = [process.execPath, TREC, "login", "--server", server.url];
  const screen = await trec(["capture", "--out", "-", "--deadline-ms", "20000", ...steps, "--", ...login], { env });
  expect(screen).toMatchObject({ status: 0, stdout: expect.not.stringContaining(token.slice(0, 12)) });
  expect(await playSession().share([], { env })).toMatchObject({ status: 0 });
});

test.each([
  [["--live", "--local"], "--live and --local do not go together."],
  [["--expires", "soon"], '--expires cannot be "soon".'],
  [["--live"], expect.stringContaining("is not recorded")],
  [["--server", "example.com"], "The server must be an http or https URL."],
])("refuses %j", async (flags, message) => {
  expect(await playSession({ recorded: false }).share(flags)).toMatchObject({ status: 2, error: { message } });
});
