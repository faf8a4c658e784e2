/** The `TranscriptStore` for files that hold one JSON record a line, and grow only at their end. */

import { sizeOf } from "../../files/folders.ts";
import type { NativeHeader, TranscriptStore } from "../harness.ts";
import type { Fields } from "./fields.ts";
import {
  isCompressed,
  type LinePosition,
  type LineShortcuts,
  peekRecords,
  readNewRecords,
  readRecords,
} from "./records.ts";

/** The first `end` bytes of another file, which a forked session refers to instead of copying. */
export interface EarlierHistory {
  path: string;
  end: number;
}

interface JsonLinesFormat extends LineShortcuts {
  /** The header, if this record of the file at `path` holds it. */
  header(record: Fields, path: string): NativeHeader | undefined;
  timeOf(record: Fields): unknown;
  /** Oldest first. */
  earlierHistory?(path: string): EarlierHistory[];
}

const LAST_RECORDS_BYTES = 64 * 1024;

export function jsonLinesStore(format: JsonLinesFormat): TranscriptStore<LinePosition & { earlier: EarlierHistory[] }> {
  const { bookkeeping, parseLine, timeOf } = format;
  const firstHeader = (path: string, records: Iterable<Fields>) => {
    for (const record of records) {
      const header = format.header(record, path);
      if (header) return header;
    }
    return undefined;
  };
  return {
    timeOf,
    recognizes: (path, end) => firstHeader(path, peekRecords(path, { end })) !== undefined,
    header: ({ path }, final) => firstHeader(path, peekRecords(path, { bookkeeping, final })),
    // The history that a subagent inherits is already in its parent's thread.
    start: ({ path }, isSubagent) => ({
      offset: 0,
      number: 0,
      earlier: (!isSubagent && format.earlierHistory?.(path)) || [],
    }),
    *read({ path }, position, { skipped, final }) {
      const options = { skipped, final, bookkeeping, parseLine };
      for (const { path, end } of position.earlier.splice(0)) {
        yield* readRecords(path, position, { ...options, final: true, end });
        position.offset = 0;
      }
      yield* readNewRecords(path, position, options);
    },
    lastRecords({ path }) {
      if (isCompressed(path)) return [];
      return peekRecords(path, { bookkeeping }, Math.max(0, (sizeOf(path) ?? 0) - LAST_RECORDS_BYTES));
    },
  };
}
