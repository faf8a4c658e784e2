import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { shareFolder, spoolPath } from "../../../src/agents/spool/paths.ts";
import { sessionStatus } from "../../../src/agents/spool/session-status.ts";
import { clearShareStatus, readShareStatus, writeShareStatus } from "../../../src/agents/spool/share-status.ts";
import { logTrouble, recentTrouble, troubleLogPath, troubleNotice } from "../../../src/agents/spool/trouble.ts";
import { start, trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";

const url = "http://127.0.0.1:7457/s/abc";
const record = (id) => trec(["spool", "--harness", "claude-code", "--event", "Stop", "--session", id]);
const line = async (id = "s1") => (await trec(["statusline"], { input: JSON.stringify({ session_id: id }) })).stdout;

beforeEach(() => {
  process.env.TREC_HOME = scratch();
});

test("the status line follows a session from recording to live to shared", async () => {
  expect(await line()).toBe("trec: not recording\n");
  await record("s1");
  expect(await line()).toBe("trec: recording\n");

  const uploader = start(["cat"]);
  writeShareStatus("s1", { url, pid: uploader.child.pid });
  expect(await line()).toBe(`trec: live ${url}\n`);
  uploader.child.kill("SIGKILL");
  await uploader.done;
  const { stdout } = await trec(["statusline", "--native-session-id", "s1", "--json"]);
  expect(JSON.parse(stdout)).toEqual({ sessionId: "s1", state: "shared", url, trouble: false });

  writeShareStatus("s1", { url: "\x1b[2J" });
  expect(await line()).toBe("trec: shared \\x1b[2J\n");
  writeShareStatus("s1", { url, expiresAt: "2020-01-01T00:00:00Z" });
  expect(readShareStatus("s1")).toBeUndefined();
  writeShareStatus("s1", { url });
  clearShareStatus("s1");
  expect(await line()).toBe("trec: recording\n");
});

test("the status line shows its own session's trouble, and survives bad usage and input", async () => {
  logTrouble(new Error("no room"), "s1");
  expect(await line()).toBe('trec: not recording (hook trouble: run "trec doctor")\n');
  expect(await line("s2")).toBe("trec: not recording\n");
  expect(await trec(["statusline"], { input: "{" })).toMatchObject({ status: 0, stdout: "trec: not recording\n" });
  expect(await trec(["statusline", "--later"])).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test("reads the frozen version 1 share status", () => {
  mkdirSync(shareFolder("s1"), { recursive: true });
  copyFileSync("test/fixtures/spool/share-status-v1.json", join(shareFolder("s1"), "status.json"));
  expect(readShareStatus("s1")).toEqual({ url, expiresAt: "2999-01-01T00:00:00.000Z" });
});

test("the trouble log is bounded, and old trouble is not reported", () => {
  writeFileSync(troubleLogPath(), '{"time":"2020-01-01T00:00:00Z","code":"usage","message":"m","hint":"h"}\n');
  expect(troubleNotice()).toBeUndefined();
  for (let i = 0; i < 500; i++) logTrouble(new Error(`${i} ${"x".repeat(10_000)}`));
  expect(statSync(troubleLogPath()).size).toBeLessThan(70_000);
  expect(recentTrouble().at(-1).message).toMatch(/^499 /);
  expect(troubleNotice()).toContain("trec doctor");
});

test("prune deletes old spools, but not one that is live", async () => {
  const live = "live/odd id";
  const ids = ["new", "old", live];
  await Promise.all(ids.map(record));
  const longAgo = new Date(Date.now() - 31 * 86_400_000);
  for (const id of ["old", live]) utimesSync(spoolPath(id), longAgo, longAgo);
  writeShareStatus(live, { url, pid: process.pid });
  const left = () => ids.filter((id) => existsSync(spoolPath(id)));

  const { stdout } = await trec(["prune", "--dry-run", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ removed: [spoolPath("old")], kept: 2 });
  await trec(["prune", "--older-than-days", "32"]);
  expect(left()).toEqual(ids);
  expect((await trec(["prune"])).stdout).toBe("Deleted 1 spool (1 kB) and kept 2 spools (1 kB).\n");
  expect(left()).toEqual(["new", live]);
  await trec(["prune", "--all"]);
  expect(left()).toEqual([live]);
});

test("prune deletes old previews, and keeps what says that a link is up", async () => {
  const ids = ["fresh", "local", "hosted"];
  for (const id of ids) {
    const input = JSON.stringify({ session_id: id, cwd: process.cwd(), prompt: "hello" });
    await trec(["spool", "--harness", "claude-code", "--event", "UserPromptSubmit"], { input });
    await trec(["share", "--local", "--native-session-id", id]);
  }
  const filesOf = (id) => existsSync(shareFolder(id)) && readdirSync(shareFolder(id));
  const longAgo = new Date(Date.now() - 31 * 86_400_000);
  for (const id of ids.slice(1))
    for (const file of filesOf(id)) utimesSync(join(shareFolder(id), file), longAgo, longAgo);
  writeShareStatus("hosted", { url });
  expect((await trec(["prune"])).stdout).toMatch(/^Deleted 0 spools, 2 previews .* kept 3 spools, 1 preview /);
  expect(ids.map(filesOf)).toEqual([["preview.html", "redaction-report.json", "trace.json"], false, ["status.json"]]);
});

test("a process that has a dead uploader's id does not keep its share live", () => {
  writeShareStatus("s1", { url: "https://trec.example.com/s/x", pid: process.pid });
  utimesSync(join(shareFolder("s1"), "status.json"), 0, 0);
  expect(sessionStatus("s1").state).toBe("shared");
  writeFileSync(join(shareFolder("s1"), "uploader.pid"), `${process.pid}\n`);
  expect(sessionStatus("s1").state).toBe("live");
});
