/** Runs `trec export`, and decodes what it writes with other people's decoders. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GifReader } from "omggif";
import { expect } from "vitest";
import { decode } from "../render/frames.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { output, writeRecording } from "../support/recordings.ts";

/** Colours, shapes, an emoji, scrolling and a resize. Its screens start at `MOMENTS_MS`. */
export const varied = () =>
  writeRecording(
    [
      output(0, "\x1b[32m$\x1b[m ls"),
      output(500, "\r\n\x1b[1;44m box \x1b[m ┌─┐ \x1b[3;35mfjord\x1b[m 日本 😀"),
      { timeMs: 700, kind: "marker", name: "listed" },
      output(1000, "\r\n\x1b[38;2;33;37;43mdim\x1b[m\r\n1\r\n2\r\n3"),
      { timeMs: 1500, kind: "resize", cols: 40, rows: 8 },
      output(1500, `\x1b[8H${"w".repeat(39)}`),
      output(2000, "\x1b[H\x1b[2Jdone"),
      { timeMs: 4000, kind: "exit", status: 0 },
    ],
    { cols: 30, rows: 5 },
  );
export const MOMENTS_MS = [0, 500, 1000, 1500, 2000];

export async function exported(recording: string, name: string, ...flags: string[]): Promise<string> {
  const out = join(scratch(), name);
  const ratio = flags.includes("--pixel-ratio") ? [] : ["--pixel-ratio", "1"];
  const outcome = await trec(["export", recording, "--out", out, ...ratio, ...flags]);
  expect(outcome).toMatchObject({ status: 0, stdout: `${out}\n`, stderr: "" });
  return out;
}

export const stillAt = async (recording: string, timeMs: number, ...flags: string[]) =>
  decode(readFileSync(await exported(recording, "still.png", "--at", `${timeMs}ms`, ...flags)));

export function gifFrames(path: string) {
  const reader = new GifReader(readFileSync(path));
  const { width, height } = reader;
  const canvas = Buffer.alloc(4 * width * height);
  return Array.from({ length: reader.numFrames() }, (_, i) => {
    reader.decodeAndBlitFrameRGBA(i, canvas);
    return { width, height, data: Buffer.from(canvas), delayMs: 10 * reader.frameInfo(i).delay };
  });
}

export function probe(path: string) {
  const entries = "stream=width,height,codec_name,pix_fmt:format=duration:packet=pts_time,duration_time";
  return JSON.parse(execFileSync("ffprobe", ["-v", "error", "-show_entries", entries, "-of", "json", path]).toString());
}

/** The picture at a time, as ffmpeg decodes it. */
export function decodedAt(path: string, timeMs: number) {
  const filter = `fps=10,select=eq(n\\,${timeMs / 100}),scale=flags=accurate_rnd+full_chroma_int,format=rgba`;
  const flags = ["-v", "error", "-i", path, "-vf", filter, "-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-"];
  return decode(execFileSync("ffmpeg", flags));
}

/** The worst and the mean difference in a channel, over the smaller picture. */
export function errorOf(picture, still) {
  let [worst, sum] = [0, 0];
  for (let y = 0; y < still.height; y++) {
    for (let i = 0; i < 4 * still.width; i++) {
      const error = Math.abs(picture.data[4 * y * picture.width + i] - still.data[4 * y * still.width + i]);
      worst = Math.max(worst, error);
      sum += error;
    }
  }
  return { worst, mean: sum / (3 * still.width * still.height) };
}
