/**
 * What trec needs to know of a coding agent in order to record, find and import its sessions. Each is a folder in
 * harnesses/, named as `--harness` names it: its identity.ts exports `identity`, and its harness.ts `harness`.
 */

import type { EventBase } from "../trace/event-base.ts";
import type { Json, SubagentEvent, ToolCallEvent, TraceEvent, TraceHeader } from "../trace/schema.ts";
import type { HarnessName } from "./harness-names.ts";
import type { Fields } from "./import/fields.ts";
import type { Installer } from "./install/installer.ts";

type WithoutId<E> = E extends EventBase ? Omit<E, "id"> : never;

/** An event as a parser gives it. The importer adds the id and, unless they are set, the time and the agent. */
export type EventDraft = WithoutId<TraceEvent>;

export type CallSummary = Pick<ToolCallEvent, "action" | "target">;

export interface NativeHeader extends Omit<TraceHeader, "harness"> {
  /** The file is a subagent's thread, not a session that a person started. */
  isSubagent?: boolean;
}

export interface SubagentFile extends Pick<SubagentEvent, "agent" | "callId" | "name" | "description"> {
  path: string;
}

export interface SessionFile {
  id: string;
  path: string;
}

/** The working trees of one repository. */
export interface Checkouts {
  roots: readonly string[];
  /** Whether a session that ran in `cwd` belongs to the repository. */
  holds(cwd: string): boolean;
}

/** The first `end` bytes of another file, which a fork points at instead of copying. */
export interface EarlierHistory {
  path: string;
  end: number;
}

/** `State` is what a parser remembers between records. It must be plain data, of bounded size. */
export interface Harness<State = unknown> {
  name: HarnessName;
  installer: Installer;

  /** The native files of past sessions. It may leave out those that did not run inside `checkouts`. */
  sessionFiles(checkouts?: Checkouts): SessionFile[];
  /** The header, if this record of the file at `path` gives it. */
  header(record: Fields, path: string): NativeHeader | undefined;
  /** The header's `cwd`, where there is a much quicker way to it. */
  peekCwd?(path: string): string | undefined;
  /** Oldest first. */
  earlierHistory?(path: string): EarlierHistory[];
  /** Whether a title is held back until some other record of the file is read. */
  holdsTitle?(state: State): boolean;

  /** The state for reading `path`: a session's own file, or a subagent of the thread whose state is `parent`. */
  newState(path: string, parent?: State): State;
  /** Matches the first bytes of lines that never hold an event, to spare parsing them. */
  bookkeeping: RegExp;
  /** Parses a line more quickly, by leaving out fields that `parse` has no use for. */
  parseLine?(line: string): Fields | undefined;
  /**
   * The events in one record, or nothing if its type is unknown. They may depend only on this and earlier records.
   * The first of them will get the id `firstId`.
   */
  parse(record: Fields, state: State, firstId: string): EventDraft[] | undefined;
  /** The subagents, known so far, that the thread in `path` started. */
  subagents(path: string, state: State): SubagentFile[];

  /** Describes a call to a tool, by its name in a native file or in a hook's payload. */
  describeCall(name: string, input: Json): CallSummary;
  /** The result, file changes and plan in a `PostToolUse` payload, for a session that has no native file. */
  hookResult(callId: string, payload: Fields): EventDraft[];
}
