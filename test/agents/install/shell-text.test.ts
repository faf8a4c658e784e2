import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { wrapStatusLine } from "../../../src/agents/harnesses/claude-code/status-line.ts";
import { hookCommand } from "../../../src/agents/install/shell-text.ts";
import { spoolPath } from "../../../src/agents/spool/paths.ts";
import { run } from "../../support/cli.ts";
import { lacks, which } from "../../support/programs.ts";
import { newProject, pathWith, put, read } from "./project.ts";

let p: ReturnType<typeof newProject>;
beforeEach(() => {
  p = newProject();
});

const INPUT = '{"session_id":"s1","cwd":"a\\\\n%s"}';
const OURS = "trec: not recording\n";
const quiet = (stdout) => ({ status: 0, signal: null, stdout, stderr: "" });
const shell = (name, command, PATH, input = INPUT) => run([which(name), "-c", command], { input, env: { PATH } });
const statusLineIn = (path) => JSON.parse(read(path)).statusLine.command;

for (const name of ["sh", "bash", "zsh", "fish"]) {
  test.skipIf(lacks(name))(`in ${name} a hook records, and without trec it is silent and takes its input`, async () => {
    const hook = hookCommand("codex-cli", "Stop");
    const script = `set -o pipefail; head -c 1000000 /dev/zero | PATH=$1 "$2" -c "$3"`;
    const withoutTrec = pathWith("mkdir", "uname");
    const { status, stdout, stderr } = await run(["bash", "-c", script, "-", withoutTrec, which(name), hook]);
    expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(existsSync(spoolPath("s1"))).toBe(false);
    expect(await shell(name, hook, p.env.PATH)).toEqual(quiet(""));
    expect(existsSync(spoolPath("s1"))).toBe(true);
  });
}

test.each([
  { own: "cat", shows: `${INPUT}\n` },
  { own: String.raw`printf '%s|' "it's" 'a "b"' \$x "\\" é`, shows: `it's|a "b"|$x|\\|é|\n` },
  { own: "echo one # a comment", shows: "one\n" },
  { own: "read -r line && echo two\necho `echo lines`; exit 3", shows: "two\nlines\n" },
  { own: "cat <<'E'\n$HOME\nE", shows: "$HOME\n" },
  { own: String.raw`printf '\033[31mred'`, shows: "\x1b[31mred\n" },
  { own: "", shows: "" },
])("the status line $own still shows, with trec and without", async ({ own, shows }) => {
  const wrapped = JSON.parse(wrapStatusLine(JSON.stringify(own)));
  expect(await shell("sh", wrapped, p.env.PATH)).toEqual(quiet(shows + OURS));
  expect(await shell("bash", wrapped, pathWith())).toEqual(quiet(shows));
});

test("a project's status line shows the user's own, and trec's once", async () => {
  await p.init("claude-code", "project");
  const command = statusLineIn(join(p.app, ".claude/settings.json"));
  const users = join(p.home, ".claude/settings.json");
  expect(await shell("sh", command, p.env.PATH)).toEqual(quiet(OURS));
  expect(await shell("sh", command, pathWith())).toEqual(quiet(""));

  await p.init("claude-code", "global");
  expect(await shell("sh", command, p.env.PATH)).toEqual(quiet(OURS));
  expect(await shell("sh", statusLineIn(users), pathWith())).toEqual(quiet(""));

  put(users, JSON.stringify({ statusLine: { type: "command", command: "printf '\\033[1m'; cat" } }));
  expect(await shell("sh", command, p.env.PATH)).toEqual(quiet(`\x1b[1m${INPUT}\n${OURS}`));
  await p.init("claude-code", "global");
  expect(await shell("sh", command, p.env.PATH)).toEqual(quiet(`\x1b[1m${INPUT}\n${OURS}`));
});

for (const reader of ["jq", "python3"]) {
  test.skipIf(lacks(reader))(`a teammate with ${reader} but no trec keeps their own status line`, async () => {
    await p.init("claude-code", "project");
    const command = statusLineIn(join(p.app, ".claude/settings.json"));
    const users = join(p.home, ".claude/settings.json");
    put(users, JSON.stringify({ statusLine: { type: "command", command: "echo 'mine'; cat" } }));
    expect(await shell("sh", command, pathWith(reader))).toEqual(quiet(`mine\n${INPUT}`));
    // Someone who has copied the project's settings to their own must not loop.
    put(users, JSON.stringify({ statusLine: { type: "command", command } }));
    expect(await shell("sh", command, pathWith(reader))).toEqual(quiet(""));
    expect(await shell("sh", command, p.env.PATH)).toEqual(quiet(OURS));
  });
}
