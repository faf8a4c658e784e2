import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { KEY_NAMES } from "../../src/input/keys.ts";
import { formatStep, parseStep } from "../../src/input/steps.ts";
import { compileGoRegex } from "../../src/tape/language/go-regex.ts";
import { parseTape, readTape } from "../../src/tape/language/read.ts";
import { SETTING_NAMES } from "../../src/tape/language/settings.ts";
import { quoted, stepCommand } from "../../src/tape/language/write.ts";
import { gridOf } from "../../src/tape/run/size.ts";
import { fuzz, mutatedBytes, orRefused, REFUSED } from "../support/fuzz.ts";
import { scratch } from "../support/isolate.ts";

const FROZEN = readFileSync(new URL("../fixtures/tapes/v1.tape", import.meta.url), "utf8");

const commandsOf = (text: string) =>
  parseTape(text, "a.tape").commands.map(({ place: _place, source: _source, ...action }) =>
    action.kind === "step" ? { ...action, step: formatStep(action.step) } : action,
  );

function errorsOf(text: string) {
  try {
    return parseTape(text, "a.tape") && [];
  } catch (error) {
    return error.details.errors;
  }
}

test.each([
  [`Type "a" 'b' \`c\``, { kind: "type", text: "a b c", delayMs: 50 }],
  ["Type git add show", { text: "git add show" }],
  ['Type "a"\n  "b"', { text: "a b" }],
  [String.raw`Type@.5 "a\n # b" # comment`, { text: String.raw`a\n # b`, delayMs: 500 }],
  [String.raw`Type $"a\t\u001b"`, { text: "a\t\x1b" }],
  ["Down@1s 3", { step: "down", count: 3, delayMs: 1000 }],
  ["pageup", { step: "page-up", count: 1 }],
  ["Ctrl+Alt+Shift+P", { step: "ctrl-alt-shift-p", delayMs: 0 }],
  ["Ctrl+\\", { step: "ctrl-\\" }],
  ["Alt+.", { step: "alt-." }],
  ["Shift+Tab", { step: "shift-tab" }],
  ["Sleep 2", { kind: "sleep", ms: 2000 }],
  ["Sleep 500 ms", { ms: 500 }],
  ["Pause 1m", { kind: "pause", ms: 60_000 }],
  ["Wait", { scope: "line", pattern: />$/, timeoutMs: 15_000 }],
  [String.raw`Wait+Screen@10ms /a\/b/`, { scope: "screen", pattern: /a\/b/, timeoutMs: 10 }],
  ["Expect /done/i", { pattern: /done/i, isGone: false }],
  ["ScrollUp 4", { kind: "scroll-view", rows: -4 }],
  ["Click 3 4 right", { step: "click:3,4,right" }],
  ['Click "Save"', { step: "click-text:Save" }],
  ["Drag 1,2,3,4", { step: "drag:1,2,3,4" }],
  ["Scroll 1,2,down,3", { step: "scroll:1,2,down,3" }],
  ["Resize 100 30", { step: "resize:100x30" }],
  ['Copy "x"\nPaste', { kind: "type", text: "x", delayMs: 0 }],
])("reads %j", (text, command) => {
  expect(commandsOf(text)).toMatchObject([command]);
});

test.each([
  ['Tpye "a"', 1, 1, 'Unknown command "Tpye".', 'Did you mean "Type"?'],
  ["Enter\n  Set FontSzie 3", 2, 7, 'Unknown setting "FontSzie".', 'Did you mean "FontSize"?'],
  ['Type "a', 1, 6, "The string is not closed.", 'End it with " on the same line.'],
  ["Sleep soon", 1, 7, "The time is not valid.", "Write one such as 500ms, 2s or 1m."],
  ["Sleep 2h", 1, 7, "The time is not valid.", "Write one such as 500ms, 2s or 1m."],
  ["Ctrl+Entr", 1, 1, 'Unknown key "Ctrl+Entr".', 'Did you mean "Ctrl+Enter"?'],
  ["Set Rows 0", 1, 10, "The value of Rows is not valid.", expect.stringContaining("whole number from 1")],
  ["Wait /(/", 1, 6, expect.stringContaining("Invalid regular expression"), "Correct the regular expression."],
  ["Screen\n  |a {{tiem}}", 2, 6, "Unknown placeholder {{tiem}}.", expect.stringContaining('"time"')],
  ["Enter\n  |a\n  |b", 2, 3, "This row belongs to no Screen.", expect.any(String)],
  ["Source missing.tape", 1, 8, expect.stringContaining("missing.tape"), expect.any(String)],
])("refuses %j", (text, line, column, message, hint) => {
  expect(errorsOf(text)).toEqual([{ file: "a.tape", line, column, message, hint }]);
});

test("reports every error, each with a caret", () => {
  expect(() => parseTape('Entr\nType "a"\nSleep x\n', "a.tape")).toThrow(
    expect.objectContaining({
      message: "a.tape has 2 errors.",
      hint: expect.stringContaining("a.tape:3:7: The time is not valid.\n  Sleep x\n        ^ Write one"),
    }),
  );
});

test("a setting after the first command is ignored with a notice, but the typing speed is not", () => {
  const tape = parseTape('Type "a"\nSet FontSize 9\nSet TypingSpeed 1ms\nType "b"', "a.tape");
  expect([tape.settings.FontSize, tape.commands.map(({ delayMs }) => delayMs)]).toEqual([22, [50, 1]]);
  expect(tape.notices).toEqual([expect.stringContaining("a.tape:2: Set FontSize is ignored")]);
});

test("Source takes in another tape without its outputs, and refuses a circle", () => {
  const folder = scratch();
  writeFileSync(join(folder, "a.tape"), "Output a.gif\nSource b.tape\nEnter");
  writeFileSync(join(folder, "b.tape"), "Output b.gif\nSet Rows 5\nTab");
  const tape = readTape(join(folder, "a.tape"));
  expect([tape.outputs, tape.settings.Rows, tape.commands.map(({ source }) => source)]).toEqual([
    ["a.gif"],
    5,
    ["Tab", "Enter"],
  ]);
  writeFileSync(join(folder, "b.tape"), "Source a.tape");
  expect(() => readTape(join(folder, "a.tape"))).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("takes itself in") }),
  );
});

test.each([
  ["(?i)^ok\\z", "OK", "OK\nx"],
  ["(?P<n>[[:digit:]]+)\\Q.*\\E", "12.*", "12ab"],
  ["\\pL\\x{2713}", "é✓", "1✓"],
])("Go's %s matches %j and not %j", (source, good, bad) => {
  expect([good, bad].map((text) => compileGoRegex(source).test(text))).toEqual([true, false]);
});

test("the grid is that of VHS", () => {
  expect(gridOf(parseTape("", "a.tape").settings)).toEqual({ cols: 75, rows: 18 });
});

test("the frozen tape has every setting, and reads alike as people save it", () => {
  const { settings } = parseTape(FROZEN, "a.tape");
  expect(SETTING_NAMES.filter((name) => settings[name] === undefined)).toEqual([]);
  const plain = (text: string) =>
    JSON.stringify(commandsOf(text), (key, value) => (key === "blockPlace" ? undefined : value));
  for (const saved of [
    `\ufeff${FROZEN}`,
    FROZEN.replaceAll("\n", "\r\n"),
    FROZEN.replaceAll("\n", " \t\n"),
    `\n\n${FROZEN.trimEnd()}`,
  ])
    expect(plain(saved)).toBe(plain(FROZEN));
});

test("any text and any step is read back as it was written", () => {
  const keys = fc.tuple(
    fc.subarray(["ctrl-", "alt-", "shift-"], { minLength: 1 }),
    fc.constantFrom(...KEY_NAMES, ..."az09[\\\"'#@+.é"),
  );
  const steps = fc.oneof(
    keys.map(([modifiers, key]) => modifiers.join("") + key),
    fc.constantFrom(
      ...KEY_NAMES,
      "click:1,2,right",
      "ctrl-click:1,2",
      "move:3,4",
      "scroll:0,0,up,2",
      "resize:9x9",
      "bytes:1b5b",
      "secret:A",
    ),
    fc.string({ unit: "binary", minLength: 1 }).chain((text) => fc.constantFrom(`paste:${text}`, `mark:${text}`)),
  );
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), steps, (text, written) => {
      const step = parseStep(written);
      expect(commandsOf(`Type ${quoted(text)}\n${stepCommand(step)}`)).toMatchObject([
        { text },
        { step: formatStep(step) },
      ]);
    }),
    { numRuns: 1000 },
  );
});

fuzz(
  "a damaged tape is read or refused",
  mutatedBytes([Buffer.from(FROZEN)], ["{{", "Screen\n", "@", '"']),
  async (bytes) => {
    const tape = await orRefused(() => parseTape(bytes.toString(), "a.tape"));
    if (!tape) return REFUSED;
    for (const { place } of tape.commands) expect(place.line).toBeLessThan(place.file.lines.length);
  },
);
