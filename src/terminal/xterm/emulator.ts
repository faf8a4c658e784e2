/** xterm.js with trec's repairs, and named operations in place of its private members. */

import { type IFunctionIdentifier, Terminal as Xterm } from "@xterm/headless";
import type { Size, Style } from "../../screen/frame.ts";
import { countLineFeeds } from "../line-feeds.ts";
import type { WidthProvider } from "../widths.ts";
import { type Bookmark, Bookmarks, type ColumnPair } from "./bookmarks.ts";
import { type ColorListener, onColorRequests } from "./color-requests.ts";
import { repairControls } from "./controls.ts";
import {
  type Core,
  coreOf,
  type ExtendedAttributes,
  onCsi,
  ParserState,
  paramsOf,
  type StringHandler,
} from "./internals.ts";
import { type AsciiRow, LineReader } from "./line-reader.ts";
import { trackLinks } from "./links.ts";
import { takeOverPrinting } from "./print.ts";
import { repair, splitLongLines } from "./repairs.ts";
import { type BufferRow, setPayload, unwrap } from "./rows.ts";
import { SavedCursors } from "./saved-cursor.ts";
import { repairScreens, ScreenMode } from "./screens.ts";

export type { AsciiRow, Bookmark, ColumnPair, StringHandler };
export { ScreenMode };

/** In UTF-8, the first byte of every 8-bit control. */
export const C1_LEAD = 0xc2;

export class Emulator {
  /** xterm.js's public interface. */
  readonly api: Xterm;
  readonly reader: LineReader;
  readonly #core: Core;
  readonly #plainAttributes: ExtendedAttributes;
  readonly #savedCursors: SavedCursors;
  #bookmarks: Bookmarks | undefined;

  constructor(options: ConstructorParameters<typeof Xterm>[0], widths: WidthProvider) {
    this.api = new Xterm({ ...options, allowProposedApi: true, logLevel: "off" });
    this.api.unicode.register(widths);
    this.api.unicode.activeVersion = widths.version;
    this.#core = coreOf(this.api);
    this.#plainAttributes = this.#core._inputHandler.getAttrData().extended.clone();
    this.reader = new LineReader(trackLinks(this.#core));
    this.#savedCursors = new SavedCursors(this.#core);
    repair(this.#core);
    repairControls(this.#core, this.#savedCursors);
    repairScreens(this.#core);
    takeOverPrinting(this.#core, widths, () => this.#bookmarks);
  }

  get size(): Size {
    return { cols: this.#core.cols, rows: this.#core.rows };
  }

  get cursor() {
    const { cols, buffer, coreService } = this.#core;
    const { cursorStyle: style = "block", cursorBlink: blinking } = coreService.decPrivateModes;
    // After a character in the last column, `x` is one past that column until the next character wraps.
    return { x: Math.min(buffer.x, cols - 1), y: buffer.y, style, blinking, isHidden: coreService.isCursorHidden };
  }

  /** The first and last rows of the scrolling region. */
  get margins(): { top: number; bottom: number } {
    return { top: this.#core.buffer.scrollTop, bottom: this.#core.buffer.scrollBottom };
  }

  /** The style that the next character will get. */
  get pen(): Style {
    const { fg, bg, extended } = this.#core._inputHandler.getAttrData();
    return this.reader.style(fg, bg, extended);
  }

  get kittyKeyboardFlags(): number {
    return this.#core.coreService.kittyKeyboard.flags;
  }

  /** Mode 2026. */
  get isSynchronized(): boolean {
    return this.#core.coreService.decPrivateModes.synchronizedOutput;
  }

  set isSynchronized(isOn: boolean) {
    this.#core.coreService.decPrivateModes.synchronizedOutput = isOn;
  }

  /** Whether the output so far ends in an unfinished escape sequence, or in the first byte of an 8-bit control. */
  get isInSequence(): boolean {
    const { _parser, _utf8Decoder } = this.#core._inputHandler;
    return _parser.currentState !== ParserState.ground || _utf8Decoder.interim[0] === C1_LEAD;
  }

  get isInserting(): boolean {
    return this.#core.coreService.modes.insertMode;
  }

  /** The most rows that the screen and its scrollback hold together. */
  get maxRows(): number {
    return this.#core.buffer.lines.maxLength;
  }

  /** Made on first use, because following bookmarks slows each print a little. */
  get bookmarks(): Bookmarks {
    this.#bookmarks ??= new Bookmarks(this.#core);
    return this.#bookmarks;
  }

  /** Counts the line feeds of output that is not parsed, because it would only scroll away. */
  skip(text: Uint8Array): void {
    if (this.#bookmarks) this.#bookmarks.lineFeeds += countLineFeeds(text);
  }

  /** Applies output at once. The public `write` queues it behind a timer. */
  parse(output: string | Uint8Array): void {
    this.#core._inputHandler.parse(output);
  }

  resize({ cols, rows }: Size): void {
    splitLongLines(this.#core, cols);
    const resize = () => this.#savedCursors.aroundResize(() => this.api.resize(cols, rows));
    if (this.#bookmarks) this.#bookmarks.aroundResize(resize);
    else resize();
  }

  /** `x` may be one past the last column, and the next character then wraps. */
  moveToColumn(x: number): void {
    this.#core.buffer.x = x;
  }

  /** Moves the cursor down a row, and scrolls at the bottom margin (IND). */
  moveDown(): void {
    this.#core._inputHandler.index();
  }

  /** Row `y` of the screen. Negative rows are in the scrollback. */
  row(y: number): BufferRow {
    const { lines, ybase } = this.#core.buffer;
    return lines.get(ybase + y);
  }

  /** The normal screen keeps its rows while the alternate screen is active. */
  screenRows(screen: "active" | "normal" = "active"): BufferRow[] {
    const { lines, ybase } = this.#core.buffers[screen];
    const rows = [];
    for (let y = 0, count = this.#core.rows; y < count; y++) rows.push(lines.get(ybase + y));
    return rows;
  }

  /** Attaches a value to a cell. The value moves with the cell, and is dropped when the cell is written or erased. */
  setPayload(row: BufferRow, x: number, payload: object): void {
    setPayload(row, x, payload, this.#plainAttributes);
  }

  /** Erases with the current background colour. `end` is exclusive. */
  eraseCells(row: BufferRow, start: number, end: number): void {
    unwrap(row).replaceCells(start, end, this.#core.buffer.getNullCell(this.#core._inputHandler._eraseAttrData()));
  }

  /** Does what `CSI mode J` does, without running the handlers given to `onCsi`. */
  eraseInDisplay(mode: number): void {
    this.#core._inputHandler.eraseInDisplay(paramsOf(mode));
  }

  /** Calls `listener` just before the top row of the normal screen moves into the scrollback. */
  beforeScrollingOff(listener: () => void): void {
    const { _bufferService: service } = this.#core;
    const scroll = service.scroll.bind(service);
    service.scroll = (attributes, isWrapped) => {
      const { buffer, buffers } = this.#core;
      if (buffer === buffers.normal && buffer.scrollTop === 0) listener();
      scroll(attributes, isWrapped);
    };
  }

  /** A full reset (RIS). */
  onReset(listener: () => void): void {
    this.#core._inputHandler.onRequestReset(listener);
  }

  onColorRequests(listener: ColorListener): void {
    onColorRequests(this.#core, listener);
  }

  /** Does what `CSI ? mode h` or `l` does, the handlers given to `onCsi` included. */
  setPrivateMode(mode: number, isOn: boolean): void {
    const id = ("?".charCodeAt(0) << 8) | (isOn ? "h" : "l").charCodeAt(0);
    this.#core._inputHandler._parser._csiHandlers[id]?.findLast((handler) => handler(paramsOf(mode)));
  }

  /** `name` is the sequence without CSI and numbers, such as `?$p`. Return false to let older handlers run too. */
  onCsi(name: string, handler: (params: Int32Array) => boolean): void {
    onCsi(this.#core, name, handler);
  }

  onOsc(command: number, handler: StringHandler): void {
    this.#core._inputHandler._parser.registerOscHandler(command, handler);
  }

  onApc(id: IFunctionIdentifier, handler: StringHandler): void {
    this.#core._inputHandler._parser.registerApcHandler(id, handler);
  }

  onDcs(id: IFunctionIdentifier, onParams: (params: Int32Array) => void, { put, end }: StringHandler): void {
    this.#core._inputHandler._parser.registerDcsHandler(id, {
      hook: ({ params, length }) => onParams(params.subarray(0, length)),
      put,
      unhook: end,
    });
  }
}
