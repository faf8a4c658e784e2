/** `trec export` of an ordinary minute, of a dense full-screen animation, and of an hour and a gigabyte. */

import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { longRecording } from "./long-recordings.bench.ts";
import { report, usage } from "./measure.ts";

const [COLS, ROWS] = [100, 30];
const WORDS = "const sphinx = await judge(black.quartz, { vow: 1250 }); // of the five boxing wizards".split(" ");

type Output = [seconds: number, text: string];

/** Every five seconds a command is typed, and prints a coloured page in five pieces. */
function* ordinary(seconds: number): Generator<Output> {
  for (let start = 0; start < seconds; start += 5) {
    const word = (i: number) => WORDS[(i * i + start) % WORDS.length];
    const line = (y: number) =>
      Array.from({ length: 3 + (y % 7) }, (_, x) => `\x1b[${31 + (x % 7)}m${word(x + 3 * y)}`);
    for (const [i, key] of [..."git log --stat --since yesterday -- src"].entries()) yield [start + i * 0.08, key];
    for (let piece = 0; piece < 5; piece++) {
      const rows = Array.from({ length: 6 }, (_, y) => `\r\n${line(6 * piece + y).join(" ")}`);
      yield [start + 3.5 + piece * 0.2, `${rows.join("")}\x1b[m\r\n$ `];
    }
  }
}

/** Thirty times a second, every cell gets a new letter on a new truecolor background. */
function* dense(seconds: number): Generator<Output> {
  for (let tick = 0; tick < 30 * seconds; tick++) {
    const wave = (value: number) => Math.round(110 + 100 * Math.sin((value + tick) / 17));
    const cells = Array.from({ length: COLS * ROWS }, (_, i) => {
      const [x, y] = [i % COLS, Math.floor(i / COLS)];
      return `\x1b[48;2;${wave(x)};${wave(3 * y)};${wave(x + y + 40)}m${String.fromCharCode(97 + ((i + tick) % 26))}`;
    });
    yield [tick / 30, `\x1b[H${cells.join("")}`];
  }
}

function castOf(outputs: Iterable<Output>): string {
  const path = join(scratch(), "made.cast");
  const events = Array.from(outputs, ([seconds, text]) => [seconds, "o", text]);
  writeFileSync(path, [{ version: 2, width: COLS, height: ROWS }, ...events].map((l) => JSON.stringify(l)).join("\n"));
  return path;
}

function measure(job: string, recording: string, extension: string): void {
  const out = join(scratch(), `out.${extension}`);
  const { wallMs, cpuMs, peakMib } = usage([TREC, "export", recording, "--out", out, "--pixel-ratio", "1"]);
  const [wall, cpu, size] = [wallMs / 1000, cpuMs / 1000, statSync(out).size / 1e6].map((n) =>
    Number(n.toPrecision(3)),
  );
  report(
    `${job} as ${extension}`,
    `${wall} s, ${cpu} s of trec's own CPU, ${Math.round(peakMib)} MiB, a ${size} MB file`,
  );
  rmSync(out);
}

export default function animation(): void {
  if (!which("ffmpeg")) console.log("  (ffmpeg is not on PATH)");
  const animations = ["gif", "apng", "html", ...(which("ffmpeg") ? ["mp4", "webm"] : [])];
  const jobs = [
    ["an ordinary minute", () => castOf(ordinary(60)), animations],
    ["5 s of full-screen truecolor", () => castOf(dense(5)), animations],
    ["an ordinary hour", () => castOf(ordinary(3600)), ["gif", "html", "png"]],
    ["1 GB of output", () => longRecording(100, 162_000), ["gif", "html", "png", "cast", "ansi"]],
  ] as const;
  for (const [job, make, extensions] of jobs) {
    const recording = make();
    for (const extension of extensions) measure(job, recording, extension);
    rmSync(recording);
  }
}
