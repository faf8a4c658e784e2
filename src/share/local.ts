/** Writes what a share consists of under `shares/`, where the person can read it before anyone else does. */

import { utimesSync } from "node:fs";
import { join } from "node:path";
import { makeShareFolder } from "../agents/spool/paths.ts";
import { DraftFile } from "../files/write.ts";
import type { ShareContent } from "../publish/content/content.ts";
import { type EntryLine, eventLines, savedReportPath, savedTracePath } from "../publish/content/earlier-trace.ts";
import { reportText } from "../publish/redact/report.ts";
import { encodePieces } from "../trace/encode.ts";
import { traceBytes } from "../trace/file.ts";
import { traceHtml } from "../viewer/trace-html.ts";
import { metaLine } from "./mirror.ts";

/** File times advance in steps. An edit shows by its later time, so the files are dated at least one step back. */
const BACKDATED_MS = 2000;

export interface LocalShare extends Omit<ShareContent, "events"> {
  dir: string;
  files: { trace: string; report: string; preview: string };
}

/** Replaces the session's three files only once all three are whole. */
export async function writeLocalShare(content: ShareContent, signal: AbortSignal): Promise<LocalShare> {
  const { header, report, skipped, choices, hasMissingFiles, unmatched } = content;
  const dir = makeShareFolder(header.sessionId);
  const files = {
    trace: savedTracePath(header.sessionId),
    report: savedReportPath(header.sessionId),
    preview: join(dir, "preview.html"),
  };
  const drafts: DraftFile[] = [];
  async function write(path: string, chunks: Iterable<string | Uint8Array>): Promise<string> {
    const draft = new DraftFile(path, 0o600);
    drafts.push(draft);
    await draft.writeAll(chunks, signal);
    return draft.draftPath;
  }
  function* texts(path: string) {
    for (const { bytes } of eventLines(path)) yield bytes.toString();
  }
  try {
    const written = await write(files.trace, traceBytes(content));
    await write(files.preview, encodePieces(traceHtml({ header, events: texts(written), skipped })));
    await write(files.report, [reportText(report)]);
    const writtenAt = new Date(Date.now() - BACKDATED_MS);
    for (const draft of drafts) utimesSync(draft.draftPath, writtenAt, writtenAt);
    for (const draft of drafts) draft.commit();
  } finally {
    for (const draft of drafts) draft.discard();
  }
  return { header, dir, files, report, skipped, choices, hasMissingFiles, unmatched };
}

/** What is uploaded. It is read back from the trace file, as the preview is, so the two cannot differ. */
export function* localLines({ header, skipped, files }: LocalShare): Generator<EntryLine> {
  yield metaLine(header, skipped);
  for (const { id, bytes } of eventLines(files.trace)) yield { id, bytes: Buffer.from(bytes) };
}
