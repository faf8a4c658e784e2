/** Copies the emulator's rows into Lines, and reuses the Line of a row that has not changed. */

import { DEFAULT_COLOR } from "../../screen/color.ts";
import { sameLine } from "../../screen/compare.ts";
import {
  BLANK_CELL,
  type Cell,
  type Line,
  MAX_SCREEN_SIDE,
  PLAIN_STYLE,
  type Style,
  UNDERLINES,
} from "../../screen/frame.ts";
import {
  BgFlag,
  type BufferLine,
  Content,
  EMPTY_CELL,
  type ExtendedAttributes,
  FgFlag,
  unpackColor,
} from "./internals.ts";
import { type BufferRow, PLACEHOLDER, unwrap } from "./rows.ts";

/** A truecolor animation makes new styles without end, so the cache starts afresh at this size. */
const MAX_CACHED_STYLES = 32_768;

/** Most cells are plain ASCII, and share these. The index is the code point, and 0 is an empty cell. */
const PLAIN_CELLS = Array.from({ length: 0x7f }, (_, code): Cell => {
  return code > 0x20 ? { text: String.fromCharCode(code), width: 1, style: PLAIN_STYLE } : BLANK_CELL;
});

function unpackStyle(fg: number, bg: number, ext: number, link: string | null): Style {
  const kind = (ext >> 26) & 7;
  const underline = (kind > 0 && UNDERLINES[kind - 1]) || null;
  return {
    foreground: unpackColor(fg),
    background: unpackColor(bg),
    bold: (fg & FgFlag.bold) !== 0,
    italic: (bg & BgFlag.italic) !== 0,
    faint: (bg & BgFlag.faint) !== 0,
    inverse: (fg & FgFlag.inverse) !== 0,
    invisible: (fg & FgFlag.invisible) !== 0,
    blink: (fg & FgFlag.blink) !== 0,
    strikethrough: (fg & FgFlag.strikethrough) !== 0,
    overline: (bg & BgFlag.overline) !== 0,
    underline,
    underlineColor: underline ? unpackColor(ext) : DEFAULT_COLOR,
    link,
  };
}

const mix = (hash: number, word: number) => Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);

/** A row of ASCII text with no links or images. It is much quicker to read than a Line. */
export interface AsciiRow {
  text: string;
  /** Each run of cells that are not plain. `end` is exclusive. */
  runs: { start: number; end: number; style: Style }[];
}

const asciiBytes = Buffer.alloc(MAX_SCREEN_SIDE);

export class LineReader {
  readonly #linkTarget: (id: number) => string | null;
  readonly #lines = new WeakMap<BufferRow, Line>();
  /** Keyed by a hash of the four words that encode a style. */
  readonly #styles = new Map<number, { fg: number; bg: number; ext: number; urlId: number; style: Style }>();

  constructor(linkTarget: (id: number) => string | null) {
    this.#linkTarget = linkTarget;
  }

  /** `below` is the next row, if there is one. */
  line(source: BufferRow, cols: number, below: BufferRow | undefined): Line {
    const row = unwrap(source);
    const known = this.#lines.get(row);
    // A wide character that did not fit went to the next row, and left a gap.
    const wrapsWide = below?.isWrapped === true && (unwrap(below)._data[0] ?? 0) >> Content.widthShift === 2;
    const hasGap = wrapsWide && row._data[(cols - 1) * 3] === EMPTY_CELL;
    const last = known?.cells[cols - 1];
    const hadGap = last?.width === 0 && known?.cells[cols - 2]?.width !== 2;
    if (row._cacheValid && known?.cells.length === cols && known.wrapped === row.isWrapped && hadGap === hasGap) {
      return known;
    }
    const cells = this.#cells(row, cols);
    if (hasGap) cells[cols - 1] = { text: "", width: 0, style: (cells[cols - 1] as Cell).style };
    const fresh = { cells, wrapped: row.isWrapped };
    const line = known && sameLine(known, fresh) ? known : fresh;
    this.#lines.set(row, line);
    row._cacheValid = true;
    return line;
  }

  /** Undefined if the row is not that simple. The plain blanks at its end are left out, unless `isWhole`. */
  asciiRow(source: BufferRow, cols: number, isWhole: boolean): AsciiRow | undefined {
    const data = unwrap(source)._data;
    const isEmpty = (x: number) => data[x * 3] === EMPTY_CELL && data[x * 3 + 1] === 0 && data[x * 3 + 2] === 0;
    let length = cols;
    while (!isWhole && length > 0 && isEmpty(length - 1)) length--;
    const runs: AsciiRow["runs"] = [];
    let [lastFg, lastBg] = [0, 0];
    for (let x = 0; x < length; x++) {
      const code = ((data[x * 3] as number) ^ EMPTY_CELL) >>> 0;
      const fg = data[x * 3 + 1] as number;
      const bg = data[x * 3 + 2] as number;
      if (code >= PLAIN_CELLS.length) return undefined;
      asciiBytes[x] = code || 0x20;
      if (fg === lastFg && bg === lastBg) continue;
      if (bg & BgFlag.extended || fg & FgFlag.invisible) return undefined;
      const open = runs.at(-1);
      if (open?.end === length) open.end = x;
      if (fg !== 0 || bg !== 0) runs.push({ start: x, end: length, style: this.style(fg, bg, undefined) });
      [lastFg, lastBg] = [fg, bg];
    }
    return { text: asciiBytes.toString("latin1", 0, length), runs };
  }

  /** Frees the row's Line, which takes several times the memory of the row. */
  forget(row: BufferRow): void {
    this.#lines.delete(row);
  }

  style(fg: number, bg: number, extended: ExtendedAttributes | undefined): Style {
    const ext = (bg & BgFlag.extended && extended?._ext) || 0;
    const urlId = (bg & BgFlag.extended && extended?._urlId) || 0;
    // An image's cell has extended attributes only to carry its payload, so it still counts as plain.
    if ((fg | (bg & ~BgFlag.extended) | ext | urlId) === 0) return PLAIN_STYLE;
    const key = mix(mix(mix(mix(0, fg), bg), ext), urlId) >>> 2;
    const known = this.#styles.get(key);
    if (known?.fg === fg && known.bg === bg && known.ext === ext && known.urlId === urlId) return known.style;
    const style = unpackStyle(fg, bg, ext, this.#linkTarget(urlId));
    if (this.#styles.size >= MAX_CACHED_STYLES) this.#styles.clear();
    this.#styles.set(key, { fg, bg, ext, urlId, style });
    return style;
  }

  #cells({ _data: data, _combined: combined, _extendedAttrs: extended }: BufferLine, cols: number): Cell[] {
    const cells = new Array<Cell>(cols).fill(BLANK_CELL);
    let style = PLAIN_STYLE;
    let [lastFg, lastBg] = [0, 0];
    for (let x = 0; x < cols; x++) {
      const content = data[x * 3] ?? 0;
      const fg = data[x * 3 + 1] ?? 0;
      const bg = data[x * 3 + 2] ?? 0;
      if (fg !== lastFg || bg !== lastBg || bg & BgFlag.extended) style = this.style(fg, bg, extended[x]);
      lastFg = fg;
      lastBg = bg;
      if (style === PLAIN_STYLE && (content ^ EMPTY_CELL) < PLAIN_CELLS.length) {
        cells[x] = PLAIN_CELLS[content ^ EMPTY_CELL] as Cell;
        continue;
      }
      const code = content & Content.codePoint;
      let text = content & Content.combined ? (combined[x] ?? " ") : code ? String.fromCodePoint(code) : " ";
      if (text.length > 1 && text.startsWith(PLACEHOLDER)) text = " ";
      if (content >> Content.widthShift === 2 && x + 1 < cols) {
        cells[x] = { text, width: 2, style };
        cells[++x] = { text: "", width: 0, style };
      } else if (text !== " " || style !== PLAIN_STYLE) cells[x] = { text, width: 1, style };
    }
    return cells;
  }
}
