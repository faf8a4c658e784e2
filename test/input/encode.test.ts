import { describe, expect, test } from "vitest";
import { encodeKey, encodePaste, encodeText } from "../../src/input/encode-key.ts";
import { encodeMouse } from "../../src/input/encode-mouse.ts";
import { parseKey } from "../../src/input/keys.ts";
import { INITIAL_MODES } from "../../src/input/modes.ts";
import { mouseEvents } from "../../src/input/mouse-steps.ts";
import { parseStep } from "../../src/input/steps.ts";

const modesWith = (changes) => ({ ...INITIAL_MODES, ...changes });

describe.each([
  {
    name: "legacy",
    modes: {},
    keys: {
      enter: "\r",
      escape: "\x1b",
      backspace: "\x7f",
      "ctrl-backspace": "\b",
      "shift-tab": "\x1b[Z",
      up: "\x1b[A",
      home: "\x1b[H",
      delete: "\x1b[3~",
      f1: "\x1bOP",
      f12: "\x1b[24~",
      "ctrl-shift-left": "\x1b[1;6D",
      "shift-f3": "\x1b[1;2R",
      "alt-page-up": "\x1b[5;3~",
      "ctrl-C": "\x03",
      "ctrl-space": "\0",
      "ctrl-]": "\x1d",
      "ctrl-/": "\x1f",
      "alt-x": "\x1bx",
      "alt-X": "\x1bX",
      "ctrl-alt-a": "\x1b\x01",
      "shift-a": "A",
      "shift-1": "!",
      "shift-enter": "\r",
      É: "É",
    },
  },
  {
    name: "application cursor keys",
    modes: { applicationCursorKeys: true },
    keys: { down: "\x1bOB", end: "\x1bOF", "ctrl-down": "\x1b[1;5B", "page-down": "\x1b[6~" },
  },
  {
    name: "modifyOtherKeys 1",
    modes: { modifyOtherKeys: 1 },
    keys: { "ctrl-c": "\x03", "ctrl-.": "\x1b[27;5;46~", "ctrl-enter": "\x1b[27;5;13~" },
  },
  {
    name: "modifyOtherKeys 2",
    modes: { modifyOtherKeys: 2 },
    keys: {
      "ctrl-c": "\x1b[27;5;99~",
      "shift-enter": "\x1b[27;2;13~",
      "ctrl-shift-a": "\x1b[27;6;65~",
      A: "A",
      escape: "\x1b",
      "shift-tab": "\x1b[Z",
    },
  },
  {
    name: "kitty 1",
    modes: { kittyKeyboard: 1, applicationCursorKeys: true },
    keys: {
      escape: "\x1b[27u",
      "shift-enter": "\x1b[13;2u",
      "ctrl-c": "\x1b[99;5u",
      enter: "\r",
      a: "a",
      A: "A",
      up: "\x1b[A",
      "shift-tab": "\x1b[9;2u",
      f1: "\x1b[P",
      f3: "\x1b[13~",
      "alt-!": "\x1b[49;4u",
    },
  },
  {
    name: "kitty 2",
    modes: { kittyKeyboard: 2 },
    keys: {
      up: "\x1b[A\x1b[1;1:3A",
      a: "a\x1b[97;1:3u",
      enter: "\r",
      escape: "\x1b[27u\x1b[27;1:3u",
      "ctrl-c": "\x03\x1b[99;5:3u",
    },
  },
  {
    name: "kitty 3",
    modes: { kittyKeyboard: 3 },
    keys: { up: "\x1b[A\x1b[1;1:3A", a: "a\x1b[97;1:3u", enter: "\r", "ctrl-c": "\x1b[99;5u\x1b[99;5:3u" },
  },
  {
    name: "kitty 29",
    modes: { kittyKeyboard: 29 },
    keys: { a: "\x1b[97;;97u", A: "\x1b[97:65;2;65u", enter: "\x1b[13u" },
  },
])("$name", ({ modes, keys }) => {
  test.each(Object.entries(keys))("%s", (key, bytes) => {
    expect(encodeKey(parseKey(key), modesWith(modes))).toBe(bytes);
  });
});

test("text becomes keys only when the program asked for all keys", () => {
  expect(encodeText("a B", modesWith({ kittyKeyboard: 7 }))).toBe("a B");
  expect(encodeText("a B", modesWith({ kittyKeyboard: 8 }))).toBe("\x1b[97u\x1b[32u\x1b[98;2u");
});

test.each([
  { text: "a\nb", bracketedPaste: true, bytes: "\x1b[200~a\rb\x1b[201~" },
  { text: "a\r\nb", bracketedPaste: false, bytes: "a\rb" },
  { text: "\x1b[20\x1b[201~1~x", bracketedPaste: true, bytes: "\x1b[200~[20[201~1~x\x1b[201~" },
])("pastes $text", ({ text, bracketedPaste, bytes }) => {
  expect(encodePaste(text, modesWith({ bracketedPaste }))).toBe(bytes);
});

const mouse = (step, mouseTracking, mouseEncoding) =>
  mouseEvents(parseStep(step), undefined)
    .map((event) => encodeMouse(event, modesWith({ mouseTracking, mouseEncoding })).toString("latin1"))
    .join("");

test.each([
  ["click:2,3", "click", "sgr", "\x1b[<0;3;4M\x1b[<0;3;4m"],
  ["ctrl-click:2,3,right", "click", "sgr", "\x1b[<18;3;4M\x1b[<18;3;4m"],
  ["click:2,3", "click", "legacy", "\x1b[M #$\x1b[M##$"],
  ["click:200,0", "press", "legacy", "\x1b[M \xe9!"],
  ["mouse-down:200,0", "click", "utf8", "\x1b[M \xc3\xa9!"],
  ["click:2,3", "click", "urxvt", "\x1b[32;3;4M\x1b[35;3;4M"],
  ["mouse-down:2,3", "click", "sgr-pixels", "\x1b[<0;23;64M"],
  ["scroll:0,0,down,2", "click", "sgr", "\x1b[<65;1;1M\x1b[<65;1;1M"],
  ["drag:0,0,2,0", "drag", "sgr", "\x1b[<0;1;1M\x1b[<32;2;1M\x1b[<32;3;1M\x1b[<0;3;1m"],
  ["drag:0,0,2,0", "click", "sgr", "\x1b[<0;1;1M\x1b[<0;3;1m"],
  ["move:1,1", "any", "sgr", "\x1b[<35;2;2M"],
  ["move:1,1", "drag", "sgr", ""],
])("%s under %s tracking in %s", (step, tracking, encoding, bytes) => {
  expect(mouse(step, tracking, encoding)).toBe(bytes);
});

test("a position that the legacy encoding cannot carry is an error", () => {
  expect(() => mouse("click:223,0", "click", "legacy")).toThrow("cannot report 223,0");
});
