import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decode } from "../render/frames.ts";
import { startTrec, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks, which } from "../support/programs.ts";
import { inTerminal } from "../support/recorded-session.ts";
import { output, scratchFile, writeRecording } from "../support/recordings.ts";
import { decodedAt, errorOf, exported, MOMENTS_MS, probe, stillAt, varied } from "./exports.ts";

const read = (path: string) => readFileSync(path, "utf8");
/** Far more work than any test waits for. */
const long = () => writeRecording(Array.from({ length: 100_000 }, (_, i) => output(40 * i, `${i} ${i * i}\r\n`)));

/** A folder to be all of `PATH`, whose ffmpeg is this script. */
function pathWithFfmpeg(script: string): string {
  const folder = scratch();
  writeFileSync(join(folder, "ffmpeg"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}

test("a still is the screen at a time, at a marker, or at the end", async () => {
  const recording = varied();
  expect(read(await exported(recording, "a.txt", "--at", "499ms"))).toBe("$ ls\n");
  expect(read(await exported(recording, "a.txt", "--at", "listed"))).toBe("$ ls\n box  ┌─┐ fjord 日本 😀\n");
  expect(read(await exported(recording, "a.TXT"))).toBe("done\n");
  expect(read(await exported(recording, "a.ansi", "--at", "0.2"))).toBe("\x1b[32m$\x1b[m ls");
  expect(JSON.parse(read(await exported(recording, "a.json", "--to", "1.6")))).toMatchObject({ cols: 40, rows: 8 });
  expect(read(await exported(recording, "a.svg", "--title", "<b>&\x1b[2J"))).toMatch(/&(lt|#60);b.*x1b\[2J/);
});

test("raw output starts with the screen at --from, and holds nothing that had gone by then", async () => {
  const recording = writeRecording([
    output(0, "gone"),
    output(1000, "\x1bckept"),
    output(3000, "1"),
    output(4000, "2"),
  ]);
  const path = await exported(recording, "a.ansi", "--from", "2", "--to", "3.5");
  expect(read(path)).not.toContain("gone");
  expect((await trec(["ansi", "--input", path, "--out", "-"])).stdout).toBe("kept1\n");
});

test("a cast's own theme is used, unless --theme is given", async () => {
  const theme = { fg: "#010203", bg: "#fffff0", palette: Array(8).fill("#112233").join(":") };
  const cast = scratchFile("a.cast", `${JSON.stringify({ version: 2, width: 9, height: 2, theme })}\n[0, "o", "x"]\n`);
  expect((await stillAt(cast, 0)).at(0, 0)).toBe(0xfffff0);
  expect((await stillAt(cast, 0, "--theme", "dark")).at(0, 0)).toBe(0x0d1117);
});

test.each([
  { "frames.json": '{"frames": ["walk", "run"]}' },
  { "frames.json": "not JSON", "frame-000009.png": "mine" },
  { "frames.json": '{"version": 1, "durationMs": 0, "frames": []}', "frame-000009.png": "mine" },
])("--frames refuses a folder with someone else's files of its names: %j", async (files) => {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { status, stderr } = await trec(["export", varied(), "--frames", folder]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("not from an earlier export")]);
  expect(Object.fromEntries(readdirSync(folder).map((name) => [name, read(join(folder, name))]))).toEqual(files);
});

test("--frames writes each screen or each tick, and replaces only its own files", async () => {
  const [recording, folder] = [varied(), join(scratch(), "frames")];
  const write = (...flags) => trec(["export", recording, "--frames", folder, "--pixel-ratio", "1", ...flags]);
  await write("--fps", "4");
  expect(readdirSync(folder)).toHaveLength(17);
  writeFileSync(join(folder, "notes.txt"), "");
  await write();
  const { frames, durationMs } = JSON.parse(read(join(folder, "frames.json")));
  expect([frames.map(({ timeMs }) => timeMs), durationMs]).toEqual([MOMENTS_MS, 4000]);
  expect(readdirSync(folder)).toEqual([...frames.map(({ file }) => file), "frames.json", "notes.txt"]);
  const second = decode(readFileSync(join(folder, "frame-000002.png")));
  expect([second.width, errorOf(second, await stillAt(recording, 500)).worst]).toEqual([396, 0]);

  const other = scratch();
  writeFileSync(join(other, "frame-000001.png"), "mine");
  expect((await trec(["export", recording, "--frames", other])).status).toBe(2);
  expect(read(join(other, "frame-000001.png"))).toBe("mine");
});

test.each([
  { flags: [], message: "There is nothing to write." },
  { flags: ["-o", "a.gif", "--at", "1"], message: "--at picks the moment of a still." },
  { flags: ["-o", "a.png", "--show-keys"], message: "A .png file cannot show keys." },
  { flags: ["-o", "a.png", "--at", "9"], message: "The recording ends at 4.000 s, before 9.000 s." },
  { flags: ["-o", "a.ansi", "--at", "9"], message: "The recording ends at 4.000 s, before 9.000 s." },
  { flags: ["-o", "a.ansi", "--from", "2", "--at", "1"], message: "comes before the start" },
  { flags: ["-o", "a.gif", "--from", "2", "--to", "1"], message: "comes before the start" },
  { flags: ["-o", "a.gif", "--pixel-ratio", "9"], message: "A pixel ratio of 9 is out of range." },
])("refuses $flags", async ({ flags, message }) => {
  const cwd = scratch();
  const { status, stderr } = await trec(["export", varied(), ...flags], { cwd });
  expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(message), []]);
});

test.each([
  { code: "ffmpeg_missing", path: () => scratch() },
  { code: "ffmpeg_lacks_encoder", path: () => pathWithFfmpeg("") },
  { code: "ffmpeg_failed", path: () => pathWithFfmpeg('echo " libx264 "; echo no room >&2; exit 1') },
])("a video says $code, and leaves no file", async ({ code, path }) => {
  const cwd = scratch();
  const { status, stdout } = await trec(["export", varied(), "-o", "a.mp4", "--json"], { cwd, env: { PATH: path() } });
  expect([status, JSON.parse(stdout).error.code, readdirSync(cwd)]).toEqual([3, code, []]);
});

test.each(["a.gif", "a.apng", "a.html"])("an interrupted %s leaves the old file, and no other", async (name) => {
  const cwd = scratch();
  writeFileSync(join(cwd, name), "old");
  const { child, done } = startTrec(["export", long(), "-o", name], { cwd });
  await expect.poll(() => readdirSync(cwd).length).toBe(2);
  child.kill("SIGINT");
  expect([(await done).status, readdirSync(cwd), read(join(cwd, name))]).toEqual([130, [name], "old"]);
});

test("long work shows a bar on a terminal, and takes it away", async () => {
  const terminal = await inTerminal([process.execPath, TREC, "export", long(), "--frames", "out"]);
  await terminal.send("wait:Exporting ░", "ctrl-c");
  expect(await terminal.exited()).toBe(130);
  expect([terminal.text(), readdirSync(join(terminal.cwd, "out"))]).toEqual(["", []]);
});

describe.skipIf(lacks("ffmpeg", "ffprobe"))("as ffmpeg reads them", () => {
  test("an APNG has the very pixels of the stills, at their times", async () => {
    const recording = varied();
    const path = await exported(recording, "a.apng");
    expect(probe(path).packets.map((packet) => 1000 * packet.duration_time)).toEqual([500, 500, 500, 500, 2000]);
    for (const ms of MOMENTS_MS) expect(errorOf(decodedAt(path, ms + 200), await stillAt(recording, ms)).worst).toBe(0);
    expect(decode(readFileSync(path)).width).toBe(396);
  });

  test.each([
    { name: "a:b.mp4", codec: "h264" },
    { name: "a.webm", codec: "vp9" },
  ])("$name has the size, the length and the colours, at an odd size too", async ({ name, codec }) => {
    const [recording, odd] = [varied(), ["--padding", "18.5"]];
    const path = await exported(recording, name, ...odd);
    const { streams, format } = probe(path);
    expect(streams).toMatchObject([{ codec_name: codec, pix_fmt: "yuv420p", width: 398, height: 182 }]);
    expect(Number(format.duration)).toBeCloseTo(4, 1);
    expect(errorOf(decodedAt(path, 800), await stillAt(recording, 800, ...odd)).mean).toBeLessThan(2.5);
    expect(probe(await exported(recording, name, "--fps", "10")).packets).toHaveLength(40);
  });

  test.each(["a.mp4", "a.webm"])("a full disk fails %s, however short", async (name) => {
    const cwd = scratch();
    symlinkSync("/dev/full", join(cwd, name));
    const { status, stderr } = await trec(["export", varied(), "--to", "0.1", "-o", name], { cwd });
    expect([status, stderr]).toEqual([3, expect.stringContaining("No space left")]);
  });

  test("an interrupted video leaves no file and no ffmpeg", async () => {
    const [cwd, pidFile] = [scratch(), join(scratch(), "pid")];
    const PATH = pathWithFfmpeg(`case "$*" in *pipe:0*) echo $$ > ${pidFile};; esac; exec ${which("ffmpeg")} "$@"`);
    const { child, done } = startTrec(["export", long(), "-o", "a.mp4"], { cwd, env: { PATH } });
    await expect.poll(() => existsSync(pidFile) && read(pidFile)).toMatch(/\n/);
    child.kill("SIGTERM");
    expect([(await done).status, readdirSync(cwd)]).toEqual([143, []]);
    expect(() => process.kill(Number(read(pidFile)), 0)).toThrow("ESRCH");
  });
});
