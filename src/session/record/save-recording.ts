/** Saves a kept recording, and its player. */

import { rmSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { cannotRun } from "../../base/errors.ts";
import { newDraftPath } from "../../files/drafts.ts";
import { checkOutputs } from "../../outputs/rule.ts";
import { packagePath } from "../../package.ts";
import type { RecordingEvent } from "../../recording/events.ts";
import { TrecWriter } from "../../recording/trec-writer.ts";
import type { HeldRecording } from "../contract.ts";

export interface RecordingPaths {
  trec: string;
  html: string;
}

/** A test's steps come milliseconds apart. In the player each lasts at least this long, so that a person can follow. */
const MIN_STEP_MS = 600;
const IDLE_LIMIT_MS = 1500;

function write(path: string, { header, events }: HeldRecording): void {
  const onFailure = (error: Error) => {
    throw error;
  };
  const writer = new TrecWriter(path, header, { overwrite: true, onFailure });
  for (const event of events) writer.write(event);
  writer.close();
}

function withStepsApart(events: readonly RecordingEvent[]): RecordingEvent[] {
  let addedMs = 0;
  let lastMarkerMs = 0;
  return events.map((event) => {
    if (event.kind === "marker") {
      addedMs += Math.max(0, lastMarkerMs + MIN_STEP_MS - event.timeMs);
      lastMarkerMs = event.timeMs;
    }
    return { ...event, timeMs: event.timeMs + addedMs };
  });
}

/** Runs `trec export`, so that the library and the driver need not load the code that writes a player. */
async function exportPlayer(recordingPath: string, out: string, title: string | undefined): Promise<void> {
  const { execFile } = await import("node:child_process");
  const flags = [`--out=${out}`, `--idle-limit-ms=${IDLE_LIMIT_MS}`, ...(title ? [`--title=${title}`] : [])];
  try {
    await promisify(execFile)(process.execPath, [packagePath("dist", "trec.cjs"), "export", ...flags, recordingPath]);
  } catch (error) {
    const cause = (error as { stderr?: string }).stderr?.trim() || (error as Error).message;
    throw cannotRun("export_failed", `The player ${out} could not be written.`, cause);
  }
}

/** Writes `STEM.trec`, with the true times, and `STEM.html`. */
export async function saveRecording(recording: HeldRecording, stem: string, title?: string): Promise<RecordingPaths> {
  const files = { trec: resolve(`${stem}.trec`), html: resolve(`${stem}.html`) };
  checkOutputs({ outputs: [{ path: files.trec, recording: "trec" }, { path: files.html }] });
  write(files.trec, recording);
  const slowed = newDraftPath(dirname(files.trec), basename(files.trec));
  try {
    write(slowed, { ...recording, events: withStepsApart(recording.events) });
    await exportPlayer(slowed, files.html, title);
  } finally {
    rmSync(slowed, { force: true });
  }
  return files;
}
