import { existsSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fromAnsi, launch } from "../../dist/index.cjs";
import { trec } from "../support/cli.ts";
import { fixture, folderWith } from "./folder.ts";

const NOTES = "my notes\n";
const PACKAGE = '{"name": "app", "version": "1.0.0"}\n';
const RECORDING = fixture("recordings/v1.trec");
const INPUT = "is an input";
const PERSONS = "is a recording that a person may have made";

describe("no output replaces an input", () => {
  test.each([
    "trec ansi --force --input b.txt --out b",
    "trec ansi --force --input ./b.txt --out sub/../b",
    "trec ansi --force --input link --out b.txt",
    "trec ansi --force --out b < b.txt",
    "trec capture --force --out b -- cat b.txt",
    "trec capture --force --out b -- cat --file=b.txt",
    "trec capture --force --cwd sub --out b -- cat ../b.txt",
    "trec capture --force --out absent -- touch absent.txt",
    "trec capture --force --font-family ./b.txt --out b -- true",
    "trec record --force -f b.txt < b.txt",
  ])("%s", async (line) => {
    const { path, refuses } = folderWith({ "b.txt": NOTES, "sub/other": "" });
    symlinkSync("b.txt", path("link"));
    await refuses(line, INPUT);
  });

  test("a word in a shell line is only likely to be one, so --force overrides it", async () => {
    const { refuses, succeeds } = folderWith({ "b.txt": NOTES });
    await refuses("trec capture --out b.txt -- sh -c 'cat b.txt; true'", "is named in the program's arguments");
    await succeeds("trec capture --force --out b.txt -- sh -c 'echo saving b.txt'");
  });
});

test.each([
  "trec capture --force --out new/shot --record ./new/shot.txt -- true",
  "trec export --force a.trec --out new/frames.json --frames new",
  "trec codegen --force -f a.trec -o new.py --record-file new.py",
])("two outputs cannot be one file: %s", (line) => folderWith({ "a.trec": RECORDING }).refuses(line, "Two outputs"));

describe("recordings", () => {
  test("a glob after --junit does not cost the first", async () => {
    await folderWith({ "a.trec": RECORDING, "b.trec": RECORDING }).refuses(
      "trec verify --junit *.trec",
      "a.trec is a rec",
    );
  });

  test.each(["v1.cast", "v2.cast", "v3.cast", "v1.trec"])("%s is known by its content", async (name) => {
    const content = fixture(`recordings/${name}`);
    const { refuses } = folderWith({ "kept.txt": content, "kept.trec": content });
    await refuses("echo | trec ansi --out kept.txt", "kept.txt is a recording");
    await refuses("trec capture --record kept.trec -- touch ran", PERSONS);
  });

  test("a cast with a byte order mark, CRLF and a blank first line is one too", async () => {
    const content = `\ufeff\r\n${fixture("recordings/v2.cast").toString().replaceAll("\n", "\r\n")}`;
    await folderWith({ "kept.txt": content }).refuses("echo | trec ansi --out kept.txt", "is a recording");
  });

  test("a person's stays theirs through verify --update", async () => {
    const { put, succeeds, refuses } = folderWith({ word: "before\n" });
    await succeeds("trec record -f a.trec -- cat word");
    put("word", "after\n");
    expect(await succeeds("trec verify --update a.trec")).toContain("updated");
    await refuses("trec capture --record a.trec -- true", PERSONS);
  });

  test("one that is damaged is kept", async () => {
    await folderWith({ "a.trec": RECORDING.subarray(0, 30) }).refuses("trec capture --record a.trec -- true", PERSONS);
  });

  test("--record keeps a file that is no recording, unless it is named as one", async () => {
    const { refuses, succeeds } = folderWith({ "notes.md": NOTES, "old.trec": "junk" });
    await refuses("trec capture --record notes.md -- true", "notes.md is not a recording");
    await succeeds("trec capture --record old.trec -- true");
  });
});

describe("stems", () => {
  test.each([
    ["trec capture --out package -- touch ran", "package.json is not a captured frame"],
    ["trec capture --out notes -- touch ran", "notes.txt does not look like part of an earlier capture"],
    ["trec capture --out notes --format txt -- touch ran", "give this one with its .txt, or replace it with --force"],
    ["trec diff a.json a.json --out package", "package.json is not from an earlier diff"],
    ["trec diff a.json a.json --out index", "index.html is not a page that trec wrote"],
    ["trec verify a.trec --report .", "index.html is not a page that trec wrote"],
  ])("%s", (line, message) => {
    const theirs = { "package.json": PACKAGE, "notes.txt": NOTES, "index.html": "<!doctype html><p>Mine" };
    return folderWith({ ...theirs, "a.json": fixture("frame/v1.json"), "a.trec": RECORDING }).refuses(line, message);
  });

  test("a file that is named with its extension is replaced", async () => {
    const { succeeds, read } = folderWith({ "package.json": PACKAGE, "notes.txt": NOTES });
    await succeeds("echo new | trec ansi --out notes.txt && echo new | trec ansi --out package.json");
    expect([read("notes.txt"), JSON.parse(read("package.json")).cols]).toEqual(["new\n", 80]);
  });

  test("a lone .txt is replaced by the next run, until someone edits it", async () => {
    const { succeeds, refuses, read, put } = folderWith();
    for (const word of ["one", "two", "three"]) await succeeds(`echo ${word} | trec ansi --out shot --format txt`);
    expect(read("shot.txt")).toBe("three\n");
    put("shot.txt", NOTES);
    await refuses("echo four | trec ansi --out shot --format txt", "shot.txt does not look like");
  });

  test("the formats may change from run to run", async () => {
    const { succeeds } = folderWith();
    for (const formats of ["txt,json", "txt", "txt,svg"]) await succeeds(`echo a | trec ansi --format ${formats}`);
  });

  test("a file that appears while the program runs is kept, and none of the others is written", async () => {
    const { sh, names, read } = folderWith({ "make.sh": "echo mine > notes.txt" });
    const { status, stderr } = await sh("trec capture --out notes -- sh make.sh");
    expect(stderr).toContain("notes.txt does not look like");
    expect([status, names(), read("notes.txt")]).toEqual([2, ["make.sh", "notes.txt"], "mine\n"]);
  });
});

test("empty files, devices and pipes are written to", async () => {
  const { succeeds } = folderWith({ "a.json": "", "a.txt": "", "a.py": "", temp: "", "in.trec": RECORDING });
  await succeeds("trec capture --out a --record temp -- true && trec codegen -f in.trec -o a.py");
  await succeeds("trec codegen -f in.trec -o /dev/null --record-file /dev/null < /dev/null");
  expect(await succeeds("trec codegen -f in.trec -o /dev/stdout | cat")).toContain("int main");
});

describe.each(["a.c", "a.py", "a.ts", "a.test.ts"])("codegen to %s", (name) => {
  const line = `trec codegen -f in.trec -o ${name}`;

  test("keeps a script that was edited or has no checksum, but not one whose line endings changed", async () => {
    const { succeeds, refuses, put, read } = folderWith({ "in.trec": RECORDING });
    await succeeds(line);
    const script = Buffer.from(read(name), "latin1").toString();
    for (const edited of [`${script}more()\n`, script.replace("Repeats", "Runs")]) {
      put(name, edited);
      await refuses(line, "has been edited since codegen wrote it");
    }
    put(name, script.replace(/.*\n$/, ""));
    await refuses(line, "has no checksum from codegen");
    put(name, `\ufeff${script.replaceAll("\n", "\r\n")}`);
    await succeeds(`${line} --no-timing`);
  });
});

describe("the library and the driver", () => {
  test("save keeps someone else's file, and with force all but its theme", async () => {
    const { path, read } = folderWith({ "package.json": PACKAGE, "theme.json": '{"background": "#102030"}' });
    const snapshot = await fromAnsi("hello");
    await expect(snapshot.save(path("package"))).rejects.toMatchObject({ code: "file_exists" });
    expect(read("package.json")).toBe(PACKAGE);
    await snapshot.save(path("package"), { force: true });
    expect(read("package.json")).toContain('"cells"');
    const saving = snapshot.save(path("theme"), { theme: path("theme.json"), force: true });
    await expect(saving).rejects.toMatchObject({ code: "out_is_input" });
  });

  test("launch keeps a person's recording, and with force all but the program's files", async () => {
    const { path, cwd } = folderWith({ "a.trec": RECORDING });
    const record = path("a.trec");
    await expect(launch(["touch", "ran"], { cwd, record })).rejects.toMatchObject({ code: "file_exists" });
    expect(existsSync(path("ran"))).toBe(false);
    await expect(launch(["cat", "a.trec"], { cwd, record, force: true })).rejects.toMatchObject({
      code: "out_is_input",
    });
    await (await launch(["true"], { record, force: true })).close();
    await (await launch(["true"], { record })).close();
  });

  test("the driver refuses alike, and takes force", async () => {
    const { cwd } = folderWith({ "a.trec": RECORDING, "b.trec": RECORDING });
    const calls = [{ record: "a.trec" }, { record: "b.trec", force: true }].map((params, id) =>
      JSON.stringify({ jsonrpc: "2.0", id, method: "launch", params: { command: ["true"], ...params } }),
    );
    const { stdout } = await trec(["driver"], { cwd, input: `${calls.join("\n")}\n` });
    const replies = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .sort((a, b) => a.id - b.id);
    expect(replies).toMatchObject([{ error: { data: { code: "file_exists" } } }, { result: { session: "#1" } }]);
  });
});

test("an option that takes one value cannot be repeated, under either of its names", async () => {
  const { refuses } = folderWith({ "a.trec": RECORDING });
  await refuses("trec export a.trec --out a.gif --from 0 --to 1 --from 2 --to 3", "--from is given twice");
  await refuses("trec export a.trec --out a.gif -o b.gif", "--out is given twice");
});
