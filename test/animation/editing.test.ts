import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { timeAfterCuts, withCuts } from "../../src/recording/cuts.ts";
import { openRecording } from "../../src/recording/open.ts";
import { frameAt } from "../../src/recording/timeline.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { input, joined, output, readEvents, writeRecording } from "../support/recordings.ts";

const shown = ({ lines, cursor }) => ({ cursor, cells: lines.map(({ cells }) => cells) });

test("after any cuts, each screen that is left is as it was", async () => {
  const pieces = fc.constantFrom(
    "ab",
    "a long line",
    "\r\n",
    "\x1b[31m",
    "\x1b[m",
    "\x1b[2;3H",
    "\x1b[2J",
    "\x1b[?25l",
    "\x1b[3",
    "2m",
    "日",
  );
  const cuts = fc.array(fc.record({ fromMs: fc.nat(20), length: fc.integer({ min: 1, max: 6 }) }), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(
      fc.boolean(),
      fc.array(pieces, { minLength: 28, maxLength: 28 }),
      cuts,
      async (isAlternate, texts, given) => {
        const events = [isAlternate ? "\x1b[?1049h" : "", ...texts].map((text, i) => output(i, text));
        const source = { header: { cols: 8, rows: 3 }, events: () => events };
        const all = given.map(({ fromMs, length }) => ({ fromMs, toMs: fromMs + length }));
        const cut = await withCuts(source, all, new AbortController().signal);
        for (const { timeMs } of events.filter(
          ({ timeMs }) => !all.some(({ fromMs, toMs }) => fromMs <= timeMs && timeMs < toMs),
        ))
          expect(shown(frameAt(cut, timeAfterCuts(timeMs, all)))).toEqual(shown(frameAt(source, timeMs)));
      },
    ),
    { numRuns: 150 },
  );
});

test.each(["trec", "cast"])("a trimmed .%s has nothing of what was cut", async (extension) => {
  const events = [
    output(0, "one\r\n"),
    input(1000, "private"),
    output(1100, "private"),
    output(1500, "\r\x1b[Kkept"),
    output(3000, " two"),
    output(9000, "late"),
  ];
  const path = join(scratch(), `cut.${extension}`);
  expect(
    (await trec(["export", writeRecording(events), "--out", path, "--cut", "1s..2s", "--cut", "4.."])).status,
  ).toBe(0);
  const left = readEvents(path);
  expect(joined(left, "output") + joined(left, "input")).not.toMatch(/private|late/);
  expect(left.at(-1).timeMs).toBe(3000);
  expect(
    frameAt(openRecording(path))
      .lines[1].cells.map(({ text }) => text)
      .join("")
      .trim(),
  ).toBe("kept two");
});

test.each(["5", "3..1", "99..", ".."])("--cut %s is refused", async (cut) => {
  const recording = writeRecording([output(0, "a"), output(5000, "b")]);
  expect((await trec(["export", recording, "--out", join(scratch(), "a.gif"), "--cut", cut])).status).toBe(2);
});

test("pictures hide a key, also while it is typed, and say so", async () => {
  const key = ["ghp", "Zx81kQ0pLm3Nv7Rt5Yw2Bc4Df6Gh9Js1Ka3L"].join("_");
  const typing = (text: string) =>
    writeRecording([output(0, "$ "), ...[...text].map((one, i) => output(100 * (i + 1), one))], { cols: 60, rows: 2 });
  const draw = async (text: string, name: string, ...flags: string[]) => {
    const path = join(scratch(), name);
    const { stderr } = await trec(["export", typing(text), "--out", path, ...flags]);
    return { stderr, bytes: readFileSync(path) };
  };
  const other = key.slice(0, 20) + [...key.slice(20)].reverse().join("");
  for (const name of ["a.gif", "a.png"]) {
    const [one, two, kept] = await Promise.all([draw(key, name), draw(other, name), draw(key, name, "--no-redact")]);
    expect([one.stderr, kept.stderr]).toEqual([expect.stringContaining("is hidden in the pictures"), ""]);
    expect([one.bytes.equals(two.bytes), one.bytes.equals(kept.bytes)]).toEqual([true, false]);
  }
});

test("ansi loses no row, and --fit crops to the content", async () => {
  const input = `${Array.from({ length: 100 }, (_, i) => i + 1).join("\n")}\n`;
  expect((await trec(["ansi", "--out", "-"], { input })).stdout).toBe(input);
  expect((await trec(["ansi", "--out", "-", "--rows", "3"], { input })).stdout).toBe("99\n100\n");
  const fitted = await trec(["capture", "--fit", "--json", "--out", "-", "--", "seq", "100"]);
  expect(JSON.parse(fitted.stdout)).toMatchObject({ cols: 3, rows: 100 });
});

test("a picture has the size, the backdrop and the theme that were asked for", async () => {
  const path = join(scratch(), "a.png");
  const flags = [
    "--width",
    "500",
    "--height",
    "300",
    "--backdrop",
    "red",
    "--margin",
    "20",
    "--theme",
    "GRUVBOX dark",
    "--window",
  ];
  expect((await trec(["ansi", ...flags, "--out", path], { input: "hi" })).status).toBe(0);
  const { width, height, data } = PNG.sync.read(readFileSync(path));
  const at = (x: number, y: number) => data.subarray(4 * (y * width + x), 4 * (y * width + x) + 4).toString("hex");
  expect([width, height, at(5, 5), at(21, 21), at(250, 200)]).toEqual([500, 300, "ff0000ff", "ff0000ff", "282828ff"]);
});

test("a private key is hidden where neither of its ends is on the screen", async () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const lines = privateKey.export({ type: "pkcs8", format: "pem" }).split("\n").slice(0, 20);
  const text = lines.join("\r\n");
  const recording = writeRecording(
    [output(0, text.slice(0, 20)), output(1, text.slice(20, 1100)), output(2, text.slice(1100))],
    { cols: 70, rows: 5 },
  );
  const path = join(scratch(), "a.svg");
  await trec(["export", recording, "--out", path]);
  expect(lines.filter((line) => readFileSync(path, "utf8").includes(line.slice(-20)))).toEqual([]);
});

test("--fit leaves room for a window's title", async () => {
  const widthWith = async (title: string) => {
    const flags = ["--fit", "--title", title, "--format", "svg", "--out", "-"];
    return Number(/width="([\d.]+)"/.exec((await trec(["ansi", ...flags], { input: "hi" })).stdout)?.[1]);
  };
  const [short, long] = [await widthWith("a"), await widthWith("a".repeat(21))];
  expect(short).toBeGreaterThan(130);
  expect((long - short) / 20).toBeGreaterThan(7);
});
