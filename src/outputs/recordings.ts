/** Which outputs may replace a recording. */

import { readChunks } from "../files/lines.ts";
import { readStart } from "../files/read.ts";
import { readTrec } from "../recording/trec-reader.ts";

export type RecordingKind = "trec" | "cast";

/** It also catches what the content does not show: a compressed cast, or a pointer of Git LFS. */
const RECORDING_NAME = /\.(trec|cast)(\.gz|\.zst)?$/i;

/** Version 1 is one JSON document with its events under `stdout`. The later ones start with a line of header. */
function startsLikeCast(start: string): boolean {
  if (/"height"\s*:\s*\d/.test(start) && /"stdout"\s*:\s*\[\s*\[\s*\d/.test(start)) return true;
  const header = /^\s*\{.*/m.exec(start)?.[0] ?? "";
  return /"version"\s*:\s*[123]\b/.test(header) && /"(height"\s*:\s*\d|term"\s*:\s*\{)/.test(header);
}

function kindOf(path: string): RecordingKind | undefined {
  const start = readStart(path);
  // The byte before these letters does not survive a transfer as text, and such a file may still be mended.
  if (start.startsWith("TREC", 1)) return "trec";
  return /^\s*[{#]/.test(start) && startsLikeCast(start) ? "cast" : undefined;
}

/** Only the header can say so. A file that does not, or is too damaged to, may be a person's. */
function isReplaceable(path: string): boolean {
  const chunks = readChunks(path);
  try {
    return readTrec(path, chunks).header.replaceable === true;
  } catch {
    return false;
  } finally {
    chunks.return(undefined);
  }
}

/** The reason to keep the file at `path`, if any. `output` is the kind of recording that would replace it, if any. */
export function recordingObjection(path: string, output: RecordingKind | undefined): string | undefined {
  const existing = kindOf(path);
  if (output === undefined) return existing || RECORDING_NAME.test(path) ? "is a recording" : undefined;
  if (existing === "trec" && isReplaceable(path)) return undefined;
  if (existing === "trec" || (existing === "cast" && output === "trec")) {
    return "is a recording that a person may have made";
  }
  return existing || path.toLowerCase().endsWith(`.${output}`) ? undefined : "is not a recording";
}
