/** Puts printable characters on the screen. Plain ASCII, which is most output, skips the emulator's general path. */

import { cellWidth, type WidthProvider } from "../widths.ts";
import type { Bookmarks } from "./bookmarks.ts";
import { BgFlag, Content, type Core, EMPTY_CELL } from "./internals.ts";
import { eraseText } from "./rows.ts";

/** `bookmarks` gives the bookmarks to tell of each print, if the terminal has any. */
export function takeOverPrinting(core: Core, widths: WidthProvider, bookmarks: () => Bookmarks | undefined): void {
  const handler = core._inputHandler;

  /** Writes ASCII up to the right edge, exactly as the emulator would, and returns where it stopped. */
  function printAscii(codePoints: Uint32Array, start: number, end: number): number {
    const { buffer } = core;
    const { fg, bg } = handler.getAttrData();
    const row = buffer.lines.get(buffer.ybase + buffer.y);
    const data = row._data;
    let word = buffer.x * 3;
    const followsWide = word > 0 && (data[word - 3] ?? 0) >> Content.widthShift === 2;
    if (followsWide || bg & BgFlag.extended || core._charsetService.charset || core.coreService.modes.insertMode)
      return start;

    const { cols } = core;
    const stop = Math.min(end, start + cols - buffer.x);
    let at = start;
    for (; at < stop; at++, word += 3) {
      const code = codePoints[at] ?? 0;
      if (code > 0x7e) break;
      data[word] = code | EMPTY_CELL;
      data[word + 1] = fg;
      data[word + 2] = bg;
    }
    if (at === start) return start;
    buffer.x += at - start;
    // The first half of a wide character was overwritten, so its second half goes too.
    if (buffer.x < cols && data[word] === 0) data.set([EMPTY_CELL, fg, bg], word);
    row._cacheValid = false;
    handler._parser.precedingJoinState = widths.charProperties(codePoints[at - 1] ?? 0, 0);
    return at;
  }

  /** One at a time, or what the emulator leaves at the right edge would depend on how the output was split. */
  function printWithoutWrapping(codePoints: Uint32Array, start: number, end: number): void {
    const { buffer } = core;
    for (let at = start; at < end; at++) {
      const { x } = buffer;
      const row = buffer.lines.get(buffer.ybase + buffer.y);
      // The emulator would overwrite only the second half of a wide character at the edge.
      const endsWide = x === core.cols && row._data[(x - 1) * 3] === 0;
      if (endsWide && cellWidth(codePoints[at] ?? 0) === 1) eraseText(row, x - 1);
      handler.print(codePoints, at, at + 1);
      // The emulator steps back when it drops a wide character that does not fit.
      buffer.x = Math.max(x, buffer.x);
    }
  }

  function print(codePoints: Uint32Array, start: number, end: number): void {
    let at = printAscii(codePoints, start, end);
    const wraps = core.coreService.decPrivateModes.wraparound;
    // At the right edge, let the emulator print one character so that it wraps, then return to the fast path.
    while (wraps && at < end && (codePoints[at] ?? 0) <= 0x7e && core.buffer.x >= core.cols) {
      handler.print(codePoints, at, at + 1);
      at = printAscii(codePoints, at + 1, end);
    }
    // Drop zero-width characters at the start of a row, where the emulator would give each a cell.
    while (at < end && core.buffer.x === 0 && cellWidth(codePoints[at] ?? 0) === 0) at++;
    if (at === end) return;
    if (wraps) handler.print(codePoints, at, end);
    else printWithoutWrapping(codePoints, at, end);
  }

  handler._parser.setPrintHandler((codePoints, start, end) => {
    const listener = bookmarks();
    if (!listener) return print(codePoints, start, end);
    const { row, x } = listener.cursor;
    print(codePoints, start, end);
    listener.notePrint(row, x);
  });
}
