import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { transformSync } from "esbuild";
import fc from "fast-check";
import { expect } from "vitest";
import { parse } from "yaml";
import { GENERATORS, LANGUAGES } from "../../src/codegen/languages.ts";
import { layOut } from "../../src/codegen/script.ts";
import { makePlan, TIMING_MODES } from "../../src/plan/plan.ts";
import { castLines } from "../../src/recording/cast-writer.ts";
import { dumpRecording } from "../../src/recording/dump.ts";
import { INPUT_SOURCES, type Recording, type RecordingEvent } from "../../src/recording/events.ts";
import { openRecording } from "../../src/recording/open.ts";
import { BLOCK_HEAD_BYTES, MAGIC } from "../../src/recording/trec-format.ts";
import { tapeOf } from "../../src/tape/from-recording.ts";
import { parseTape } from "../../src/tape/language/read.ts";
import { fuzz, mutatedBytes, mutatedJson, orRefused, REFUSED } from "../support/fuzz.ts";
import { scratch } from "../support/isolate.ts";
import { HEADER } from "../support/recordings.ts";

const fixture = (name: string) => readFileSync(`test/fixtures/recordings/${name}`);
const folder = scratch();

function read(content: Buffer | string) {
  const path = join(folder, "fuzzed");
  writeFileSync(path, content);
  const recording = openRecording(path);
  return { recording, events: [...recording.events()] };
}

/** What opens is in order, lists alike as JSON and YAML, exports as a cast that opens, and gives a plan. */
async function opensOrIsRefused(content: Buffer | string) {
  const { recording, events } = (await orRefused(() => read(content))) ?? {};
  if (!recording) return REFUSED;
  const times = events.map(({ timeMs }) => timeMs);
  expect(times.filter((time) => time >= 0 && Number.isFinite(time)).sort((a, b) => a - b)).toEqual(times);
  const listed = (format) => [...dumpRecording(recording, { format, hex: true })].join("");
  expect(parse(listed("yaml"))).toEqual(JSON.parse(listed("json")));
  makePlan(recording);
  read([...castLines(recording.header, events, { version: 3 })].join(""));
}

/** A file of one block, with a length and a checksum that are right. */
function sealed(records: Buffer): Buffer {
  const head = Buffer.alloc(BLOCK_HEAD_BYTES);
  head.writeUInt32LE(records.length, 0);
  head.writeInt32LE(~records.length, 4);
  head.writeUInt32LE(crc32(records), 8);
  return Buffer.concat([MAGIC, Buffer.of(1), head, records]);
}

function record(kind: number, payload: string): Buffer {
  const bytes = Buffer.from(payload);
  return Buffer.concat([Buffer.of(kind, 100, 128 | (bytes.length % 128), bytes.length >> 7), bytes]);
}

const VALUES = [
  openRecording("test/fixtures/recordings/v1.trec").header,
  { cols: 9, rows: 3 },
  { name: "half" },
  { status: 129, signal: "SIGHUP", stopped: true },
];
const recordsOf = (values: unknown) =>
  Buffer.concat([
    ...[1, 5, 6, 7].map((kind, i) => record(kind, JSON.stringify(values?.[i] ?? null))),
    ...[record(2, "Password: "), record(4, "\0"), record(3, "\0ls\x1b[A\r"), record(0, "")],
  ]);

fuzz("a damaged .trec", mutatedBytes([fixture("v1.trec")]), opensOrIsRefused);
fuzz(
  "a .trec with a right checksum over wrong records",
  fc.oneof(mutatedBytes([recordsOf(VALUES)]), mutatedJson([VALUES]).map(recordsOf)).map(sealed),
  opensOrIsRefused,
);

const CASTS = [1, 2, 3].map((version) => fixture(`v${version}.cast`).toString());
const valuesOf = (cast: string) => cast.split("\n").flatMap((line) => (/^[[{]/.test(line) ? [JSON.parse(line)] : []));
const asLines = (values: unknown) => [values].flat().map((value) => `${JSON.stringify(value)}\n`);
fuzz(
  "a damaged cast of each version",
  fc.oneof(
    mutatedBytes(CASTS, ['"o"', '"i"', '"r"', '"x"', '"m"', "1e9", "e12", "#", "\\ud800", "\\u001b["]),
    mutatedJson([[JSON.parse(CASTS[0])], ...CASTS.slice(1).map(valuesOf)]).map((values) => asLines(values).join("")),
  ),
  opensOrIsRefused,
);

const SEQUENCES = "?1049h ?1049l ?25l ?25h ?1003;1006h ?2004h ?2026h ?2026l 6n H 2J K A 3;3H 7m 31m 8m m".split(" ");
const WORDS = ["ls", "ok", "Password: ", "$ ", "12:30", "1.5s", "7", "漢字", "e\u0301", "│", " ", "  ", "/home/me"];
const SIGNS = [..."\"'`\\/*?(.[$%#\u2028\u202e", "*/", '"""', "??/"];
const REPORTS = "A 1;5B 200~ 201~ 3;1R I 97;5u <0;2;2M <0;2;2m <32;99;3M <64;1;1M <16;1;1M".split(" ");
const text = (sequences: string[], ...others: string[]) =>
  fc
    .array(fc.constantFrom(...WORDS, ...SIGNS, ...sequences.map((end) => `\x1b[${end}`), ...others, ...others), {
      minLength: 1,
      maxLength: 6,
    })
    .map((parts) => Buffer.from(parts.join("")));
const side = fc.integer({ min: 2, max: 30 });
const source = fc.constantFrom(...INPUT_SOURCES);
const body = fc.oneof(
  { weight: 8, arbitrary: text(SEQUENCES, "\r\n", "\r\n", "\r", "\b").map((bytes) => ({ kind: "output", bytes })) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("input"), source, bytes: text(REPORTS, "\r", "\x1b", "\0") }) },
  fc.record({ kind: fc.constant("input"), source, bytes: fc.uint8Array().map((bytes) => Buffer.from(bytes)) }),
  fc.record({ kind: fc.constant("secret"), source }),
  fc.record({ kind: fc.constant("resize"), cols: side, rows: side }),
  fc.record({ kind: fc.constant("marker"), name: text([], "\n").map(String) }),
  fc.constant({ kind: "exit", status: 3 }),
);
const sessions = fc
  .tuple(
    side,
    side,
    text([], "\n").map(String),
    fc.array(fc.tuple(fc.constantFrom(0, 1, 50, 500, 1e10), body), { size: "medium" }),
  )
  .map(([cols, rows, word, pairs]): Recording => {
    let timeMs = 0;
    const events = pairs.map(([gapMs, fields]) => {
      timeMs += gapMs;
      return { ...fields, timeMs } as RecordingEvent;
    });
    const header = {
      ...HEADER,
      cols,
      rows,
      command: [word],
      envNames: [word],
      cwd: word,
      home: "/home/me",
      user: "me",
    };
    return { path: word, format: "trec", header, events: () => events };
  });

fuzz(
  "any session gives a script in each language, in which recorded text stays text",
  fc.tuple(sessions, fc.constantFrom(...TIMING_MODES, "screen")),
  ([recording, timing]) => {
    const plan = makePlan(recording, { timing, isTest: true });
    const options = { source: recording.path, fileName: "a", output: "a", includeOutputComments: true };
    for (const language of LANGUAGES) {
      const script = GENERATORS[language].write(layOut(plan, options));
      expect(script.replaceAll("\n", "")).not.toMatch(/[\p{C}\p{Zl}\p{Zp}]/u);
      if (GENERATORS[language].extensions[0].endsWith(".ts")) transformSync(script);
    }
  },
  25,
);

fuzz(
  "the tape of any recording can be read",
  sessions,
  (recording) => {
    const { text, items } = tapeOf(recording, {});
    expect(parseTape(text, "a.tape").commands).toHaveLength(items.filter(({ kind }) => kind !== "unsettled").length);
  },
  40,
);
