import { chmodSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { newProject, pathWith, put, read } from "./project.ts";

let p: ReturnType<typeof newProject>;
beforeEach(() => {
  p = newProject();
});

/** The failures that doctor reports. */
async function failures(...args) {
  const { status, stdout } = await p.run("doctor", "--json", ...args);
  const failed = JSON.parse(stdout).checks.filter((check) => check.status === "fail");
  expect(status).toBe(failed.length > 0 ? 1 : 0);
  return failed.map(({ message }) => message);
}
const one = (text) => [expect.stringContaining(text)];

test("passes only once an agent is set up and the command works", async () => {
  expect(await failures()).toEqual(one("No agent is set up"));
  await p.init("claude-code", "project");
  expect(await failures()).toEqual([]);
  p.env.PATH = pathWith();
  expect(await failures()).toEqual(one("not on PATH"));
  put(join(p.env.PATH, "trec"), "#!/bin/sh\nexit 0\n");
  chmodSync(join(p.env.PATH, "trec"), 0o755);
  expect(await failures()).toEqual(one("did not record a trial hook call"));
});

test("explains logged trouble until it is cleared", async () => {
  await p.init("claude-code", "global");
  await p.run("spool", "--harness", "claude-code");
  await p.run("spool", "--harness", "claude-code");
  expect(await failures()).toEqual(one("--event is required. (2 times"));
  expect(await failures("--clear")).toEqual([]);
  put(join(p.home, ".trec/spool/s1.jsonl/x"), "");
  await p.run("spool", "--harness", "claude-code", "--event", "Stop", "--session", "s1");
  expect(await failures()).toEqual(one("it is a folder"));
});

test("finds what switches Claude Code's hooks off", async () => {
  await p.init("claude-code", "project");
  put(join(p.home, ".claude/settings.json"), '{"disableAllHooks": true}');
  expect(await failures()).toEqual(one('sets "disableAllHooks"'));
  put(join(p.app, ".claude/settings.local.json"), '{"disableAllHooks": false}');
  expect(await failures()).toEqual([]);
  const path = join(p.app, ".claude/settings.json");
  put(path, read(path).replace('"Stop": [', '"Stop": [{"type": "command"},'));
  expect(await failures()).toEqual(one("may ignore the whole file"));
  put(path, "{");
  expect(await failures()).toEqual(one("is not valid JSON"));
});

test("finds a project that switches the user's hooks off", async () => {
  await p.init("claude-code", "global");
  put(join(p.app, ".claude/settings.json"), '{"disableAllHooks": true}');
  expect(await failures()).toEqual(one('sets "disableAllHooks"'));
});

test("finds Codex hooks that are not approved, or switched off", async () => {
  await p.init("codex-cli", "global");
  const [hooks, config] = [join(p.home, ".codex/hooks.json"), join(p.home, ".codex/config.toml")];
  expect(await failures()).toEqual(one("no approval"));
  const events = ["session_start", "user_prompt_submit", "pre_tool_use", "post_tool_use", "subagent_start"];
  events.push("subagent_stop", "pre_compact", "post_compact", "interrupt", "session_end", "stop");
  const approvals = events.map((event) => `[hooks.state."${hooks}:${event}:0:0"]\ntrusted_hash = "h"\n`).join("");
  put(config, approvals);
  expect(await failures()).toEqual([]);
  put(config, `${approvals}enabled = false\n`);
  expect(await failures()).toEqual(one("hooks.json: Stop."));
  put(config, `features.hooks = false\n${approvals}`);
  expect(await failures()).toEqual(one("switches hooks off"));
  put(config, approvals);
  put(hooks, read(hooks).replace("{", '{"version": 1,'));
  expect(await failures()).toEqual(one('its key "version"'));
});
