import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { openRecording } from "../../src/recording/open.ts";
import { MAGIC } from "../../src/recording/trec-format.ts";
import { lacks } from "../support/programs.ts";
import { scratchFile } from "../support/recordings.ts";

const CAST = readFileSync("test/fixtures/recordings/v3.cast");
const LONG_CAST = `{"version":2,"width":40,"height":10}\n${Array.from(
  { length: 20_000 },
  (_, n) => `[${n},"o","é ${n ** 3}"]\n`,
).join("")}`;

function read(content: Buffer | string) {
  const { format, header, events } = openRecording(scratchFile("demo", content));
  return JSON.stringify({ format, header, events: [...events()] });
}

describe.skipIf(lacks("gzip", "zstd")).each(["gzip", "zstd"])("%s", (program) => {
  const pack = (input: Buffer | string) => execFileSync(program, ["-c"], { input });

  test("a compressed cast reads as the plain one does", () => {
    for (const cast of [CAST, LONG_CAST]) expect(read(pack(cast))).toBe(read(cast));
  });

  test("parts that were compressed one by one are joined", () => {
    expect(read(Buffer.concat([pack(CAST.subarray(0, 50)), pack(CAST.subarray(50))]))).toBe(read(CAST));
  });

  test("a cut or empty file is refused", () => {
    expect(() => read(pack(CAST).subarray(0, 60))).toThrow(`is not a whole ${program} file`);
    expect(() => read(pack(""))).toThrow("is empty");
  });

  test("a compressed .trec file is refused", () => {
    expect(() => read(pack(MAGIC))).toThrow("is a compressed .trec file");
  });

  test("a small file that unpacks past the limit is refused", () => {
    const part = pack(Buffer.alloc(16 * 2 ** 20));
    expect(() => read(Buffer.concat(Array(17).fill(part)))).toThrow("more than 256 MiB");
  });
});

test.skipIf(lacks("zstd"))("a zstd file that asks for a huge window is refused", () => {
  expect(() => read(execFileSync("zstd", ["-c", "--long=30"], { input: CAST }))).toThrow("more than 256 MiB");
});
