/** The three things that can be shared, behind one interface: a session, a trace file and a recording. */

import { createHash } from "node:crypto";
import { openTrace } from "../agents/open-trace.ts";
import { chooseSession, type SessionChoice } from "../agents/sessions/choose.ts";
import { type AgentSession, findSessions } from "../agents/sessions/find.ts";
import { errnoOf } from "../base/errors.ts";
import type { ChoicesChange } from "../publish/content/choices.ts";
import { type ContentOptions, emptyTrace, type ShareContent, sessionContent } from "../publish/content/content.ts";
import { readSavedTrace } from "../publish/content/earlier-trace.ts";
import { readEditedFile } from "../publish/content/edited-trace.ts";
import { openRecording } from "../recording/open.ts";
import type { TraceHeader, TraceStream } from "../trace/schema.ts";
import { LONE_RECORDING } from "../trace/terminal-events.ts";
import type { ShareKind } from "./protocol.ts";
import { listReceipts } from "./receipts.ts";

export interface ShareSource {
  kind: ShareKind;
  sessionId: string;
  /** Absent for a file, and for a session whose files are all gone. */
  session?: AgentSession;
  /** Reads and redacts all of it. A trace file also tells what the user has taken out. */
  read(options: ContentOptions): { content: ShareContent; addEdits?: ChoicesChange };
}

export function sessionSource(session: AgentSession): ShareSource {
  const read = (options: ContentOptions) => ({ content: sessionContent(openTrace({ session }), options) });
  return { kind: "trace", sessionId: session.id, session, read };
}

/** A session that has been shared can be named by its id even when its files are gone. */
export function chooseSessionSource(choice: SessionChoice): ShareSource {
  try {
    return sessionSource(chooseSession(choice));
  } catch (error) {
    const sessionId = choice.nativeSessionId;
    if (errnoOf(error) !== "no_such_session" || sessionId === undefined) throw error;
    if (!readSavedTrace(sessionId) && !listReceipts().some((receipt) => receipt.sessionId === sessionId)) throw error;
    const read = (options: ContentOptions) => {
      if (!options.earlier) throw error;
      return { content: sessionContent(emptyTrace({ ...options.earlier.header, sessionId }), options) };
    };
    return { kind: "trace", sessionId, read };
  }
}

export function traceFileSource(path: string): ShareSource {
  const unread = [openTrace({ trace: path })] as [TraceStream];
  const { harness, sessionId } = unread[0].header;
  function read(options: ContentOptions) {
    // A review reads the file again after each change.
    const file = unread.pop() ?? openTrace({ trace: path });
    return readEditedFile(path, file, openSessionOf(file.header), options);
  }
  return { kind: harness === LONE_RECORDING ? "recording" : "trace", sessionId, read };
}

/** The session that a trace was made from. It has no events if this machine lacks its files. */
export function openSessionOf(header: TraceHeader): TraceStream {
  const [session] = findSessions({ id: header.sessionId });
  return session?.title === undefined ? emptyTrace(header) : openTrace({ session });
}

/**
 * A recording is shared as a trace with one terminal and nothing else. It is named by its content: the same recording
 * keeps its link, and a new one in the same file gets its own.
 */
export function recordingSource(path: string, onNotice: (message: string) => void): ShareSource {
  const recording = openRecording(path, onNotice);
  const hash = createHash("sha256").update(JSON.stringify(recording.header));
  for (const event of recording.events({ borrow: true })) {
    hash.update(`${event.kind} ${event.timeMs}`);
    if (event.kind === "output") hash.update(event.bytes);
  }
  const sessionId = `recording-${hash.digest("hex").slice(0, 16)}`;
  const trace = emptyTrace({ harness: LONE_RECORDING, sessionId });
  const read = (options: ContentOptions) => ({
    content: sessionContent(trace, { ...options, earlier: undefined }, recording),
  });
  return { kind: "recording", sessionId, read };
}
