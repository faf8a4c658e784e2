import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { chooseSession, listSessions } from "../../src/agents/sessions/choose.ts";
import { spoolPath } from "../../src/agents/spool/paths.ts";
import { writeShareStatus } from "../../src/agents/spool/share-status.ts";
import { logTrouble } from "../../src/agents/spool/trouble.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "./importing.ts";
import { claudePath, claudeRecords, codexPath, codexRecords, hookCall, jsonLines, writeRecords } from "./native.ts";

const { CLAUDE_CONFIG_DIR, CODEX_HOME, TREC_HOME, HOME } = process.env;
const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@invalid", ...args], { cwd, stdio: "pipe" });

let top = "";
let clock = 1_000_000;
beforeEach(() => {
  for (const folder of [CLAUDE_CONFIG_DIR, CODEX_HOME, TREC_HOME]) rmSync(folder, { recursive: true, force: true });
  top = scratch();
});

function folder(name) {
  mkdirSync(join(top, name), { recursive: true });
  return join(top, name);
}

function repository(name) {
  git(folder(name), "init");
  return join(top, name);
}

/** Each file is newer than the one before. */
function writeNewest(path, records) {
  utimesSync(writeRecords(path, records), ++clock, clock);
  return path;
}

const RUN = {
  "claude-code": (id, cwd, prompt = `task ${id}`) =>
    writeNewest(claudePath(CLAUDE_CONFIG_DIR, cwd, id), [claudeRecords({ sessionId: id, cwd }).user(prompt)]),
  "codex-cli"(id, cwd, prompt = `task ${id}`, meta = {}) {
    const codex = codexRecords({ id, cwd });
    return writeNewest(codexPath(CODEX_HOME, id), [codex.meta(meta), ...codex.turn("t", prompt)]);
  },
  "hooks alone": (id, cwd, prompt = `task ${id}`) =>
    writeNewest(spoolPath(id), [hookCall("codex-cli", id, "UserPromptSubmit", { cwd, prompt })]),
};
function runningIn(cwd, env, action) {
  using _ = vi.spyOn(process, "cwd").mockReturnValue(cwd);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  try {
    return action();
  } finally {
    vi.unstubAllEnvs();
  }
}
const listed = (cwd) => runningIn(cwd, {}, () => Array.from(listSessions({}), ({ id }) => id));
const choose = ({ cwd, env = {}, ...choice }) => runningIn(cwd, env, () => chooseSession(choice));

describe.each(Object.entries(RUN))("with %s", (_, run) => {
  test("takes subfolders, and never a neighbour, a nested repository, a colliding name or a folder that is gone", () => {
    const cwd = repository("a/b");
    run("root", cwd);
    run("sub", folder("a/b/src/x"));
    run("colliding", repository("a-b"));
    run("longer", repository("a/b2"));
    run("nested", repository("a/b/vendor"));
    run("parent", folder("a"));
    run("gone", join(cwd, "deleted"));
    expect(listed(cwd)).toEqual(["sub", "root"]);
    expect(choose({ cwd: folder("a/b/docs") }).id).toBe("sub");
    expect(choose({ cwd: join(cwd, "vendor") }).id).toBe("nested");
    expect(listed(folder("a"))).toEqual(["parent"]);
  });

  test("lists every worktree, and prefers the caller's", () => {
    const main = repository("main");
    git(main, "commit", "--allow-empty", "-m", "first");
    for (const path of ["../beside", "inside/one", "../idle"]) git(main, "worktree", "add", path);
    run("main", main);
    run("beside", folder("beside"));
    run("inside", folder("main/inside/one"));
    expect(listed(folder("beside"))).toEqual(["inside", "beside", "main"]);
    expect(["main", "beside", "idle"].map((name) => choose({ cwd: folder(name) }).id)).toEqual([
      "main",
      "beside",
      "inside",
    ]);
  });

  test("sees through a link, and passes over a session in which nothing happened", () => {
    const cwd = repository("real");
    symlinkSync(cwd, join(top, "link"));
    run("linked", join(top, "link"));
    run("cleared", cwd, "/clear");
    expect(listed(cwd)).toEqual(["linked"]);
    expect(listed(join(top, "link"))).toEqual(["linked"]);
  });

  test("finds a session by id from anywhere, and else refuses", () => {
    run("far", repository("far"));
    const cwd = repository("here");
    expect(choose({ cwd, nativeSessionId: "far" })).toMatchObject({ id: "far", title: "task far" });
    expect(() => choose({ cwd })).toThrow(`No agent session has run in ${cwd}.`);
    expect(() => choose({ cwd, nativeSessionId: "../far" })).toThrow('There is no agent session "../far"');
  });
});

test("a home folder kept in git does not own the folders below it", () => {
  git(HOME, "init");
  RUN["claude-code"]("other", folder("other"));
  expect(listed(folder("here"))).toEqual([]);
  rmSync(join(HOME, ".git"), { recursive: true });
});

test("leaves out Codex's subagents", () => {
  const cwd = repository("app");
  RUN["codex-cli"]("parent", cwd);
  RUN["codex-cli"]("child", cwd, "help", { source: { subagent: {} } });
  expect(listed(cwd)).toEqual(["parent"]);
});

test("inside an agent takes its own session, the inner one of two, and never another in its place", () => {
  const cwd = repository("app");
  RUN["claude-code"]("outer", cwd);
  RUN["codex-cli"]("inner", cwd);
  RUN["claude-code"]("newest", cwd);
  const env = { CLAUDE_CODE_SESSION_ID: "outer", CODEX_THREAD_ID: "inner" };
  expect(choose({ cwd, env }).id).toBe("inner");
  expect(choose({ cwd, env, harness: "claude-code" }).id).toBe("outer");
  expect(() => choose({ cwd, env: { CODEX_THREAD_ID: "unsaved" } })).toThrow("CODEX_THREAD_ID says");
});

test("the command shows titles, states and the hooks' trouble", async () => {
  const cwd = repository("app");
  RUN["codex-cli"]("x1", cwd, "\x1b[2Jfirst line\nsecond");
  const transcript = RUN["claude-code"]("c1", cwd);
  appendFileSync(transcript, jsonLines([{ type: "ai-title", aiTitle: "A title" }]));
  const spool = writeNewest(spoolPath("c1"), [hookCall("claude-code", "c1", "SessionStart", { cwd })]);
  writeShareStatus("x1", { url: "http://127.0.0.1/s/1" });
  logTrouble(new Error("disk"));

  const { stdout, stderr } = await trec(["sessions"], { cwd });
  expect(stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
    ["ID", "HARNESS", "UPDATED", "STATE", "TITLE"],
    ["c1", "claude-code", expect.any(String), "recorded", "A title"],
    ["x1", "codex-cli", expect.stringMatching(/^\d+ d ago$/), "shared", "\\x1b[2Jfirst line"],
    [""],
  ]);
  expect(stderr).toContain("trec doctor");
  const json = async (...args) => JSON.parse((await trec(["sessions", "--json", ...args], { cwd })).stdout);
  expect(await json("--limit", "1")).toMatchObject({ sessions: [{ id: "c1", cwd, transcript, spool }], hasMore: true });
  expect(await json("--harness", "codex-cli")).toMatchObject({ sessions: [{ id: "x1" }], hasMore: false });
});
