import { chmodSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { checkRuntimeFolder, runtimeFolderFor } from "../../../src/home/runtime.ts";
import { scratch } from "../../support/isolate.ts";
import { newProject, put } from "./project.ts";

/** Only its name is used: it may hold the sessions of whoever runs the tests. */
const DEFAULT = `/tmp/trec-${process.getuid?.()}`;
const SERVER = '[mcp_servers.terminal]\ncommand = "trec"\nargs = ["mcp"]\n';

afterEach(() => {
  vi.unstubAllEnvs();
});

async function runtimeChecks(config: string, env = {}) {
  const project = newProject();
  put(join(project.home, ".codex/config.toml"), config);
  Object.assign(project.env, env);
  const { checks } = JSON.parse((await project.run("doctor", "--json")).stdout);
  return checks.filter(({ name }) => name === "runtime");
}

test.each(["TMPDIR", "TMP", "TEMP", "XDG_RUNTIME_DIR", "HOME", "TREC_HOME"])("%s does not move the default", (name) => {
  vi.stubEnv(name, "/elsewhere");
  expect([runtimeFolderFor(undefined), runtimeFolderFor("")]).toEqual([DEFAULT, DEFAULT]);
});

test("a command that only reads creates the folder if another user could, and otherwise does not", () => {
  const [shared, own] = [scratch(), scratch()];
  chmodSync(shared, 0o1777);
  for (const parent of [shared, own]) checkRuntimeFolder(join(parent, "run"), { create: false });
  expect([statSync(join(shared, "run")).mode & 0o777, existsSync(join(own, "run"))]).toEqual([0o700, false]);
});

test("doctor names both folders when Codex does not pass the variable on", async () => {
  expect(await runtimeChecks(SERVER)).toMatchObject([
    {
      status: "warn",
      message: expect.stringContaining(`uses ${DEFAULT} and this shell uses ${process.env.TREC_RUNTIME_DIR}.`),
      hint: 'Unset the variable, or add env_vars = ["TREC_RUNTIME_DIR"] under [mcp_servers.terminal].',
    },
  ]);
});

test("doctor warns of a server that is given another folder", async () => {
  expect(await runtimeChecks(`${SERVER}env = { TREC_RUNTIME_DIR = "/other" }`)).toMatchObject([
    { status: "warn", message: expect.stringContaining('sets its own TREC_RUNTIME_DIR, so "trec mcp" uses /other') },
  ]);
});

test.each([
  { name: "is passed the variable", config: () => `${SERVER}env_vars = ["TREC_RUNTIME_DIR"]` },
  { name: "has the same value", config: () => `${SERVER}env.TREC_RUNTIME_DIR = "${process.env.TREC_RUNTIME_DIR}"` },
  { name: "is switched off", config: () => `${SERVER}enabled = false` },
  { name: "is another program", config: () => SERVER.replace('"trec"', '"other"') },
  { name: "has broken settings", config: () => "[" },
])("doctor only notes the variable when the server $name", async ({ config }) => {
  expect(await runtimeChecks(config())).toMatchObject([{ status: "info" }]);
});

test("doctor finds sessions that an earlier release left under TMPDIR", async () => {
  const TMPDIR = scratch();
  const former = join(TMPDIR, `trec-${process.getuid?.()}`);
  put(join(former, "old.session"), "{}");
  expect((await runtimeChecks("", { TMPDIR })).at(-1).message).toContain(`miss 1 session in ${former}`);
});

test("doctor reports an unsafe runtime folder, which does not stop recording", async () => {
  const TREC_RUNTIME_DIR = scratch();
  chmodSync(TREC_RUNTIME_DIR, 0o777);
  expect(await runtimeChecks("", { TREC_RUNTIME_DIR })).toMatchObject([
    { status: "warn", message: expect.stringContaining("can be written by other users") },
  ]);
});
