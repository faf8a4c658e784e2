/** The tables of a TTF or WOFF file, each read when it is first asked for, and its map from characters to glyphs. */

import { closeSync, openSync, readSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { cannotRun } from "../../base/errors.ts";
import { firstIndex } from "../../base/sorted.ts";

export function unreadableFont(path: string, reason: string): Error {
  const message = `The bundled font ${path} cannot be read: ${reason}.`;
  return cannotRun("font_missing", message, "Install trec again. In a checkout, run `npm run build`.");
}

function readPart(path: string, position: number, length: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const part = Buffer.allocUnsafe(length);
    if (readSync(fd, part, 0, length, position) < length) throw new Error("it is cut short");
    return part;
  } catch (error) {
    throw unreadableFont(path, (error as Error).message);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

const viewOf = (bytes: Buffer) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Room for the largest table directory among the bundled fonts. */
const DIRECTORY_BYTES = 1024;
/** A table that is larger, and not compressed, is read a piece at a time. */
const WHOLE_TABLE_BYTES = 1 << 20;

interface TableEntry {
  offset: number;
  storedLength: number;
  length: number;
  view?: DataView;
}

export class FontTables {
  readonly #path: string;
  readonly #entries = new Map<string, TableEntry>();

  constructor(path: string) {
    this.#path = path;
    const start = readPart(path, 0, DIRECTORY_BYTES);
    const view = viewOf(start);
    const isWoff = start.toString("latin1", 0, 4) === "wOFF";
    for (let i = 0; i < view.getUint16(isWoff ? 12 : 4); i++) {
      const at = isWoff ? 44 + 20 * i : 12 + 16 * i;
      this.#entries.set(start.toString("latin1", at, at + 4), {
        offset: view.getUint32(at + (isWoff ? 4 : 8)),
        storedLength: view.getUint32(at + (isWoff ? 8 : 12)),
        length: view.getUint32(at + 12),
      });
    }
  }

  whole(tag: string): DataView {
    const entry = this.#entries.get(tag) as TableEntry;
    if (!entry.view) {
      const { offset, storedLength, length } = entry;
      const stored = readPart(this.#path, offset, storedLength);
      entry.view = viewOf(storedLength < length ? inflateSync(stored, { chunkSize: length + 64 }) : stored);
    }
    return entry.view;
  }

  part(tag: string, from: number, to: number): DataView {
    const { offset, storedLength, length } = this.#entries.get(tag) as TableEntry;
    if (length > WHOLE_TABLE_BYTES && storedLength === length)
      return viewOf(readPart(this.#path, offset + from, to - from));
    const { buffer, byteOffset } = this.whole(tag);
    return new DataView(buffer, byteOffset + from, to - from);
  }
}

/** Gives 0 for a character that the font lacks. */
export type CharacterMap = (code: number) => number;

/** Format 4: segments of the Basic Multilingual Plane. */
function segmentMap(table: DataView, start: number): CharacterMap {
  const count = table.getUint16(start + 6) / 2;
  const field = (array: number, index: number) => start + 16 + 2 * (array * count + index);
  return (code) => {
    const index = firstIndex(count, (i) => table.getUint16(start + 14 + 2 * i) >= code);
    if (index === count) return 0;
    const step = code - table.getUint16(field(1, index));
    if (step < 0) return 0;
    const offset = table.getUint16(field(3, index));
    const glyph = offset === 0 ? code : table.getUint16(field(3, index) + offset + 2 * step);
    return glyph === 0 ? 0 : (glyph + table.getUint16(field(2, index))) & 0xffff;
  };
}

/** Format 12: groups from any plane. */
function groupMap(table: DataView, start: number): CharacterMap {
  const count = table.getUint32(start + 12);
  const field = (word: number, index: number) => table.getUint32(start + 16 + 12 * index + 4 * word);
  return (code) => {
    const index = firstIndex(count, (i) => field(1, i) >= code);
    return index === count || code < field(0, index) ? 0 : field(2, index) + code - field(0, index);
  };
}

/** Every bundled font has one of the two formats. */
export function readCharacterMap(table: DataView): CharacterMap {
  const starts = Array.from({ length: table.getUint16(2) }, (_, i) => table.getUint32(8 + 8 * i));
  const withFormat = (format: number) => starts.find((start) => table.getUint16(start) === format);
  const groups = withFormat(12);
  return groups === undefined ? segmentMap(table, withFormat(4) as number) : groupMap(table, groups);
}
