/** A recording that is shared alone is a trace with one terminal, and nothing else. */

import { createHash } from "node:crypto";
import { openRecording } from "../recording/open.ts";
import { nothingSkipped } from "../trace/file.ts";
import { LONE_RECORDING } from "../trace/terminals/schema.ts";
import { type LocalOptions, type LocalShare, writeLocalShare } from "./local.ts";

/** It is named by its content: the same recording keeps its link, and a new one in the same file gets its own. */
export function writeLocalRecording(
  path: string,
  options: LocalOptions,
  onNotice: (message: string) => void,
): Promise<LocalShare> {
  const recording = openRecording(path, onNotice);
  const hash = createHash("sha256").update(JSON.stringify(recording.header));
  for (const event of recording.events({ borrow: true })) {
    hash.update(`${event.kind} ${event.timeMs}`);
    if (event.kind === "output") hash.update(event.bytes);
  }
  const header = { harness: LONE_RECORDING, sessionId: `recording-${hash.digest("hex").slice(0, 16)}` };
  return writeLocalShare({ header, events: [], skipped: nothingSkipped() }, { ...options, terminals: recording });
}
