/** Walks the commands' declarations, so that a new output cannot miss the rule for writing files. */

import { linkSync, readFileSync, rmSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { readCatalog } from "../../src/cli/catalog.ts";
import { claudeRecords, jsonLines } from "../agents/native.ts";
import { closeSessionsAfterEach } from "../support/named.ts";
import { fixture, folderWith } from "./folder.ts";

closeSessionsAfterEach();

const declared = Object.entries(readCatalog()).flatMap(([command, { args = {}, flags = {} }]) => [
  ...Object.entries(args).map(([key, argument]) => ({ ...argument, id: `${command} ${key}`, key, isArgument: true })),
  ...Object.entries(flags).map(([key, flag]) => ({ ...flag, id: `${command} ${key}`, key, isArgument: false })),
]);

/** An argument has no label for its value, so each one counts as a path unless it is listed here. */
const PLAIN_ARGUMENTS = ["name", "text", "line", "step", "target", "idOrUrl", "filter"];

function looksLikePath({ isArgument, key, choices, value }): boolean {
  if (isArgument) return !choices && !PLAIN_ARGUMENTS.includes(key);
  return value !== undefined && /file|dir\b|folder|stem|path|\bout(put)?\b/i.test(`${value} ${key}`);
}

test("whatever can name a path says what is done with it", () => {
  expect(declared.filter((each) => looksLikePath(each) && !each.path).map(({ id }) => id)).toEqual([]);
});

/** For each output: a line that uses it, one of the files that it writes, and the files that the line reads. */
const RUNS: Record<string, [line: string, written: string, ...inputs: string[]]> = {
  "ansi out": ["ansi --input in.txt --theme theme.json --out new", "new.svg", "in.txt", "theme.json"],
  "capture out": ["capture --out new -- cat in.txt", "new.png", "in.txt"],
  "capture record": ["capture --out - --record new.trec -- cat in.txt", "new.trec", "in.txt"],
  "codegen output": ["codegen -f in.trec -o new.py", "new.py", "in.trec"],
  "codegen recordFile": ["codegen -f in.trec -o - --record-file new.trec", "new.trec", "in.trec"],
  "diff out": ["diff shots shots --out new", "new.json", "shots/a.json"],
  "export frames": ["export in.trec --frames new", "new/frame-000001.png", "in.trec"],
  "export out": ["export in.trec --theme theme.json --out new.cast", "new.cast", "in.trec", "theme.json"],
  "gallery out": ["gallery shots --out new.html", "new.html", "shots/a.json"],
  "import cursor": ["import claude --transcript in.jsonl --out - --cursor new", "new", "in.jsonl"],
  "import out": ["import claude --transcript in.jsonl --out new.json", "new.json", "in.jsonl"],
  "launch record": ["launch --name run --record new.trec -- cat in.txt", "new.trec", "in.txt"],
  "normalize cursor": ["normalize --spool spool.jsonl --out - --cursor new", "new", "spool.jsonl"],
  "normalize out": ["normalize --spool spool.jsonl --out new.json", "new.json", "spool.jsonl"],
  "record file": ["record -f new.trec -- cat in.txt", "new.trec", "in.txt"],
  "render out": ["render --trace trace.json --out new.html", "new.html", "trace.json"],
  "tape out": ["tape in.tape --out new.cast", "new.cast", "in.tape"],
  "skill install": ["skill --install new", "new/trec/SKILL.md"],
  "snapshot out": ["snapshot shown --theme theme.json --out new", "new.ansi", "theme.json"],
  "verify junit": ["verify . --cwd . --junit new.xml", "new.xml", "in.trec"],
  "verify report": ["verify in.trec --cwd . --report new", "new/index.html", "in.trec"],
};

/** `record` replaces no file without `--force`. */
const NOT_REPEATABLE = ["record file"];
/** A cursor is read as well, and `codegen` leaves the recording to the script. */
const NOT_REPLACED_BY_FORCE = ["import cursor", "normalize cursor", "codegen recordFile"];

test("every output has a line in the table above", () => {
  const outputs = declared.filter(({ path }) => path === "output").map(({ id }) => id);
  expect(Object.keys(RUNS).sort()).toEqual(outputs.sort());
});

let personsRecording: Buffer;

beforeAll(async () => {
  const { succeeds, path } = folderWith();
  await succeeds("trec record -- echo hello");
  personsRecording = readFileSync(path("session.trec"));
});

describe.each(Object.entries(RUNS))("%s", (id, [words, written, ...inputs]) => {
  const line = `trec ${words}`;
  const forced = line.replace(/^trec \w+/, "$& --force");

  async function prepare() {
    const folder = folderWith({
      "in.txt": "hello\n",
      "in.tape": "Pause 1\n",
      "in.trec": personsRecording,
      "in.jsonl": jsonLines([claudeRecords().user("go")]),
      "spool.jsonl": fixture("spool/v1.jsonl"),
      "trace.json": fixture("trace-v1.json"),
      "shots/a.json": fixture("frame/v1.json"),
      "theme.json": '{"background": "#102030"}',
    });
    if (id.startsWith("snapshot")) await folder.succeeds("trec launch --name shown -- echo hello");
    return folder;
  }

  test("replaces a person's recording only with --force, and never an input", async () => {
    const { put, path, read, refuses, succeeds } = await prepare();
    put(written, personsRecording);
    await refuses(line, `${written} is a recording`);
    if (!NOT_REPLACED_BY_FORCE.includes(id)) {
      await succeeds(forced);
      expect(read(written)).not.toBe(personsRecording.toString("latin1"));
    }
    if (id.startsWith("launch")) await succeeds("trec close run");
    for (const input of inputs) {
      rmSync(path(written));
      linkSync(path(input), path(written));
      await refuses(forced, `${written} is an input`);
    }
  });

  test.skipIf(NOT_REPEATABLE.includes(id))("can be run twice", async () => {
    const { succeeds } = await prepare();
    await succeeds(line);
    if (id.startsWith("launch")) await succeeds("trec close run");
    await succeeds(line);
  });
});
