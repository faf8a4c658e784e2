/** Which outputs may replace a recording. */

import { readChunks } from "../files/lines.ts";
import { readStart } from "../files/read.ts";
import { readTrec } from "../recording/trec-reader.ts";

export type RecordingKind = "trec" | "cast";

/** The name also identifies recordings that the content does not: a compressed cast, or a Git LFS pointer. */
const RECORDING_NAME = /\.(trec|cast)(\.gz|\.zst)?$/i;

/** Asciicast version 1 is one JSON document with its events under `stdout`. Later versions start with a header line. */
function startsLikeCast(start: string): boolean {
  if (/"height"\s*:\s*\d/.test(start) && /"stdout"\s*:\s*\[\s*\[\s*\d/.test(start)) return true;
  const header = /^\s*\{.*/m.exec(start)?.[0] ?? "";
  return /"version"\s*:\s*[123]\b/.test(header) && /"(height"\s*:\s*\d|term"\s*:\s*\{)/.test(header);
}

function kindOf(path: string): RecordingKind | undefined {
  const start = readStart(path);
  // The first byte is skipped, because a transfer as text corrupts it, and such a file is still worth keeping.
  if (start.startsWith("TREC", 1)) return "trec";
  return /^\s*[{#]/.test(start) && startsLikeCast(start) ? "cast" : undefined;
}

/** Whether the header marks the recording as a script's output. Otherwise a person may have made it. */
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
