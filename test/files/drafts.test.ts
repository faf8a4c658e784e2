import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { claudeRecords, writeRecords } from "../agents/native.ts";
import { folderWith } from "../outputs/folder.ts";
import { startTrec } from "../support/cli.ts";
import { output, writeRecording } from "../support/recordings.ts";

const hidden = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /(^|\/)\.[^/]*$/.test(name));

/** Starts a long command, and suspends it once it has a draft below `folder`. Returns what kills it. */
async function suspendWhileWriting(args: string[], cwd: string, folder = cwd) {
  const { child, done } = startTrec(args, { cwd });
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitUntil(() => hidden(folder).length > 0, { interval: 2, timeout: 20_000 });
  child.kill("SIGSTOP");
  return () => child.kill("SIGKILL") && done;
}

const longRecording = () => writeRecording(Array.from({ length: 5000 }, (_, n) => output(n * 100, `line ${n}\r\n`)));

test.each([
  { flags: ["--out", "a.gif"], next: "echo | trec ansi --out b.txt" },
  { flags: ["--out", "a.gif"], next: "trec prune" },
  { flags: ["--frames", "."], next: "trec prune" },
])("the draft of export $flags stays while it lives, and then goes with: $next", async ({ flags, next }) => {
  const { cwd, succeeds } = folderWith();
  const kill = await suspendWhileWriting(["export", longRecording(), ...flags], cwd);
  await succeeds(next);
  expect(hidden(cwd)).toHaveLength(1);
  await kill();
  await succeeds(next);
  expect(hidden(cwd)).toEqual([]);
});

test("prune removes the drafts of a killed share", async () => {
  const { cwd, path, succeeds } = folderWith();
  const { user } = claudeRecords();
  writeRecords(
    path("in.jsonl"),
    Array.from({ length: 20_000 }, (_, n) => user(`prompt ${n}`)),
  );
  await succeeds("trec import claude --transcript in.jsonl --out trace.json");
  const home = process.env.TREC_HOME;
  const kill = await suspendWhileWriting(["share", "--trace", "trace.json", "--local"], cwd, home);
  await kill();
  expect(await succeeds("trec prune --dry-run")).toMatch(/Would delete 0 spools, \d drafts?/);
  expect(hidden(home)).not.toEqual([]);
  await succeeds("trec prune");
  expect(hidden(home)).toEqual([]);
});

test("a draft from another machine goes only once it is a day old, and others' files never do", async () => {
  const [fresh, old] = [".a.gif.trec-elsewhere-1-1-x.tmp", ".b.gif.trec-elsewhere-1-1-x.tmp"];
  const others = [".notes.abc123.tmp", ".notes.trec-mine.tmp"];
  const { cwd, succeeds } = folderWith();
  for (const name of [fresh, old, ...others]) writeFileSync(join(cwd, name), "content");
  for (const name of [old, ...others]) utimesSync(join(cwd, name), 0, 0);
  await succeeds("trec prune --all");
  expect(hidden(cwd).sort()).toEqual([fresh, ...others]);
});

test("prune removes a share's draft from release 0.2.0 once it is a day old", async () => {
  const folder = join(process.env.TREC_HOME, "shares", "earlier");
  const [fresh, old] = [".trace.json.k3j2h1.tmp", ".preview.html.a9b8c7.tmp"];
  mkdirSync(folder, { recursive: true });
  for (const name of [fresh, old]) writeFileSync(join(folder, name), "content");
  utimesSync(join(folder, old), 0, 0);
  await folderWith().succeeds("trec prune");
  expect(hidden(folder)).toEqual([fresh]);
});
