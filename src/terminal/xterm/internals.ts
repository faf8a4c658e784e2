/**
 * The private members of xterm.js that trec relies on. Only this folder may use them; the rest of trec imports
 * emulator.ts and rows.ts. test/terminal/xterm-internals.test.ts checks each against the installed version.
 */

import type { IEvent, IFunctionIdentifier, Terminal } from "@xterm/headless";
import { type Color, DEFAULT_COLOR, directColor } from "../../screen/color.ts";

export interface ExtendedAttributes {
  /** Bits 0 to 25 are the underline's colour, packed as `fg` is. Bits 26 to 28 are its style. */
  _ext: number;
  _urlId: number;
  /** Free for any use. xterm.js moves it with the cell, but `clone` leaves it out. */
  payload?: object;
  clone(): ExtendedAttributes;
}

export interface CellAttributes {
  fg: number;
  bg: number;
  extended: ExtendedAttributes;
  /** Sets or clears BgFlag.extended to suit `extended`. */
  updateExtended(): void;
}

export interface BufferLine {
  /** Three words a cell: content, `fg` and `bg`. */
  _data: Uint32Array;
  /** The text of the cells that hold more than one code point, by column. */
  _combined: Record<number, string>;
  /** Valid only where `bg` has BgFlag.extended. The table is replaced when the whole row is cleared or reused. */
  _extendedAttrs: Record<number, ExtendedAttributes>;
  /**
   * Cleared by every change to the row. It guards a text cache that trec never reads, so trec uses it as a dirty flag.
   */
  _cacheValid: boolean;
  readonly isWrapped: boolean;
  _isWrapped: boolean;
  replaceCells(start: number, end: number, cell: object): void;
}

/** The bits of a cell's content word. */
export const Content = { codePoint: 0x1fffff, combined: 0x200000, widthShift: 22 } as const;

/** The content word of a narrow cell that holds nothing. Add a code point to fill it. */
export const EMPTY_CELL = 1 << Content.widthShift;

/** The colour in the low bits of `fg`, `bg` and `_ext`. */
export const ColorBits = { mode: 0x3000000, direct: 0x3000000, value: 0xffffff } as const;

export function unpackColor(word: number): Color {
  const mode = word & ColorBits.mode;
  if (mode === 0) return DEFAULT_COLOR;
  return mode === ColorBits.direct ? directColor(word & ColorBits.value) : word & 255;
}

export const FgFlag = {
  inverse: 0x4000000,
  bold: 0x8000000,
  blink: 0x20000000,
  invisible: 0x40000000,
  strikethrough: 0x80000000,
} as const;

export const BgFlag = { italic: 0x4000000, faint: 0x8000000, extended: 0x10000000, overline: 0x40000000 } as const;

export interface SequenceParams {
  /** May be changed before the emulator's own handler runs. Only the first `length` are valid. */
  params: Int32Array;
  length: number;
}

/** Index 256 is the foreground, 257 the background and 258 the cursor. Type 0 asks, 1 sets and 2 restores. */
export type ColorRequest =
  | { type: 0; index: number }
  | { type: 1; index: number; color: [number, number, number] }
  | { type: 2; index?: number };

/** Receives a control string in pieces. `end` returns false to let older handlers run too. */
export interface StringHandler {
  start(): void;
  put(codePoints: Uint32Array, start: number, end: number): void;
  end(isComplete: boolean): boolean;
}

/** Maps ASCII characters to those that a set such as the line-drawing one shows for them. */
export type Charset = Record<string, string>;

/** The main screen or the alternate one. xterm.js gives each its own cursor, margins and tab stops. */
export interface ScreenBuffer {
  /** One past the last column while a wrap is pending. */
  x: number;
  y: number;
  /** The index in `lines` of the top row of the screen. */
  ybase: number;
  /** An index in `lines`, which a resize moves along with the text. */
  savedY: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  /** `maxLength` counts the screen and the scrollback. `onTrim` tells how many of the oldest rows were dropped. */
  lines: { get(index: number): BufferLine; maxLength: number; onTrim: IEvent<number> };
  getNullCell(attributes: CellAttributes): object;
  /** Makes blank rows, if it has none yet. */
  fillViewportRows(): void;
}

type CsiHandler = (params: SequenceParams) => boolean;

export interface Core {
  cols: number;
  rows: number;
  buffers: { active: ScreenBuffer; normal: ScreenBuffer; alt: ScreenBuffer };
  buffer: ScreenBuffer;
  optionsService: { options: { convertEol: boolean } };
  /** Scrolls the region up a row. A row that leaves the top of the main screen goes to the scrollback. */
  _bufferService: { scroll(blank: CellAttributes, isWrapped?: boolean): void };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: {
      cursorStyle?: "block" | "underline" | "bar";
      cursorBlink?: boolean;
      synchronizedOutput: boolean;
      wraparound: boolean;
      origin: boolean;
      bracketedPasteMode: boolean;
      sendFocus: boolean;
    };
    kittyKeyboard: { flags: number };
  };
  _charsetService: {
    /** Set while a character set such as the line-drawing one replaces ASCII. */
    charset?: Charset;
    /** G0 to G3, and the number of the one in use. */
    charsets: (Charset | undefined)[];
    glevel: number;
    setgCharset(level: number, charset: Charset | undefined): void;
    setgLevel(level: number): void;
  };
  _oscLinkService: {
    registerLink(link: { uri: string }): number;
    addLineToLink(id: number, row: number): void;
  };
  _inputHandler: {
    parse(data: string | Uint8Array): void;
    print(codePoints: Uint32Array, start: number, end: number): void;
    getAttrData(): CellAttributes;
    _eraseAttrData(): CellAttributes;
    /** Applies the SGR 38, 48 or 58 at an index, and returns how many more parameters it took. */
    _extractColor(params: SequenceParams, at: number, attributes: CellAttributes): number;
    index(): void;
    /** xterm.js looks these methods up on each call, so they can be replaced. */
    eraseInDisplay(params: SequenceParams, isSelective?: boolean): boolean;
    eraseInLine(params: SequenceParams, isSelective?: boolean): boolean;
    setModePrivate(params: SequenceParams): boolean;
    resetModePrivate(params: SequenceParams): boolean;
    saveCursor(): boolean;
    restoreCursor(): boolean;
    softReset(): boolean;
    screenAlignmentPattern(): boolean;
    scrollUp(params: SequenceParams): boolean;
    scrollDown(params: SequenceParams): boolean;
    insertLines(params: SequenceParams): boolean;
    cursorBackwardTab(params: SequenceParams): boolean;
    charAttributes(params: SequenceParams): boolean;
    deleteLines(params: SequenceParams): boolean;
    insertColumns(params: SequenceParams): boolean;
    deleteColumns(params: SequenceParams): boolean;
    cursorCharAbsolute(params: SequenceParams): boolean;
    charPosAbsolute(params: SequenceParams): boolean;
    _moveCursor(columns: number, rows: number): void;
    /** Brings the cursor onto the screen, or within the margins in origin mode. This ends a pending wrap. */
    _restrictCursor(): void;
    /** Takes the sequence without ESC, such as `(0`. */
    selectCharset(designation: string): boolean;
    bell(): boolean;
    setOrReportIndexedColor(text: string): boolean;
    _setOrReportSpecialColor(text: string, offset: number): boolean;
    onColor: IEvent<ColorRequest[]>;
    onRequestReset: IEvent<void>;
    onLineFeed: IEvent<void>;
    /** The first bytes of a UTF-8 character that the last write cut off. */
    _utf8Decoder: { interim: Uint8Array };
    _parser: {
      currentState: number;
      precedingJoinState: number;
      /** What each byte does in each state, at the index `state << 8 | byte`. All parsers share one table. */
      _transitions: { table: Uint16Array };
      _oscParser: { end(isComplete: boolean): void };
      /** Oldest first, at the index `prefix << 8 | final`. */
      _csiHandlers: Record<number, CsiHandler[]>;
      setPrintHandler(handler: (codePoints: Uint32Array, start: number, end: number) => void): void;
      registerCsiHandler(id: IFunctionIdentifier, handler: CsiHandler): void;
      registerOscHandler(command: number, handler: StringHandler): void;
      registerApcHandler(id: IFunctionIdentifier, handler: StringHandler): void;
      registerDcsHandler(
        id: IFunctionIdentifier,
        handler: { hook(params: SequenceParams): void; put: StringHandler["put"]; unhook: StringHandler["end"] },
      ): void;
    };
  };
}

export function coreOf(xterm: Terminal): Core {
  return (xterm as unknown as { _core: Core })._core;
}

export const ParserState = { ground: 0, oscString: 8 } as const;

export const paramsOf = (...numbers: number[]): SequenceParams => ({
  params: Int32Array.from(numbers),
  length: numbers.length,
});

export function onCsi(core: Core, name: string, handler: (params: Int32Array) => boolean): void {
  const [, prefix, intermediates, final = ""] = /^([<-?])?([ -/]+)?(.)$/.exec(name) ?? [];
  core._inputHandler._parser.registerCsiHandler({ prefix, intermediates, final }, ({ params, length }) =>
    handler(params.subarray(0, length)),
  );
}
