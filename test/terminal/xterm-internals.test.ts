/** Checks src/terminal/xterm/internals.ts against the installed xterm.js, with none of trec's code in between. */

import { readFileSync } from "node:fs";
import { Terminal } from "@xterm/headless";
import ts from "typescript";
import { expect, test } from "vitest";
import { BgFlag, ColorBits, Content, coreOf, EMPTY_CELL, FgFlag } from "../../src/terminal/xterm/internals.ts";

const FILE = "src/terminal/xterm/internals.ts";
const ADVICE = `Find what replaced it in node_modules/@xterm/headless, then change ${FILE} and its users in that folder, or keep the pinned version.`;

/** A bare xterm.js of 10 by 3 cells that has parsed `output`. */
function open(output: string | Uint8Array = "") {
  const options = { cols: 10, rows: 3, scrollback: 5, allowProposedApi: true, vtExtensions: { kittyKeyboard: true } };
  const core = coreOf(new Terminal(options));
  const handler = core._inputHandler;
  handler.parse(output);
  return { core, handler, parser: handler._parser, row: core.buffer.lines.get(0) };
}

/** The paths of the required members that `value` lacks, with those of nested object types. */
function missing(members: readonly ts.TypeElement[], value, path: string): string[] {
  return members.flatMap((member) => {
    const name = member.name.getText();
    const type = ts.isPropertySignature(member) ? member.type : undefined;
    const isThere = ts.isMethodSignature(member) ? typeof value?.[name] === "function" : name in Object(value);
    if (!isThere) return member.questionToken ? [] : [`${path}.${name}`];
    return type && ts.isTypeLiteralNode(type) ? missing(type.members, value[name], `${path}.${name}`) : [];
  });
}

test.each([
  { type: "Core", sample: () => coreOf(new Terminal()) },
  { type: "BufferLine", sample: () => open().row },
  { type: "CellAttributes", sample: () => open().handler.getAttrData() },
  { type: "ExtendedAttributes", sample: () => open().handler.getAttrData().extended },
])("xterm.js has every member of $type", ({ type, sample }) => {
  const source = ts.createSourceFile(FILE, readFileSync(FILE, "utf8"), ts.ScriptTarget.Latest, true);
  const { members } = source.statements.filter(ts.isInterfaceDeclaration).find(({ name }) => name.text === type);
  const gone = missing(members, sample(), type);
  expect(gone, `xterm.js lacks ${gone.join(", ")}. ${ADVICE}`).toEqual([]);
});

/** The calls that a replaced or registered function gets while `output` is parsed. */
function callsOf(output: string, install: (xterm: ReturnType<typeof open>, record) => void) {
  const calls: unknown[] = [];
  const xterm = open();
  install(xterm, (call) => calls.push(call) > 0);
  xterm.handler.parse(output);
  return calls;
}

const textOf = (codePoints: Uint32Array, start: number, end: number) =>
  String.fromCodePoint(...codePoints.subarray(start, end));
const stringHandler = (record) => ({ start() {}, put: (...piece) => record(textOf(...piece)), end: record });

function modes(output: string) {
  const { isCursorHidden, modes, decPrivateModes, kittyKeyboard } = open(output).core.coreService;
  return { isCursorHidden, ...modes, ...decPrivateModes, flags: kittyKeyboard.flags };
}

/** For each member: what it does, and what trec relies on it to do. */
const BEHAVIOURS: Record<string, [observe: () => unknown, expected: unknown]> = {
  "BufferLine._data (content)": [
    () => [0, 3, 6, 9].map((word) => open("a漢").row._data[word]),
    [EMPTY_CELL | 0x61, (2 << Content.widthShift) | 0x6f22, 0, EMPTY_CELL],
  ],
  "BufferLine._data (flags)": [
    () => [...open("\x1b[1;2;3;5;7;8;9;53ma").row._data.subarray(1, 3)],
    [Object.values(FgFlag).reduce((a, b) => a + b), BgFlag.italic + BgFlag.faint + BgFlag.overline],
  ],
  "BufferLine._data (colours)": [
    () => [...open("\x1b[38;2;1;2;3;48;5;200ma").row._data.subarray(1, 3)],
    [ColorBits.direct | 0x010203, 0x2000000 | 200],
  ],
  "BufferLine._combined": [
    () => [open("e\u0301").row].flatMap((row) => [row._data[0] & Content.combined, row._combined[0]]),
    [Content.combined, "e\u0301"],
  ],
  "ExtendedAttributes._ext": [
    () => [open("\x1b[4:3;58;2;1;2;3ma").row].flatMap((row) => [row._data[2], row._extendedAttrs[0]._ext]),
    [BgFlag.extended, (3 << 26) | ColorBits.direct | 0x010203],
  ],
  "ExtendedAttributes.payload (moves with its cell)": [
    () => {
      const { row, handler } = open("\x1b[4ma");
      row._extendedAttrs[0].payload = { tile: 1 };
      handler.parse("\r\x1b[2@");
      return row._extendedAttrs[2].payload;
    },
    { tile: 1 },
  ],
  "ExtendedAttributes.underlineColor and isEmpty (repairs.ts replaces them)": [
    () => {
      const prototype = Object.getPrototypeOf(open().handler.getAttrData().extended);
      return [typeof Object.getOwnPropertyDescriptor(prototype, "underlineColor").set, typeof prototype.isEmpty];
    },
    ["function", "function"],
  ],
  "BufferLine._extendedAttrs (replaced only when the whole row is cleared)": [
    () =>
      ["x", "\x1b[K", "\n\n\n", "\x1b[2J"].map((output) => {
        const { row, handler } = open("a");
        const before = row._extendedAttrs;
        handler.parse(output);
        return row._extendedAttrs === before;
      }),
    [true, true, true, false],
  ],
  "BufferLine._cacheValid (cleared by each change)": [
    () =>
      ["x", "\u0301", "\x1b[K", "\x1b[2J", "\r\x1b[@", "\r\x1b[P", "\x1b[X", "\x1b[C"].filter((output) => {
        const { row, handler } = open("a");
        row._cacheValid = true;
        handler.parse(output);
        return row._cacheValid;
      }),
    ["\x1b[C"],
  ],
  "BufferLine._isWrapped": [() => Object.assign(open().row, { _isWrapped: true }).isWrapped, true],
  "Core.buffer": [
    () => open("\n\n\n\x1b[2;3r0123456789").core.buffer,
    { x: 10, y: 0, ybase: 1, scrollTop: 1, scrollBottom: 2, lines: { maxLength: 8 } },
  ],
  "Core.coreService": [
    () => modes("\x1b[?25;7l\x1b[4h\x1b[?2026h\x1b[5 q\x1b[>3u"),
    {
      isCursorHidden: true,
      insertMode: true,
      wraparound: false,
      synchronizedOutput: true,
      cursorStyle: "bar",
      cursorBlink: true,
      flags: 3,
    },
  ],
  "Core._charsetService.charset": [
    () => ["", "\x1b(0"].map((s) => !!open(s).core._charsetService.charset),
    [false, true],
  ],
  "Core._oscLinkService.registerLink": [
    () => {
      const { core, handler, row } = open();
      Object.assign(core._oscLinkService, { registerLink: ({ uri }) => uri.length, addLineToLink() {} });
      handler.parse("\x1b]8;;x:abc\x07a");
      return row._extendedAttrs[0]._urlId;
    },
    5,
  ],
  "_inputHandler._extractColor": [
    () =>
      callsOf("\x1b[1;58:5:9m", ({ handler }, record) => {
        handler._extractColor = ({ params }, at) => record(params[at]) && 0;
      }),
    [58],
  ],
  "_inputHandler.onColor": [
    () => callsOf("\x1b]11;?\x07\x1b]4;1;#010203\x07\x1b]104\x07", ({ handler }, record) => handler.onColor(record)),
    [[{ type: 0, index: 257 }], [{ type: 1, index: 1, color: [1, 2, 3] }], [{ type: 2 }]],
  ],
  "_inputHandler.onRequestReset": [() => callsOf("\x1bc", (x, record) => x.handler.onRequestReset(record)).length, 1],
  "_inputHandler.onLineFeed": [() => callsOf("a\n\n", (x, record) => x.handler.onLineFeed(record)).length, 2],
  "buffer.lines.onTrim": [
    () => callsOf(`${"\n".repeat(8)}\x1b[3J`, ({ core }, record) => core.buffer.lines.onTrim(record)),
    [1, 5],
  ],
  "_utf8Decoder.interim": [() => open(Uint8Array.of(0xc2)).handler._utf8Decoder.interim[0], 0xc2],
  "_parser.currentState": [() => ["a", "\x1b["].map((output) => open(output).parser.currentState === 0), [true, false]],
  "_parser.precedingJoinState": [() => ["a", "a\r"].map((output) => open(output).parser.precedingJoinState), [2, 0]],
  "_parser.setPrintHandler": [
    () => callsOf("ab\rc", ({ parser }, record) => parser.setPrintHandler((...piece) => record(textOf(...piece)))),
    ["ab", "c"],
  ],
  "_parser.registerCsiHandler (may change the parameters)": [
    () => {
      const { core, handler, parser } = open();
      parser.registerCsiHandler({ final: "C" }, ({ params, length }) => !params.fill(2, 0, length));
      handler.parse("\x1b[7C");
      return core.buffer.x;
    },
    2,
  ],
  "_parser.registerOscHandler": [
    () => callsOf("\x1b]77;a\x07", ({ parser }, record) => parser.registerOscHandler(77, stringHandler(record))),
    ["a", true],
  ],
  "_parser.registerApcHandler": [
    () =>
      callsOf("\x1b_Ga\x18", ({ parser }, record) => parser.registerApcHandler({ final: "G" }, stringHandler(record))),
    ["a", false],
  ],
  "_parser.registerDcsHandler": [
    () =>
      callsOf("\x1bP7qa\x1b\\", ({ parser }, record) => {
        const { put, end } = stringHandler(record);
        parser.registerDcsHandler({ final: "q" }, { hook: ({ params }) => record(params[0]), put, unhook: end });
      }),
    [7, "a", true],
  ],
};

test.each(Object.entries(BEHAVIOURS))("%s behaves as trec expects", (member, [observe, expected]) => {
  const message = `The private member ${member} of xterm.js has changed. ${ADVICE}`;
  expect(observe, message).not.toThrow();
  expect({ value: observe() }, message).toMatchObject({ value: expected });
});
