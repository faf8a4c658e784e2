/** The tables of a TTF or WOFF file, each read when it is first asked for. */

import { closeSync, openSync, readSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { cannotRun } from "../../base/errors.ts";

function readPart(path: string, position: number, length: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const part = Buffer.allocUnsafe(length);
    if (readSync(fd, part, 0, length, position) < length) throw new Error("it is cut short");
    return part;
  } catch (error) {
    const message = `The bundled font ${path} cannot be read: ${(error as Error).message}.`;
    throw cannotRun("font_missing", message, "Install trec again. In a checkout, run `npm run build`.");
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
