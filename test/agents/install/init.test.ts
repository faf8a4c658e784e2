import {
  chmodSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { readReceipt, receiptPath } from "../../../src/agents/install/receipt.ts";
import { hookCommand } from "../../../src/agents/install/shell-text.ts";
import { readConfig } from "../../../src/home/config.ts";
import { githubToken } from "../../redact/made-up.ts";
import { trec } from "../../support/cli.ts";
import { newProject, pathWith, put, read, snapshot } from "./project.ts";

let p: ReturnType<typeof newProject>;
beforeEach(() => {
  p = newProject();
});

const handler = (command) => ({ type: "command", command });
const group = (command) => ({ hooks: [handler(command)] });
const json = (path) => JSON.parse(read(path));
const edit = (path, change) => {
  const value = json(path);
  change(value);
  put(path, JSON.stringify(value, null, 2));
};

test.each([
  { harness: "claude-code", scope: "project", file: "app/.claude/settings.json" },
  { harness: "claude-code", scope: "global", file: "home/.claude/settings.json" },
  { harness: "codex-cli", scope: "project", file: "app/.codex/hooks.json" },
  { harness: "codex-cli", scope: "global", file: "home/.codex/hooks.json" },
])("$harness, $scope: plans, installs once, and uninstalls", async ({ harness, scope, file }) => {
  const [empty, emptyApp] = [snapshot(p.root), snapshot(p.app)];
  const planned = JSON.parse((await p.init(harness, scope, "--dry-run", "--json")).stdout).writes.map((w) => w.path);
  expect(snapshot(p.root)).toEqual(empty);

  const { status, stdout, stderr } = await p.init(harness, scope);
  const installed = snapshot(p.root);
  expect([status, stderr]).toEqual([0, ""]);
  expect(
    Object.keys(installed)
      .filter((path) => installed[path])
      .sort(),
  ).toEqual(planned.sort());
  expect(stdout).toMatch(harness === "codex-cli" ? /\/hooks.*\n.*new Codex session/ : /new Claude Code session/);
  expect(stdout).not.toContain(readConfig().deviceToken.slice(5));
  expect(json(join(p.root, file)).hooks.Stop).toMatchObject([group(hookCommand(harness, "Stop"))]);

  expect((await p.init(harness, scope)).stdout).toContain("Nothing to change");
  expect((await p.uninstall(harness, scope, "--dry-run")).stdout).toContain(`Would delete ${join(p.root, file)}`);
  expect(snapshot(p.root)).toEqual(installed);

  await p.uninstall(harness, scope);
  const left = snapshot(p.root);
  expect(Object.keys(left).filter((path) => left[path])).toEqual([join(p.home, ".trec/config.toml")]);
  expect(snapshot(p.app)).toEqual(emptyApp);
});

test.each([0, 2])("a dry run shows none of the user's keys, in settings indented by %i", async (indent) => {
  const [plain, token] = ["no-rule-knows-this", githubToken()];
  const settings = { statusLine: handler(`/home/pat/line ${token}`), hooks: { Stop: [group(plain)] }, helper: plain };
  put(join(p.home, ".claude/settings.json"), JSON.stringify(settings, null, indent));
  const planned = (await p.init("claude-code", "global", "--dry-run")).stdout;
  const made = (await p.init("claude-code", "global", "--yes", "--json")).stdout;
  const undone = (await p.uninstall("claude-code", "global", "--dry-run")).stdout;
  expect(planned).toContain(
    `+ hooks.Stop[]: {"hooks":[{"type":"command","command":"${hookCommand("claude-code", "Stop")}"`,
  );
  expect(undone).toContain('+ statusLine.command: "/home/pat/line [REDACTED:github-token]"');
  expect(planned + made + undone).not.toMatch(new RegExp(`${plain}|${token}`));
});

test("a home folder kept in git is not the project of a folder below it", async () => {
  for (const name of [".git", "notes"]) mkdirSync(join(p.home, name));
  const args = ["init", "--harness", "codex-cli", "--scope", "project", "--dry-run", "--json"];
  const { stdout } = await trec(args, { cwd: join(p.home, "notes") });
  expect(JSON.parse(stdout)).toMatchObject({ scope: "project", folder: join(p.home, "notes/.codex") });
});

test("needs exactly one of --dry-run and --yes", async () => {
  expect(await p.init("codex-cli", "global", "--json")).toMatchObject({ status: 2 });
  expect(await p.uninstall("codex-cli", "global", "--yes", "--dry-run")).toMatchObject({ status: 2 });
  expect(snapshot(p.home)).toEqual({});
});

test("writes through a link in --config-dir, and keeps the file's mode", async () => {
  const [real, link] = [join(p.root, "dotfiles/claude.json"), join(p.root, "other/settings.json")];
  put(real, "{ }");
  chmodSync(real, 0o600);
  mkdirSync(dirname(link));
  symlinkSync(real, link);
  await p.init("claude-code", "global", "--config-dir", dirname(link), "--yes");
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o600]);
  expect(Object.keys(json(real))).toEqual(["hooks", "statusLine"]);
  await p.uninstall("claude-code", "global", "--config-dir", dirname(link), "--yes");
  expect(read(link)).toBe("{ }");
});

test("uninstall reaches a file that was moved behind a link after init", async () => {
  const [real, link] = [join(p.root, "hooks.json"), join(p.home, ".codex/hooks.json")];
  await p.init("codex-cli", "global");
  renameSync(link, real);
  symlinkSync(real, link);
  await p.uninstall("codex-cli", "global");
  expect([read(link), read(real)]).toEqual(["{}\n", "{}\n"]);
});

test.each([
  { name: "a comment", text: '{\n  // mine\n  "a": 1\n}', says: "is not valid JSON at line 2, column 3" },
  { name: "a trailing comma", text: '{"a": 1,}', says: "is not valid JSON" },
  { name: "a list", text: "[]", says: "does not hold a JSON object" },
  { name: "hooks as a list", text: '{"hooks": []}', says: '"hooks" that is not an object' },
  { name: "an event as an object", text: '{"hooks": {"Stop": {}}}', says: '"hooks.Stop" that is not a list' },
  { name: "Latin-1", text: Buffer.from('{"a": "é"}', "latin1"), says: "is not UTF-8" },
  { name: "endless nesting", text: `{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, says: "nests over 100 levels" },
])("refuses settings with $name, and writes nothing", async ({ text, says }) => {
  put(join(p.app, ".claude/settings.json"), text);
  const before = snapshot(p.root);
  expect(await p.init("claude-code", "project")).toMatchObject({ status: 2, stderr: expect.stringContaining(says) });
  expect(snapshot(p.root)).toEqual(before);
});

test("warns when trec is not on PATH, or is there only for this npx run", async () => {
  const temporary = join(p.root, "node_modules/.bin");
  mkdirSync(dirname(temporary));
  symlinkSync(p.env.PATH, temporary);
  for (const env of [{ PATH: pathWith() }, { PATH: temporary, npm_execpath: "npx" }]) {
    const { stderr } = await trec(["init", "--harness", "codex-cli", "--scope", "global", "--dry-run"], { env });
    expect(stderr).toContain('"trec" is not on PATH');
  }
});

test("Codex hooks keep their places through init and uninstall", async () => {
  const path = join(p.home, ".codex/hooks.json");
  const stop = () => json(path).hooks.Stop.map(({ hooks }) => hooks.map(({ command }) => command));
  const ours = hookCommand("codex-cli", "Stop");
  put(path, JSON.stringify({ hooks: { Stop: [group("A")] } }));
  await p.init("codex-cli", "global");
  edit(path, ({ hooks }) => hooks.Stop.push(group("B")));
  await p.init("codex-cli", "global");
  expect(stop()).toEqual([["A"], [ours], ["B"]]);

  expect((await p.uninstall("codex-cli", "global")).stderr).toContain("holds the place");
  expect(json(path)).toEqual({ hooks: { Stop: [group("A"), { hooks: [] }, group("B")] } });
  await p.init("codex-cli", "global");
  expect(stop()).toEqual([["A"], [ours], ["B"]]);

  edit(path, ({ hooks }) => hooks.Stop[1].hooks.push(handler("C")));
  await p.uninstall("codex-cli", "global");
  expect(stop()).toEqual([["A"], ["cat >/dev/null", "C"], ["B"]]);
});

test("uninstall keeps what the user changed since init", async () => {
  const path = join(p.home, ".claude/settings.json");
  const statusLine = { type: "command", command: "echo 'mine'", padding: 2 };
  put(path, JSON.stringify({ statusLine }));
  await p.init("claude-code", "global");
  edit(path, (settings) => {
    settings.model = "other";
    settings.hooks.Stop.push(group("B"));
  });
  await p.uninstall("claude-code", "global");
  expect(json(path)).toEqual({ statusLine, hooks: { Stop: [group("B")] }, model: "other" });
});

test("a hook that the user wrote around trec is not doubled or removed", async () => {
  const path = join(p.home, ".codex/hooks.json");
  const own = [group("/opt/trec spool --harness codex-cli --event Stop; say done")];
  put(path, JSON.stringify({ hooks: { Stop: own } }));
  await p.init("codex-cli", "global");
  expect(json(path).hooks.Stop).toEqual(own);
  expect((await p.uninstall("codex-cli", "global")).stderr).toContain("Remove those by hand");
  expect(json(path)).toEqual({ hooks: { Stop: own } });
});

test("only the user can trigger the skill, and a skill of their own is left alone", async () => {
  const path = join(p.app, ".claude/skills/trec-share/SKILL.md");
  await p.init("claude-code", "project");
  expect(read(path)).toMatch(/^---\n(.+\n)*disable-model-invocation: true\n(.+\n)*---\n/);
  put(path, "mine");
  expect((await p.init("claude-code", "project")).stderr).toContain("is your own");
  await p.uninstall("claude-code", "project");
  expect(read(path)).toBe("mine");
});

test("knows the settings and the receipt that version 1 wrote", async () => {
  const path = join(p.app, ".claude/settings.json");
  put(path, read("test/fixtures/spool/claude-settings-v1.json"));
  expect((await p.init("claude-code", "project")).stdout).not.toContain(path);
  await p.uninstall("claude-code", "project");
  expect(json(path)).toEqual({ statusLine: handler("echo 'mine'") });

  put(receiptPath(path), "");
  copyFileSync("test/fixtures/spool/receipt-v1.json", receiptPath(path));
  expect(readReceipt(path).before).toBe("{ }\n");
  put(receiptPath(path), '{"version":2}');
  expect(() => readReceipt(path)).toThrow("A newer trec");
});

test("a teammate's uninstall, with no receipt, removes a file that held only trec's entries", async () => {
  await p.init("claude-code", "project");
  rmSync(process.env.TREC_HOME, { recursive: true });
  await p.uninstall("claude-code", "project");
  expect(existsSync(join(p.app, ".claude"))).toBe(false);
});
