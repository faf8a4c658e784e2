import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportCast } from "../../src/recording/cast-writer.ts";
import { withoutStart } from "../../src/recording/cuts.ts";
import { openRecording } from "../../src/recording/open.ts";
import { frameAt } from "../../src/recording/timeline.ts";
import { screenText } from "../../src/screen/text.ts";
import { Terminal } from "../../src/terminal/terminal.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { HEADER, input, output, writeRecording } from "../support/recordings.ts";

test("--from keeps the screen of that moment, and nothing else from before", async () => {
  const file = writeRecording([
    input(0, "private keys"),
    output(0, `\x1b]0;private title\x07private scrolled${"\r\n".repeat(99)}private cleared\x1b[H\x1b[2Jprivate behind`),
    { timeMs: 1, kind: "resize", cols: 30, rows: 5 },
    output(2, "\x1b[?1049h\x1b[H\x1b[8mprivate\x1b[m\r\nshown "),
    output(2000, "later"),
  ]);
  const out = join(scratch(), "out.cast");
  expect((await trec(["export", file, "--out", out, "--from", "1"])).status).toBe(0);
  expect(readFileSync(out, "utf8")).not.toContain("private");
  expect(openRecording(out).header).toMatchObject({ cols: 30, rows: 5 });
  expect(screenText(frameAt(openRecording(out)).lines)).toBe("\nshown later\n");
});

/** The output that replaces `bytes` when a recording is cut after them. */
async function opening(size: object, bytes: string | Buffer): Promise<Buffer> {
  const source = { header: { ...HEADER, ...size }, events: () => [output(0, bytes), output(1, "")] };
  const [first] = (await withoutStart(source, 1, new AbortController().signal)).events();
  return first.bytes;
}

test("the screen at the cut is that of the recorded profile", async () => {
  const sixel = `\x1bPq${"#0!4~-".repeat(9)}\x1b\\x`;
  const rowOf = async (profile: string) => (await opening({ profile }, sixel)).toString().match(/(\d+)Hx/)[1];
  expect([await rowOf("kitty"), await rowOf("xterm")].map((row) => row === "1")).toEqual([true, false]);
});

test("a cursor saved before the cut can be restored after it", async () => {
  const bytes = await opening({ cols: 8, rows: 3 }, "\r\nab\x1b7\x1b[Hc");
  const terminal = new Terminal({ cols: 8, rows: 3 });
  terminal.write(Buffer.concat([bytes, Buffer.from("d\x1b8e")]));
  expect(screenText(terminal.frame().lines)).toBe("cd\nabe\n");
});

test("output cut at any byte goes on to draw the same screen", async () => {
  const size = { cols: 8, rows: 5 };
  const sequences = ["31m", "44m", "m", "2;4r", "r", "H", "3;2H", "K", "L", "?25l", "?25h", "?7l", "?7h", "4h", "4l"];
  const piece = fc.constantFrom("ab", "12345678", "é", "\r\n", "\x1b(0", "\x1b(B", "\x1b]0;t\x07");
  const pieces = fc.array(fc.oneof(piece, fc.constantFrom(...sequences.map((end) => `\x1b[${end}`))), {
    size: "medium",
  });
  const drawn = (...outputs: Buffer[]) => {
    const terminal = new Terminal(size);
    for (const bytes of outputs) terminal.write(bytes);
    const { lines, cursor } = terminal.frame();
    return { cells: lines.map(({ cells }) => cells), cursor };
  };
  await fc.assert(
    fc.asyncProperty(pieces, fc.nat(), async (parts, place) => {
      const bytes = Buffer.from(parts.join(""));
      const cut = place % (bytes.length + 1);
      expect(drawn(await opening(size, bytes.subarray(0, cut)), bytes.subarray(cut))).toEqual(drawn(bytes));
    }),
    { numRuns: 200 },
  );
});

test.each([undefined, 900])("a signal stops an export from %s, and leaves no file", async (fromMs) => {
  const recording = openRecording(writeRecording(Array.from({ length: 1000 }, (_, i) => output(i, "x".repeat(999)))));
  const [folder, controller] = [scratch(), new AbortController()];
  setImmediate(() => controller.abort());
  const job = { recording, retiming: { fromMs }, signal: controller.signal };
  await expect(exportCast(job, join(folder, "out.cast"), 2)).rejects.toThrow("aborted");
  expect(readdirSync(folder)).toEqual([]);
});
