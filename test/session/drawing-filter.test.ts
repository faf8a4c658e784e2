import fc from "fast-check";
import { expect, test } from "vitest";
import { INITIAL_MODES } from "../../src/input/modes.ts";
import { DrawingFilter } from "../../src/session/display/drawing-filter.ts";
import { Terminal } from "../../src/terminal/terminal.ts";

function shown(text: string, size = text.length): string {
  const filter = new DrawingFilter();
  let result = "";
  for (let at = 0; at < text.length; at += size)
    result += filter.write(Buffer.from(text.slice(at, at + size), "latin1")).toString("latin1");
  return result;
}

const DRAWN = [
  "text\r\n\xc2\xa9\xe2\x9b\x84",
  "\x1b[1;38:5:2m",
  "\x1b[2;3H\x1b[2J",
  "\x1b[?1049h",
  "\x1b(0",
  "\x1b]8;;http://a/?b\x1b\\",
  "\x1b]11;#000\x07",
  "\x1bPq#0~\x1b\\",
];
const DROPPED = [
  ...[
    "[c",
    "[>c",
    "[6n",
    "[?6n",
    "[>q",
    "[?u",
    "[?2026$p",
    "[18t",
    "[8;9;9t",
    "[21t",
    "[?1;1S",
    "[?4m",
    "[5i",
    "[3J",
    "Z",
  ],
  ...[
    "]52;c;aGk=\x07",
    "]52;c;?\x1b\\",
    "]11;?\x07",
    "]4;1;?\x07",
    "]0;title\x07",
    "]9;note\x07",
    "]1337;File=name=eA==:eA==\x07",
  ],
  ...["P+q544e\x1b\\", "P$qm\x1b\\", "_Ga=q;\x1b\\", "ktitle\x1b\\", "[?1000h", "[?1004h", "[?2048h", "[>1u", "[>4;2m"],
]
  .map((sequence) => `\x1b${sequence}`)
  .concat("\x05", "\xc2\x9b");

test("what draws passes, and what asks or acts does not", () => {
  expect(DRAWN.map((text) => shown(text))).toEqual(DRAWN);
  expect(DROPPED.filter((text) => shown(`a${text}b`) !== "ab")).toEqual([]);
  expect(shown("\x1b[?1004;25;1000l")).toBe("\x1b[?25l");
});

test("no output, however split, makes a terminal reply or changes its input", () => {
  const fragments = [
    "\x1b",
    "[",
    "]",
    "P",
    "6",
    "n",
    "c",
    "?",
    "11;",
    "\x07",
    "\\",
    "\xc2",
    "\x9b",
    "\x18",
    "\n",
    "\0",
    "\x1b]8;",
    "\x1b]11;",
  ];
  const check = (parts: string[], size: number) => {
    const replies: string[] = [];
    const terminal = new Terminal({ cols: 20, rows: 2, onReply: (reply) => replies.push(reply) });
    const result = shown(parts.join(""), size);
    terminal.write(Buffer.from(result, "latin1"));
    expect([result, replies, terminal.modes]).toEqual([shown(parts.join("")), [], INITIAL_MODES]);
  };
  const part = fc.oneof(fc.constantFrom(...fragments), fc.constantFrom(...DRAWN, ...DROPPED));
  fc.assert(fc.property(fc.array(part, { maxLength: 20, size: "max" }), fc.integer({ min: 1, max: 6 }), check), {
    numRuns: 1000,
  });
});

test("a long image that is broken off is dropped, and a whole one passes", () => {
  const image = `\x1b]1337;File=${"inline=1;".repeat(500_000)}`;
  expect(shown(`${image}\x18after`, 4096)).toBe("\x18after");
  expect(shown(`${image}:AAAA\x07`, 4096).length).toBe(image.length + 6);
});
