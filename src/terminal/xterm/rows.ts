/** Reads and changes single cells of xterm.js's rows, for inline images. */

import {
  BgFlag,
  type BufferLine,
  ColorBits,
  Content,
  EMPTY_CELL,
  type ExtendedAttributes,
  unpackColor,
} from "./internals.ts";

/** A live row of the emulator. Its other members are private, so only this folder may `unwrap` it. */
export type BufferRow = Pick<BufferLine, "isWrapped">;
export const unwrap = (row: BufferRow) => row as BufferLine;

/** kitty's Unicode placeholder for one cell of an image. */
export const PLACEHOLDER = "\u{10eeee}";

/** An object that stays the same as the row scrolls, and is replaced when the whole row is cleared or reused. */
export const contentKey = (row: BufferRow): object => unwrap(row)._extendedAttrs;

function extendedAt({ _data, _extendedAttrs }: BufferLine, x: number) {
  return (_data[x * 3 + 2] ?? 0) & BgFlag.extended ? _extendedAttrs[x] : undefined;
}

export const payloadAt = (row: BufferRow, x: number) => extendedAt(unwrap(row), x)?.payload;

/** Call this through `Emulator.setPayload`, which supplies `plain`. */
export function setPayload(row: BufferRow, x: number, payload: object, plain: ExtendedAttributes): void {
  const line = unwrap(row);
  const extended = (extendedAt(line, x) ?? plain).clone();
  extended.payload = payload;
  line._extendedAttrs[x] = extended;
  line._data[x * 3 + 2] = (line._data[x * 3 + 2] as number) | BgFlag.extended;
  line._cacheValid = false;
}

export const hasText = (row: BufferRow, x: number) => unwrap(row)._data[x * 3] !== EMPTY_CELL;

/** Keeps only the cell's background colour. Erasing the second half of a wide character erases the first too. */
export function eraseText(row: BufferRow, x: number): void {
  const data = unwrap(row)._data;
  if ((data[x * 3 - 3] ?? 0) >> Content.widthShift === 2) data[x * 3 - 3] = EMPTY_CELL;
  data[x * 3] = EMPTY_CELL;
  data[x * 3 + 1] = 0;
  data[x * 3 + 2] = (data[x * 3 + 2] as number) & (ColorBits.mode | ColorBits.value);
  unwrap(row)._cacheValid = false;
}

/** A palette index or `0xRRGGBB`. The default colour gives 0. */
const colorValue = (word: number) => Math.max(0, unpackColor(word)) & ColorBits.value;

/** If the cell holds a PLACEHOLDER: its text and its two colours. */
export function placeholderAt(row: BufferRow, x: number) {
  const line = unwrap(row);
  const content = line._data[x * 3] as number;
  const isBare = (content & (Content.combined | Content.codePoint)) === 0x10eeee;
  const text = isBare ? PLACEHOLDER : content & Content.combined ? line._combined[x] : undefined;
  if (!text?.startsWith(PLACEHOLDER)) return undefined;
  const foreground = colorValue(line._data[x * 3 + 1] as number);
  return { text, foreground, underline: colorValue(extendedAt(line, x)?._ext ?? 0) };
}
