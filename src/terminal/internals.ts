/** The private parts of the emulator that trec relies on. Its version is pinned, and test/terminal covers each one. */

import type { IDisposable, IEvent, IFunctionIdentifier, Terminal } from "@xterm/headless";

export interface ExtendedAttributes {
  /** Bits 0 to 25 are the underline's colour, packed as `fg` is. Bits 26 to 28 are its style. */
  _ext: number;
  _urlId: number;
  /** Free for any use. It goes with the cell, and `clone` leaves it out. */
  payload?: object;
  clone(): ExtendedAttributes;
}

export interface Attributes {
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
  /** Cleared by every change to the row. It guards a text cache that trec never reads, so it serves as a dirty flag. */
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

export const FgFlag = {
  inverse: 0x4000000,
  bold: 0x8000000,
  blink: 0x20000000,
  invisible: 0x40000000,
  strikethrough: 0x80000000,
} as const;

export const BgFlag = { italic: 0x4000000, faint: 0x8000000, extended: 0x10000000, overline: 0x40000000 } as const;

export interface Params {
  /** May be changed before the emulator's own handler runs. Only the first `length` are valid. */
  params: Int32Array;
  length: number;
}

/** Index 256 is the foreground, 257 the background and 258 the cursor. Type 0 asks, 1 sets and 2 restores. */
export type ColorRequest =
  | { type: 0; index: number }
  | { type: 1; index: number; color: [number, number, number] }
  | { type: 2; index?: number };

/** Takes a control string in pieces. `end` is told false if it was cancelled, and returns false to pass it on. */
export interface StringHandler {
  start(): void;
  put(codePoints: Uint32Array, start: number, end: number): void;
  end(isComplete: boolean): boolean;
}

export interface Core {
  cols: number;
  rows: number;
  buffers: { normal: Core["buffer"] };
  buffer: {
    x: number;
    y: number;
    /** The index in `lines` of the top row of the screen. */
    ybase: number;
    scrollTop: number;
    scrollBottom: number;
    /** `maxLength` counts the screen and the scrollback. */
    lines: { get(index: number): BufferLine; maxLength: number };
    getNullCell(attributes: Attributes): object;
  };
  optionsService: { rawOptions: { convertEol: boolean } };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: {
      cursorStyle?: "block" | "underline" | "bar";
      cursorBlink?: boolean;
      synchronizedOutput: boolean;
      wraparound: boolean;
    };
    kittyKeyboard: { flags: number };
  };
  /** Set while a character set such as the line-drawing one replaces ASCII. */
  _charsetService: { charset: object | undefined };
  _oscLinkService: {
    registerLink(link: { uri: string }): number;
    addLineToLink(id: number, row: number): void;
  };
  _inputHandler: {
    /** Applies output at once, where the public `write` queues it behind a timer. */
    parse(data: string | Uint8Array): void;
    print(codePoints: Uint32Array, start: number, end: number): void;
    getAttrData(): Attributes;
    _eraseAttrData(): Attributes;
    /** Applies the SGR 38, 48 or 58 at an index, and returns how many more parameters it took. */
    _extractColor(params: Params, at: number, attributes: Attributes): number;
    /** Moves down a row, and scrolls at the bottom margin. */
    index(): void;
    eraseInDisplay(params: Params): void;
    onColor: IEvent<ColorRequest[]>;
    onRequestReset: IEvent<void>;
    /** The start of a character that a write ended in. */
    _utf8Decoder: { interim: Uint8Array };
    _parser: {
      currentState: number;
      precedingJoinState: number;
      setPrintHandler(handler: (codePoints: Uint32Array, start: number, end: number) => void): void;
      /** The newest handler runs first. It returns false to let the older ones run too. */
      registerCsiHandler(id: IFunctionIdentifier, handler: (params: Params) => boolean): IDisposable;
      registerOscHandler(command: number, handler: StringHandler): IDisposable;
      registerApcHandler(id: IFunctionIdentifier, handler: StringHandler): IDisposable;
      registerDcsHandler(
        id: IFunctionIdentifier,
        handler: { hook(params: Params): void; put: StringHandler["put"]; unhook: StringHandler["end"] },
      ): IDisposable;
    };
  };
}

export function coreOf(xterm: Terminal): Core {
  return (xterm as unknown as { _core: Core })._core;
}

/** After a character in the last column the emulator stands one past it, until the next one wraps. */
export const cursorColumn = (core: Core): number => Math.min(core.buffer.x, core.cols - 1);

export function screenRows(core: Core, { lines, ybase } = core.buffer): BufferLine[] {
  const rows = [];
  for (let y = 0, count = core.rows; y < count; y++) rows.push(lines.get(ybase + y));
  return rows;
}

/** Hooks a control sequence that is written as it reads without its numbers, such as `?$p` for `CSI ? Ps $ p`. */
export function onCsi(core: Core, name: string, handler: (params: Int32Array) => boolean): void {
  const [, prefix, intermediates, final = ""] = /^([<-?])?([ -/]+)?(.)$/.exec(name) ?? [];
  core._inputHandler._parser.registerCsiHandler({ prefix, intermediates, final }, ({ params, length }) =>
    handler(params.subarray(0, length)),
  );
}
