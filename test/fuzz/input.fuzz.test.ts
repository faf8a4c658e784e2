import fc from "fast-check";
import { expect } from "vitest";
import { InputDecoder } from "../../src/input/decode.ts";
import { KEY_NAMES } from "../../src/input/keys.ts";
import { INITIAL_MODES } from "../../src/input/modes.ts";
import { formatStep, parseStep } from "../../src/input/steps.ts";
import { fuzz, mutatedBytes, orRefused, REFUSED } from "../support/fuzz.ts";

const FRAGMENTS = [
  ..."\x1b[OA1;:~M<]P\x07\\\xc3\xa9\ru",
  ...["\xf0\x9f", "\x1b[", "\x1b[200~", "\x1b[201~", "\x1b]52;"],
];
const SEQUENCES = [
  ...["97:65;2;65u", "304;5u", "57414u", "27;6;65~", "1;5R", "<35;10;2M", "32;5;5M", "M !!", "200~a\rb\x1b[201~"].map(
    (text) => `\x1b[${text}`,
  ),
  ...["\x1bOP", "\x1bİ", "\x1bP>|name\x1b\\"],
];
const input = fc.oneof(
  fc
    .array(fc.constantFrom(...FRAGMENTS), { maxLength: 25, size: "max" })
    .map((parts) => Buffer.from(parts.join(""), "latin1")),
  mutatedBytes(SEQUENCES, [...FRAGMENTS, ...SEQUENCES, ..."23456789"]),
);
const changedModes = fc.record({
  applicationKeypad: fc.boolean(),
  modifyOtherKeys: fc.nat(2),
  kittyKeyboard: fc.constantFrom(0, 31),
  mouseEncoding: fc.constantFrom("legacy", "utf8", "sgr", "sgr-pixels"),
});

fuzz(
  "any input decodes the same however it is split, to steps that can be written and read back",
  fc.tuple(input, changedModes, fc.integer({ min: 1, max: 5 })),
  ([bytes, changes, size]) => {
    const decode = (length: number) => {
      const decoder = new InputDecoder();
      const arrival = { timeMs: 0, modes: { ...INITIAL_MODES, ...changes } };
      const decoded = [];
      for (let at = 0; at < bytes.length; at += length)
        decoded.push(...decoder.push(bytes.subarray(at, at + length), arrival));
      return [...decoded, ...decoder.flush()].flatMap(({ step }) =>
        step.kind === "text" ? [...step.text].map((character) => `text:${character}`) : formatStep(step),
      );
    };
    const steps = decode(bytes.length);
    expect(decode(size)).toEqual(steps);
    expect(steps.map((step) => formatStep(parseStep(step)))).toEqual(steps);
  },
  3000,
);

const WORDS = [...KEY_NAMES, ..."-+:,3İß", "ctrl-", "Alt+", "shift-", "1,2", ",up", ",right"];
const STEPS = "text:a paste:b bytes:1b5b click:1,2 drag:1,2,3,4 scroll:1,2,up,3 sleep:5 resize:80x24 secret:A ctrl-c";

fuzz(
  "a step is refused, or is written back in a form that reads the same",
  fc.oneof(
    mutatedBytes(STEPS.split(" "), WORDS).map(String),
    fc
      .array(fc.oneof(fc.constantFrom(...WORDS), fc.string({ unit: "binary", maxLength: 1 })), { maxLength: 4 })
      .map((words) => words.join("")),
  ),
  async (text) => {
    const step = await orRefused(() => parseStep(text));
    if (!step) return REFUSED;
    expect(parseStep(formatStep(step))).toEqual(step);
  },
  3000,
);
