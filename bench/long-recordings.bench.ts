/** Time and peak memory of each command that reads a recording, on an hour of typing and on a gigabyte of output. */

import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RecordingEvent } from "../src/recording/events.ts";
import { TREC } from "../test/support/cli.ts";
import { input, output, writeRecording } from "../test/support/recordings.ts";
import { reportUsage } from "./measure.ts";

const PROGRAM = 'while printf "log> " && read -r name; do echo "$name:"; cat log; done; exit 0';
/** What one read of a PTY gives. */
const READ_BYTES = 4095;

function logText(lines: number): string {
  const line = (i: number) => `\x1b[3${(i % 6) + 1}munit-${i}\x1b[m ${"compiled and linked ".repeat(1 + (i % 3))}\n`;
  return Array.from({ length: lines }, (_, i) => line(i)).join("");
}

function* session(commands: number, log: string): Generator<RecordingEvent> {
  let timeMs = 0;
  const after = (gapMs: number) => (timeMs += gapMs);
  yield output(0, "log> ");
  for (let i = 0; i < commands; i++) {
    const name = `show part${i}`;
    after(2000);
    for (const key of name) yield* [input(after(160), key), output(after(0.2), key)];
    yield input(after(160), "\r");
    const answer = Buffer.from(`\n${name}:\n${log}log> `.replaceAll("\n", "\r\n"));
    for (let at = 0; at < answer.length; at += READ_BYTES)
      yield output(after(0.1), answer.subarray(at, at + READ_BYTES));
  }
  yield* [input(after(1000), "\x04"), { timeMs: after(1), kind: "exit", status: 0 }];
}

/** A recording of `commands` commands that each print `lines` lines. Its program runs in the recording's folder. */
export function longRecording(commands: number, lines: number): string {
  const log = logText(lines);
  const file = writeRecording(session(commands, log), { command: ["sh", "-c", PROGRAM] });
  writeFileSync(join(dirname(file), "log"), log);
  return file;
}

export default function (): void {
  for (const [name, commands, lines] of [
    ["an hour", 900, 40],
    ["1 GB", 100, 162_000],
  ] as const) {
    const file = longRecording(commands, lines);
    const jobs = [
      ...["text", "json", "yaml"].map((format) => `dump --format ${format} FILE`),
      "replay --output-replay --speed 1000 --idle-limit-ms 1 -f FILE",
      "replay --timing-mode screen -f FILE",
      ...["merge", "interval", "recorded", "none", "screen"].map(
        (mode) => `codegen --timing-mode ${mode} -o - -f FILE`,
      ),
      "verify --cwd . FILE",
    ];
    for (const job of jobs) {
      const args = job.split(" ").map((word) => (word === "FILE" ? file : word));
      reportUsage(job.replace("FILE", name), [TREC, ...args], { cwd: dirname(file) });
    }
    rmSync(file);
  }
}
