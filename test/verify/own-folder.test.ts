import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { openRecording } from "../../src/recording/open.ts";
import { run, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { closeSessionsAfterEach } from "../support/named.ts";
import { lacks } from "../support/programs.ts";
import { inTerminal, trecInTerminal } from "../support/recorded-session.ts";
import { output, writeRecording } from "../support/recordings.ts";
import { open } from "../support/terminal.ts";

closeSessionsAfterEach();

function fill(folder: string, files: Record<string, string>): string {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const APP = "rm -f *.o; echo v1";
const precious = () => fill(scratch(), { "mine.o": "precious" });
const folderOf = (path: string) => openRecording(path).header.folder?.path;

/** A project with a recording that removes `*.o`, and one such file to remove. */
async function project(name = "tests/clean.trec") {
  const cwd = fill(join(scratch(), "project"), { app: APP });
  await trec(["record", "-f", name, "--", "sh", "app"], { cwd });
  fill(cwd, { "a.o": "" });
  return { cwd, file: join(cwd, name) };
}

test("verify runs in the recording's folder, from anywhere and through a link", async () => {
  const { cwd, file } = await project();
  const elsewhere = fill(precious(), { app: APP });
  symlinkSync(file, join(elsewhere, "link.trec"));
  for (const args of [[file], ["link.trec"], ["--update", file]]) {
    fill(cwd, { "a.o": "" });
    expect((await trec(["verify", ...args], { cwd: elsewhere })).stdout).toContain("1 passed");
    expect([existsSync(join(cwd, "a.o")), existsSync(join(elsewhere, "mine.o"))]).toEqual([false, true]);
  }
});

test("capture, launch and the library store the folder, and no export holds it", async () => {
  const top = scratch();
  const cwd = fill(join(top, "private-name"), {});
  const program = ["--cwd", "private-name", "--", "echo", "hi"];
  await trec(["capture", "--out", "-", "--record", "new/a.trec", ...program], { cwd: top });
  await trec(["launch", "--name", "b", "--record", "new/b.trec", ...program], { cwd: top });
  await trec(["close", "b"]);
  await (await open("echo hi", { cwd, record: join(top, "new/c.trec") })).close();
  expect(["a", "b", "c"].map((name) => folderOf(join(top, `new/${name}.trec`)))).toEqual(
    Array(3).fill("../private-name"),
  );
  for (const out of ["a.cast", "a.html", "a.json", "a.svg"]) {
    await trec(["export", "new/a.trec", "--out", out], { cwd: top });
    expect(readFileSync(join(top, out), "utf8")).not.toContain("private-name");
  }
});

test("a copy of the project runs in the copy", async () => {
  const { cwd } = await project();
  const copy = join(scratch(), "renamed");
  cpSync(cwd, copy, { recursive: true });
  expect((await trec(["verify", copy], { cwd })).status).toBe(0);
  expect([existsSync(join(cwd, "a.o")), existsSync(join(copy, "a.o"))]).toEqual([true, false]);
});

test.skipIf(lacks("git"))("a clone runs in the clone, however much the project has grown", async () => {
  const { cwd } = await project("clean.trec");
  fill(cwd, { app: `${APP} # edited`, "README.md": "", "src/a": "", "docs/a": "" });
  const clone = join(scratch(), "clone");
  const commit =
    'git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm a; git clone -q . "$0"';
  await run(["sh", "-c", commit, clone], { cwd });
  expect((await trec(["verify", clone], { cwd: scratch() })).status).toBe(0);
  expect([existsSync(join(cwd, "a.o")), existsSync(join(clone, "a.o"))]).toEqual([true, false]);
});

test.each(["clean.trec", "tests/clean.trec", "../clean.trec"])("%s, copied alone, does not run", async (name) => {
  const { cwd, file } = await project(name);
  const other = fill(join(scratch(), "other"), { "mine.o": "precious", app: `${APP} # another` });
  const copy = join(other, name);
  cpSync(file, copy);
  for (const flags of [[], ["--update"], ["--yes"]]) {
    const { status, stdout } = await trec(["verify", copy, ...flags], { cwd: other });
    expect([status, stdout]).toEqual([2, expect.stringMatching(/recorded in .*project\.\n.*--cwd/)]);
  }
  expect(existsSync(join(other, "mine.o"))).toBe(true);
  expect((await trec(["verify", copy], { cwd })).status).toBe(0);
  expect((await trec(["verify", copy, "--cwd", cwd])).status).toBe(0);
});

test("--update keeps the folder, whether it runs there, in --cwd or in a fixture", async () => {
  const { cwd, file } = await project();
  const update = async (...flags: string[]) => {
    expect((await trec(["verify", "--update", file, ...flags], { cwd: scratch() })).stdout).toContain("1 updated");
    expect(folderOf(file)).toBe("..");
  };
  fill(cwd, { app: "echo v2" });
  await update();
  await update("--cwd", fill(scratch(), { app: "echo v3" }));
  fill(join(cwd, "tests/clean.fixture"), { app: "echo v4" });
  await update("--cwd", cwd);
  const link = join(scratch(), "link.trec");
  symlinkSync(file, link);
  expect((await trec(["verify", link])).status).toBe(0);
});

test("at a terminal, replay elsewhere names both folders and asks", async () => {
  const { cwd, file } = await project();
  for (const [answer, status] of [
    ["", 2],
    ["y", 0],
  ] as const) {
    const here = fill(precious(), { app: `${APP} # another` });
    const user = await trecInTerminal(["replay", "-f", file], { cwd: here, cols: 200 });
    await user.send("wait:[y/N]", `text:${answer}`, "enter");
    expect([await user.exited(), existsSync(join(here, "mine.o"))]).toEqual([status, status !== 0]);
    expect(user.text()).toContain(`Its folder:  ${cwd}\n  This folder: ${here}\n`);
  }
  expect(await (await trecInTerminal(["replay", "-f", file], { cwd })).exited()).toBe(0);
  const told = await trecInTerminal(["replay", "-f", file, "--yes"], { cwd: fill(scratch(), { app: "echo v2" }) });
  expect(await told.exited()).toBe(0);
});

test("replay elsewhere asks although its output is piped, and with no terminal says so first", async () => {
  const { cwd, file } = await project();
  const here = fill(precious(), { app: `${APP} # another` });
  const piped = ["sh", "-c", '"$@" 2>&1 | cat > /dev/null', "sh", process.execPath, TREC, "replay", "-f", file];
  const user = await inTerminal(piped, { cwd: here, cols: 200 });
  await user.send("wait:[y/N]", "enter");
  await user.exited();
  expect(existsSync(join(here, "mine.o"))).toBe(true);
  const { stdout } = await run(["sh", "-c", '"$@" 2>&1', ...piped.slice(3)], { cwd: here });
  expect(stdout).toMatch(new RegExp(`belongs in ${cwd}\\.[^]*v1`));
});

test.skipIf(lacks("git"))(
  "a recording made in an empty folder runs in an empty one, wherever it is copied",
  async () => {
    const cwd = scratch();
    await trec(["record", "-f", "a.trec", "--", "sh", "-c", "rm -rf *.txt *.fixture"], { cwd });
    const repository = fill(scratch(), { "notes.txt": "precious" });
    const tests = fill(scratch(), { "b.fixture/notes.txt": "precious" });
    for (const folder of [repository, tests]) cpSync(join(cwd, "a.trec"), join(folder, "a.trec"));
    await run(["sh", "-c", "git init -q; git add a.trec"], { cwd: repository });
    for (const folder of [repository, tests]) {
      const before = readdirSync(folder);
      for (const flags of [[], ["--update"]])
        expect((await trec(["verify", "a.trec", ...flags], { cwd: folder })).stdout).toContain(
          "ran in an empty folder",
        );
      expect(readdirSync(folder)).toEqual(before);
    }
  },
);

test("the frozen recording with a folder opens, and finds its project", async () => {
  const cwd = fill(scratch(), { "greeting.txt": "Hello\n" });
  const file = join(cwd, "tests/a.trec");
  cpSync("test/fixtures/recordings/v1-folder.trec", file);
  expect(openRecording(file).header.folder).toEqual({ path: "..", entries: { 740863604: 6 } });
  expect((await trec(["verify", file], { cwd: scratch() })).status).toBe(0);
});

test("the frozen recording of 0.2.0, which has no folder, verifies in an empty one", async () => {
  const cwd = fill(scratch(), { "mine.tmp": "precious" });
  cpSync("test/fixtures/recordings/v1-no-folder.trec", join(cwd, "a.trec"));
  expect(await trec(["verify", "a.trec"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("It ran in an empty folder"),
  });
  expect((await trec(["verify", "--update", "a.trec"], { cwd })).status).toBe(2);
  expect(readdirSync(cwd).sort()).toEqual(["a.trec", "mine.tmp"]);
  expect((await trec(["verify", "a.trec", "--cwd", "."], { cwd })).status).toBe(0);
  expect(readdirSync(cwd)).toEqual(["a.trec"]);
});

test("a recording with no folder runs where it was made while it lies there, and in a clone of that name", async () => {
  const cwd = fill(join(scratch(), "project"), { app: APP, "a.o": "" });
  const events = [output(0, "v1\r\n"), { timeMs: 2, kind: "exit", status: 0 } as const];
  renameSync(writeRecording(events, { command: ["sh", "app"], cwd }), join(cwd, "a.trec"));
  const clone = join(scratch(), "project");
  cpSync(cwd, clone, { recursive: true });
  expect((await trec(["verify", "a.trec"], { cwd: clone })).status).toBe(0);
  expect([existsSync(join(cwd, "a.o")), existsSync(join(clone, "a.o"))]).toEqual([true, false]);
  expect((await trec(["verify", join(cwd, "a.trec")], { cwd: scratch() })).status).toBe(0);
  expect(existsSync(join(cwd, "a.o"))).toBe(false);
});
