import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { configPath } from "../../src/home/config.ts";
import { runningUploader, startUploader, stopUploader } from "../../src/share/live/uploader.ts";
import { api, hostedTrace, type Server, serve, stopServers } from "../server/serve.ts";
import { startTrec, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { startProxy } from "./proxy.ts";
import { giveAway, type PlayedSession, plainSecret, playSession } from "./session.ts";

let server: Server;
let session: PlayedSession;
beforeAll(async () => {
  server = await serve();
  process.env.TREC_SERVER = server.url;
});
afterEach(() => stopUploader(session.id));
afterAll(stopServers);

const status = async () => (await trec(["statusline", "--native-session-id", session.id])).stdout.trim();

function startDaemon(flags: string[] = [], env = {}) {
  const words = ["daemon", "--native-session-id", session.id, "--poll-ms", "10", "--json", ...flags];
  const running = startTrec(words, { env });
  return { ...running, outcome: running.done.then(({ stdout }) => JSON.parse(stdout)) };
}

test.skipIf(lacks("ps"))("--live starts one uploader, with no token in its arguments, until unshare", async () => {
  session = playSession();
  const flags = ["--live", "--token", server.token];
  const [first, second] = await Promise.all([session.share(flags), session.share(flags)]);
  expect(first).toMatchObject({ status: 0, live: true, url: second.url, pid: second.pid });
  const commandLine = execFileSync("ps", ["-ww", "-o", "args=", "-p", String(first.pid)], { encoding: "utf8" });
  expect(commandLine).toContain("daemon");
  expect(commandLine).not.toContain(server.token);
  expect(await session.share([])).toMatchObject({ live: true, pid: first.pid });
  expect((await startDaemon().outcome).error.code).toBe("already_live");
  expect(await status()).toBe(`trec: live ${first.url}`);
  session.say("Said later.");
  await expect.poll(() => hostedTrace(first.url)).toContain("Said later.");

  expect((await trec(["unshare", first.url])).status).toBe(0);
  await expect.poll(() => readFileSync(`${first.dir}/uploader.log`, "utf8")).toMatch(/Stopped|was deleted/);
  expect(await status()).toBe("trec: recording");
  expect((await startDaemon(["--once"]).outcome).error.code).toBe("not_shared");
  expect((await api(server.url, server.token).call("GET", `/shares?key=${session.id}`)).body.shares).toEqual([]);
});

test("sends only what is new, takes a late secret down, and stops when the session has ended", async () => {
  session = playSession();
  session.say(`It printed ${plainSecret()} once.`);
  const { url, id, files } = await session.share([]);
  const proxy = await startProxy(server.url);
  const daemon = startDaemon(["--quiet-ms", "50", "--server", proxy.url], { TREC_TOKEN: server.token });
  session.say("Second.");
  await expect.poll(() => hostedTrace(url)).toContain("Second.");
  expect(proxy.uploads().map(({ body }) => JSON.parse(body.toString()).text)).toEqual(["Second."]);

  session.say(giveAway(plainSecret()));
  await expect.poll(() => hostedTrace(url)).toContain("DB_PASSWORD");
  expect(await hostedTrace(url)).not.toContain(plainSecret());
  session.hook("SessionEnd");
  expect(await daemon.outcome).toMatchObject({ reason: "ended", added: 3, changed: 1, removed: 0 });
  expect(await hostedTrace(url)).toBe(readFileSync(files.trace, "utf8"));
  expect(proxy.seen.map(({ body }) => body).join()).not.toContain(plainSecret());
  expect(await status()).toContain("trec: shared");
  expect((await api(server.url).call("GET", `/shares/${id}/changes`)).body.live).toBe(false);
});

test("follows a new redaction pattern and a rewritten transcript, and waits out a missing one", async () => {
  session = playSession();
  session.say("Project Bluebird is late.");
  const shorter = readFileSync(session.transcript);
  session.say("Withdrawn.");
  const { url } = await session.share([]);
  const daemon = startDaemon();
  await expect.poll(status).toContain("live");
  appendFileSync(configPath(), "\n[redaction]\npatterns = ['Bluebird']\n");
  await expect.poll(() => hostedTrace(url)).toContain("Project [REDACTED:");

  session.hook("Stop");
  renameSync(session.transcript, `${session.transcript}.away`);
  await expect.poll(() => daemon.output.stderr).toContain("is gone");
  expect(await hostedTrace(url)).toContain("Withdrawn.");
  writeFileSync(session.transcript, shorter);
  await expect.poll(() => hostedTrace(url)).toBe(await session.expected());
});

test("what a pattern hid stays hidden when config.toml is emptied, or TREC_HOME is deleted", async () => {
  session = playSession({ recorded: false });
  session.say("Project Kingfisher is late.");
  const env = { TREC_HOME: scratch(), TREC_TOKEN: server.token };
  const config = join(env.TREC_HOME, "config.toml");
  writeFileSync(config, "[redaction]\npatterns = ['Kingfisher']\n");
  const { url } = await session.share([], { env });
  const proxy = await startProxy(server.url);
  const daemon = startDaemon(["--server", proxy.url], env);
  session.say("Started.");
  await expect.poll(() => hostedTrace(url)).toContain("Started.");
  writeFileSync(config, "");
  session.say("Kingfisher was saved.");
  await expect.poll(() => hostedTrace(url)).toContain("was saved.");
  rmSync(env.TREC_HOME, { recursive: true });
  session.say("Too late.");
  expect((await daemon.outcome).reason).toBe("stopped");
  expect(proxy.seen.map(({ body }) => body).join()).not.toMatch(/Kingfisher|Too late/);
});

test("--once sends what is new, and an idle session is let go", async () => {
  session = playSession();
  const { url } = await session.share([]);
  session.write(session.records.user("And the tests."));
  expect(await startDaemon(["--once"]).outcome).toMatchObject({ url, added: 1, changed: 0 });
  expect(await startDaemon(["--idle-ms", "100"]).outcome).toMatchObject({ reason: "idle", added: 0 });
});

test("a share that the operator deletes does not come back", async () => {
  session = playSession();
  const { url, id } = await session.share([]);
  const daemon = startDaemon();
  await expect.poll(status).toContain("live");
  await server.admin("share", "delete", id);
  session.say("Too late.");
  expect((await daemon.outcome).reason).toBe("deleted");
  expect([(await fetch(url)).status, await status()]).toEqual([404, "trec: recording"]);
});

test("an uploader that is told to stop while it is starting stays stopped", async () => {
  session = playSession();
  const { dir } = await session.share([]);
  const target = { server: server.url, token: server.token };
  await startUploader(session.id, "claude-code", target);
  await stopUploader(session.id);
  await expect.poll(() => readFileSync(`${dir}/uploader.log`, "utf8")).toContain("Stopped.");
});

test("an uploader that was killed is replaced, and --new moves publishing to the new link", async () => {
  session = playSession();
  const first = await session.share(["--live"]);
  process.kill(first.pid, "SIGKILL");
  await expect.poll(status).toBe(`trec: shared ${first.url}`);
  const second = await session.share(["--live"]);
  const third = await session.share(["--live", "--new"]);
  expect([second.url, new Set([first.pid, second.pid, third.pid]).size]).toEqual([first.url, 3]);
  expect(runningUploader(session.id)).toBe(third.pid);
  session.say("Only on the new link.");
  await expect.poll(() => hostedTrace(third.url)).toContain("Only on the new link.");
  expect(await hostedTrace(first.url)).not.toContain("Only on the new link.");
});

test("a full quota shows as stuck, with its reason, until there is room again", async () => {
  const small = await serve({ flags: ["--quota-mb", "1"] });
  const flags = ["--server", small.url];
  const cwd = scratch();
  const filler = playSession();
  for (let i = 0; i < 15; i++) filler.say("Filler. ".repeat(7500));
  const { url: fillerUrl } = await filler.share(flags);
  session = playSession({ cwd });
  const { url } = await session.share(["--live", ...flags]);
  for (let i = 0; i < 5; i++) session.say("More. ".repeat(10_000));
  await expect.poll(status).toMatch(new RegExp(`^trec: stuck ${url} \\(.*quota.*\\)$`));
  const listed = await trec(["shares", ...flags]);
  expect(listed).toMatchObject({
    stdout: expect.stringMatching(`${url} +stuck`),
    stderr: expect.stringMatching(/is stuck: .*quota/),
  });
  expect((await trec(["sessions"], { cwd })).stdout).toContain(" stuck ");
  await trec(["unshare", fillerUrl]);
  await expect.poll(status).toBe(`trec: live ${url}`);
});
