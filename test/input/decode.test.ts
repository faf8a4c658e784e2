import fc from "fast-check";
import { expect, test } from "vitest";
import { InputDecoder } from "../../src/input/decode.ts";
import { encodeKey, encodeText } from "../../src/input/encode-key.ts";
import { encodeMouse } from "../../src/input/encode-mouse.ts";
import { KEY_NAMES, modifierPrefix, parseKey } from "../../src/input/keys.ts";
import { INITIAL_MODES, type InputModes } from "../../src/input/modes.ts";
import { mouseEvents } from "../../src/input/mouse-steps.ts";
import { formatStep, parseStep, type Step } from "../../src/input/steps.ts";

const latin1 = (text: string) => Buffer.from(text, "latin1");

/** Each read comes `gapMs` after the one before. */
function decode(reads: Buffer[], changes: Partial<InputModes> = {}, gapMs = 1, decoder = new InputDecoder()): Step[] {
  const modes = { ...INITIAL_MODES, ...changes };
  const decoded = reads.flatMap((bytes, i) => decoder.push(bytes, { timeMs: i * gapMs, modes }));
  return [...decoded, ...decoder.flush()].map(({ step }) => step);
}

const written = (steps: Step[]) => steps.map(formatStep).join(" ");

const PRINTABLE = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i));
const PREFIXES = Array.from({ length: 8 }, (_, i) =>
  modifierPrefix({ shift: !!(i & 1), alt: !!(i & 2), ctrl: !!(i & 4) }),
);
const KEYS = PREFIXES.flatMap((prefix) => [...KEY_NAMES, ...PRINTABLE, "é", "Ж"].map((key) => parseKey(prefix + key)));
const KEY_MODES: Partial<InputModes>[] = [
  {},
  { applicationCursorKeys: true, applicationKeypad: true },
  { modifyOtherKeys: 1 },
  { modifyOtherKeys: 2 },
  ...Array.from({ length: 31 }, (_, i) => ({ kittyKeyboard: i + 1 })),
];

const pressOf = (sequence: string) => sequence.replace(/\x1b\[[\d:;]+:3.$/, "");

test.each(KEY_MODES)("every key decodes to one step that sends the same bytes, under %j", (changes) => {
  const modes = { ...INITIAL_MODES, ...changes };
  const wrong = KEYS.flatMap((key) => {
    const sent = encodeKey(key, modes);
    const steps = decode([Buffer.from(sent)], modes).map((step) => parseStep(formatStep(step)));
    const again = steps.map((step) => (step.kind === "text" ? parseKey(step.text) : step));
    const isSame = again.length === 1 && "key" in again[0] && pressOf(encodeKey(again[0], modes)) === pressOf(sent);
    return isSame ? [] : [{ key, sent, steps }];
  });
  expect(wrong.slice(0, 5)).toEqual([]);
});

test("under the kitty protocol every named key comes back as itself", () => {
  const names = PREFIXES.flatMap((prefix) => KEY_NAMES.map((name) => prefix + name)).filter((name) => name !== "space");
  const modes = { ...INITIAL_MODES, kittyKeyboard: 11 };
  expect(names.map((name) => written(decode([Buffer.from(encodeKey(parseKey(name), modes))], modes)))).toEqual(names);
});

test.each([
  ["\x1bOA\x1b[A\x1b[15~\x1b[<0;5;3M\x1b[<0;5;3m", "up up f5 mouse-down:4,2 mouse-up:4,2"],
  ["ls\r\x7f\t\x03\n\0\x1f", "text:ls enter backspace tab ctrl-c ctrl-j ctrl-space ctrl-_"],
  ["\x1b[1~\x1b[4~\x1b[11~\x1b[[E\x1bO5C\x1b[Z", "home end f1 f5 ctrl-right shift-tab"],
  ["\x1bf\x1b_\x1b]\x1b\x1b[A\x1b", "alt-f alt-_ alt-] escape up escape"],
  ["\x1b[97;65u\x1b[97;129u\x1b[57441;2u\x1b[57414u\x1b[57400u\x1b[97;1:2u", "text:A text:a enter text:1 text:a"],
  ["\x1b[97;9ua\xff\xc2\x9b\x1b[99~", "bytes:1b5b39373b3975 text:a bytes:ff bytes:c2 bytes:9b bytes:1b5b39397e"],
  ["\x1b[200~a\rb\x03\x1b[201~", "paste:a\nb\x03"],
  ["\x1b[200~\xff\x1b[201~", "bytes:1b5b3230307eff1b5b3230317e"],
  ["a\x1b[?62;22c\x1b[>1;10;0c\x1b[12;40R\x1b[0n\x1b[?1u\x1b[?2026;2$y\x1b[8;24;80t\x1b[I\x1b[Ob", "text:a text:b"],
  ["\x1b]11;rgb:00/00/00\x07\x1b]10;rgb:0/0/0\x1b\\\x1bP>|kitty\x1b\\\x1bP1+r41\x1b\\\x1b_Gi=1;OK\x1b\\q", "text:q"],
])("decodes %j", (bytes, expected) => {
  expect(written(decode([latin1(bytes)]))).toBe(expected);
});

test.each(["\x1b[[ ", "\x1b[<-1 "])("%j waits for its final byte", (start) => {
  expect(written(decode([latin1(start), latin1("@")]))).toBe(`bytes:${latin1(start).toString("hex")}40`);
});

test("modes decide what is ambiguous", () => {
  expect(written(decode([latin1("\x1b:w")], { modifyOtherKeys: 2 }))).toBe("escape text::w");
  expect(written(decode([latin1("\x1bOq\x1bOM")], { applicationKeypad: true }))).toBe("text:1 enter");
  const decoder = new InputDecoder();
  decoder.expectCursorReport();
  expect(written(decode([latin1("\x1b[1;2R\x1b[1;5R")], {}, 1, decoder))).toBe("ctrl-f3");
});

test.each([
  { reads: ["\x1b", "x"], gapMs: 40, expected: "escape text:x" },
  { reads: ["\x1b", "Open"], gapMs: 40, expected: "escape text:Open" },
  { reads: ["\x1b", "[A"], gapMs: 40, expected: "up" },
  { reads: ["\x1b", "O", "A"], gapMs: 150, expected: "escape text:O text:A" },
  { reads: ["\x1b[1;", "5A"], gapMs: 400, expected: "ctrl-up" },
  { reads: ["\x1b[200~a", "b\x1b[2", "01~"], gapMs: 5000, expected: "paste:ab" },
])("$reads, $gapMs ms apart, is $expected", ({ reads, gapMs, expected }) => {
  expect(written(decode(reads.map(latin1), {}, gapMs))).toBe(expected);
});

test.each(["legacy", "utf8", "urxvt", "sgr", "sgr-pixels"] as const)(
  "mouse steps survive the %s encoding",
  (mouseEncoding) => {
    const modes = { ...INITIAL_MODES, mouseTracking: "any", mouseEncoding } as const;
    const check = (prefix: string, x: number, y: number, button: string, direction: string) => {
      const steps = [
        `mouse-down:${x},${y},${button}`,
        `move:${y},${x}`,
        `mouse-up:${y},${x},${button}`,
        `scroll:${x},${y},${direction}`,
      ].map((step) => parseStep(prefix + step));
      const bytes = Buffer.concat(
        steps.flatMap((step) => mouseEvents(step, undefined)).map((event) => encodeMouse(event, modes)),
      );
      expect(
        written(
          decode(
            [...bytes].map((byte) => Buffer.of(byte)),
            modes,
          ),
        ),
      ).toBe(written(steps));
    };
    const buttons = fc.constantFrom("left", "middle", "right");
    fc.assert(
      fc.property(
        fc.constantFrom(...PREFIXES),
        fc.nat(222),
        fc.nat(222),
        buttons,
        fc.constantFrom("up", "down", "left"),
        check,
      ),
    );
  },
);

test("any bytes without ESC are sent again as they were", () => {
  const encode = (step: Step) => {
    if (step.kind === "bytes") return step.bytes;
    return Buffer.from(step.kind === "text" ? encodeText(step.text, INITIAL_MODES) : encodeKey(step, INITIAL_MODES));
  };
  const check = (value: string | Uint8Array) => {
    const bytes = Buffer.from(Buffer.from(value).filter((byte) => byte !== 0x1b));
    expect(Buffer.concat(decode([bytes]).map(encode))).toEqual(bytes);
  };
  fc.assert(fc.property(fc.oneof(fc.uint8Array(), fc.string({ unit: "binary" })), check), { numRuns: 1000 });
});

const LONG_TEXT = "line é\n".repeat(2_000_000);

test.each([
  { name: "paste", input: `\x1b[200~${LONG_TEXT}\x1b[201~`, expected: `paste:${LONG_TEXT}` },
  {
    name: "clipboard reply",
    input: `\x1b]52;c;${Buffer.from(LONG_TEXT).toString("base64")}\x1b\\\r`,
    expected: "enter",
  },
])("a long $name in many reads is taken whole", ({ input, expected }) => {
  const bytes = Buffer.from(input);
  const reads = Array.from({ length: Math.ceil(bytes.length / 1023) }, (_, i) =>
    bytes.subarray(i * 1023, (i + 1) * 1023),
  );
  expect(written(decode(reads)) === expected).toBe(true);
});
