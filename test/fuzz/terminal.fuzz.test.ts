import fc from "fast-check";
import { expect } from "vitest";
import { sameScreen } from "../../src/screen/compare.ts";
import { packFrame, unpackFrame } from "../../src/screen/pack.ts";
import { PROFILE_NAMES } from "../../src/terminal/profiles.ts";
import { fuzz, mutatedBytes } from "../support/fuzz.ts";
import { anyOutput, emulate } from "../support/terminal.ts";

const numbers = fc.array(
  fc.oneof(
    fc.nat(9),
    fc.constantFrom("", 14, 20, 22, 23, 38, 45, 47, 48, 58, 80, 996, 1048, 1049, 2026, 2027, "4:3", "2::1:2:3"),
    fc.constantFrom(999_999, 2 ** 31 - 1, "99999999999999999999"),
  ),
  { maxLength: 4 },
);
const final = fc.integer({ min: 0x40, max: 0x7e }).map((code) => String.fromCharCode(code));
const controlSequence = fc
  .tuple(fc.constantFrom("", "", "", ..."??><="), numbers, fc.constantFrom("", "", "", "", ...` '$!"*`), final)
  .map(([prefix, values, middle, end]) => `\x1b[${prefix}${values.join(";")}${middle}${end}`);
const controlString = mutatedBytes(
  [
    ...[
      "4;1;?;255;#123",
      "10;?;?;?",
      "11;rgb:1/22/333",
      "104;1",
      "110",
      "52;c;?",
      "8;id=1;x:y",
      "1337;ReportCellSize",
    ].map((text) => `\x1b]${text}\x07`),
    ...["P+q544e;436f", "P$qm", "P$q q", 'P$q"q', "_Ga=q,i=1"].map((text) => `\x1b${text}\x1b\\`),
  ],
  [";", "?", "\x18", "\u009c"],
);
/** Long enough to wait in the backlog. */
const flood = fc
  .tuple(
    fc.array(fc.constantFrom("log", "0123456789", "漢", "👍🏽", "\u0301", "\r\n", "\r\n", ..."\n\r\t\b\v")),
    fc.constantFrom("", "", "", "\x0e", "\x0f", "\u009b1m", "°"),
  )
  .map(([line, rare]) => rare + line.join("").padEnd(1).repeat(400).slice(0, 400));
const size = fc.record({ cols: fc.integer({ min: 2, max: 30 }), rows: fc.integer({ min: 1, max: 9 }) });
const output = fc
  .array(
    fc.oneof(
      anyOutput,
      controlSequence,
      controlSequence,
      controlString,
      fc.constantFrom(..."678DEHMcno", "#8", ")0").map((text) => `\x1b${text}`),
      fc.uint8Array({ maxLength: 12 }),
    ),
  )
  .map((pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece))));
const options = fc.record({
  profile: fc.constantFrom(...PROFILE_NAMES),
  scrollback: fc.constantFrom(0, 3, 10),
  newlineReturns: fc.boolean(),
});

const stateOf = ({ terminal, replies }) =>
  JSON.stringify([terminal.scrollback(), terminal.frame(), terminal.modes, terminal.unansweredQueries, replies]);

fuzz(
  "any output and resizes leave a well-formed frame, however the output is split and whenever it is read",
  fc.tuple(fc.array(fc.oneof(output, output, flood, size)), options, fc.integer({ min: 1, max: 40 })),
  ([events, chosen, step]) => {
    const [whole, split] = [emulate("", chosen), emulate("", chosen)];
    for (const event of events) {
      if (event.cols) for (const { terminal } of [whole, split]) terminal.resize(event);
      else {
        const bytes = Buffer.from(event);
        whole.terminal.write(bytes);
        for (let at = 0; at < bytes.length; at += step) {
          split.terminal.write(bytes.subarray(at, at + step));
          split.terminal.frame();
        }
      }
    }
    expect(stateOf(split)).toBe(stateOf(whole));

    const frame = whole.terminal.frame();
    const { cols, rows, lines, cursor } = frame;
    expect([...whole.terminal.scrollback(), ...lines].every(({ cells }) => cells.length === cols)).toBe(true);
    expect(lines).toHaveLength(rows);
    expect(!cursor || lines[cursor.y]?.cells[cursor.x]).toBeTruthy();
    expect(sameScreen(unpackFrame(packFrame(frame)), frame)).toBe(true);
    // Output must not be able to type a line into the program.
    expect(whole.replies.join("")).toMatch(/^[\x07\x1b -~]*$/);
  },
);
