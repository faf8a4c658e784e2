/** What `import` and `normalize` share: writing the trace, and reporting on it. */

import { describeImport } from "../agents/import/report.ts";
import { filesOf, openSession, refuseRawFile, type SessionSource } from "../agents/import/source.ts";
import { traceBytes, writeTraceFile } from "../trace/file.ts";
import type { TraceEvent } from "../trace/schema.ts";
import { Summarizer } from "../trace/summary.ts";
import type { Context, Flags } from "./command.ts";
import { OUTPUT_FILE } from "./common-flags.ts";
import { print } from "./context.ts";

export const OUTPUT_FLAGS = {
  out: { ...OUTPUT_FILE, required: true, help: "Where to write the trace, or - for stdout" },
  cursor: { ...OUTPUT_FILE, help: "Keep the place here, and write only what is new since the last run" },
} as const satisfies Flags;

export async function importTo(
  { out, cursor }: { out: string; cursor?: string },
  source: SessionSource,
  context: Context,
): Promise<void> {
  if (out !== "-") refuseRawFile(out);
  const files = filesOf(source);
  const resumed =
    cursor === undefined ? undefined : (await import("../agents/import/resume.ts")).resumeTrace(files, cursor);
  const { header, events, skipped } = resumed ?? openSession(files);
  const summarizer = new Summarizer();
  function* summarized(): Generator<TraceEvent> {
    for (const event of events) {
      summarizer.add(event);
      yield event;
    }
  }
  const trace = { header, events: summarized(), skipped };
  if (out === "-") {
    for (const chunk of traceBytes(trace)) if (!print(1, chunk)) return;
  } else {
    await writeTraceFile(out, trace, context.interruption());
  }
  resumed?.save();
  const summary = summarizer.summary();
  if (!context.json) context.notice(describeImport(header, summary, skipped));
  if (out !== "-") context.result({ out, session: header, summary, skipped }, out);
}
