/** The one way to read a recording. It tells `.trec` from asciicast by content, not by name. */

import { statSync } from "node:fs";
import { badInput } from "../base/errors.ts";
import { onFile } from "../files/errors.ts";
import { readChunks } from "../files/lines.ts";
import { readCast } from "./cast-reader.ts";
import { decompress } from "./decompress.ts";
import type { Recording } from "./events.ts";
import { MAGIC } from "./trec-format.ts";
import { readTrec } from "./trec-reader.ts";

type ChunkSource = () => Generator<Buffer>;

function fromMemory(chunks: Buffer[]): ChunkSource {
  return function* () {
    yield* chunks;
  };
}

/** A pipe can be read only once, so it is held in memory. */
function fileSource(path: string): ChunkSource {
  const stats = onFile("read", path, () => statSync(path));
  if (!stats.isFIFO() && !stats.isSocket()) return () => readChunks(path);
  return fromMemory(Array.from(readChunks(path), (chunk) => Buffer.from(chunk)));
}

function chooseReader(path: string, [start]: Iterable<Buffer>) {
  if (!start) throw badInput("bad_recording", `${path} is empty.`, "Record the session again.");
  const magic = start.subarray(0, MAGIC.length);
  if (magic.equals(MAGIC.subarray(0, magic.length))) return readTrec;
  if (magic.toString("latin1", 1, 5) !== "TREC") return readCast;
  const message = `${path} is damaged from byte 0: it was changed as if it were text.`;
  throw badInput("damaged_recording", message, 'Copy it as binary. In Git, add "*.trec binary" to .gitattributes.');
}

/** Reads the header at once. `onNotice` is told, once, when a pass finds the file cut short. */
export function openRecording(path: string, onNotice: (message: string) => void = () => {}): Recording {
  const file = fileSource(path);
  const unpacked = decompress(path, file);
  const source = unpacked ? fromMemory(unpacked) : file;
  const read = chooseReader(path, source());
  // Other commands rewrite a `.trec` file in place, and they would not compress it again.
  if (unpacked && read === readTrec) {
    throw badInput("bad_recording", `${path} is a compressed .trec file.`, "Unpack it first.");
  }
  let isCutKnown = false;

  function* events({ borrow = false } = {}) {
    const chunks = source();
    try {
      const isCut = yield* read(path, chunks, borrow).events;
      if (isCut && !isCutKnown) onNotice(`${path} is cut short, or still being recorded. It was read up to the cut.`);
      isCutKnown ||= isCut;
    } finally {
      chunks.return(undefined);
    }
  }

  const chunks = source();
  try {
    const { format, header } = read(path, chunks);
    return { path, format, header, events };
  } finally {
    chunks.return(undefined);
  }
}
