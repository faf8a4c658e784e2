/**
 * A harness is a coding agent's program. Each has a folder in harnesses/, named as `--harness` names it, whose
 * harness.ts exports a `Harness`. Its transcript is its own record of a session, in a file or a database.
 * A thread is the main conversation, or one subagent's.
 */

import type { Skipped, SubagentEvent, TraceEvent, TraceHeader } from "../trace/schema.ts";
import type { Fields } from "./import/fields.ts";
import type { Installer } from "./install/installer.ts";
import type { SpoolRecord } from "./spool/record.ts";

type WithoutId<E> = E extends TraceEvent ? Omit<E, "id"> : never;

/** An event as a parser returns it. The importer adds the id and, unless they are set, the time and the agent. */
export type EventDraft = WithoutId<TraceEvent>;

/** Where one thread is stored. */
export interface Transcript {
  path: string;
  /** Selects the thread in a file that holds many, such as a database. */
  id?: string;
}

export interface NativeHeader extends Omit<TraceHeader, "harness"> {
  /** The transcript is a subagent's thread, not a session that a person started. */
  isSubagent?: boolean;
}

export type SubagentFile = Transcript & Pick<SubagentEvent, "agent" | "callId" | "name" | "description">;

export interface SessionFile extends Required<Transcript> {
  /** When the session last changed. The default is the file's modification time. */
  modifiedMs?: number;
}

/** The working trees of one repository. */
export interface Checkouts {
  roots: readonly string[];
  /** Whether a session that ran in `cwd` belongs to the repository. */
  holds(cwd: string): boolean;
}

export interface StorePosition {
  /** The number of the last record read. Event ids are made from it, so it must ascend, and be the same on every import. */
  number: number;
}

export interface TranscriptReadOptions {
  /** The reader adds the records that it could not use. */
  skipped: Skipped;
  /** The session will not grow, so a record that is still being written is read as it stands. */
  final: boolean;
}

/** Reads the records of transcripts. For files with one JSON record a line, use `jsonLinesStore`. */
export interface TranscriptStore<Position extends StorePosition = StorePosition> {
  /** Whether this harness wrote the file, judging by about `maxBytes` of it. */
  recognizes(path: string, maxBytes: number): boolean;
  /** Returns undefined until the transcript says which session it is. */
  header(transcript: Transcript, final: boolean): NativeHeader | undefined;
  /** The position before the first record. It must be plain data. */
  start(transcript: Transcript, isSubagent: boolean): Position;
  /**
   * Yields the records after `position`, moving it to each record first. Each is yielded once, so a record that the
   * harness is still updating waits for a later call. Throws `rewrittenError` if a record already read has changed.
   */
  read(transcript: Transcript, position: Position, options: TranscriptReadOptions): Iterable<Fields>;
  /** The last few records, in which a session list looks for the latest title. */
  lastRecords?(transcript: Transcript): Iterable<Fields>;
  /** When the record was written, in ISO 8601. Any other value is ignored. */
  timeOf(record: Fields): unknown;
}

/** What a hook call says, in the same words for every harness. */
export interface HookFacts {
  stage?: "prompt" | "call_start" | "call_end" | "turn_end" | "session_end";
  /** The tool call that starts or ends, and its arguments. */
  callId?: string;
  input?: unknown;
  cwd?: string;
  /** The path of the main thread's transcript. */
  transcript?: string;
}

export interface HookReader<State = unknown> {
  facts(call: SpoolRecord): HookFacts;
  newState(): State;
  /**
   * The events of one hook call, or undefined if it repeats an earlier call. With `hasTranscript`, only the events that
   * a transcript lacks. The first event will get the id `firstId`.
   */
  parse(call: SpoolRecord, state: State, firstId: string, hasTranscript: boolean): EventDraft[] | undefined;
  /** Hook events that add nothing to a transcript. When there is one, their lines are not parsed. */
  redundantEvents?: readonly string[];
}

/** `State` is what the parser remembers between a thread's records. It must be plain data, of bounded size. */
export interface Harness<State = unknown> {
  /** For `trec import WORD --FLAG FILE`. `help` describes the file. */
  importCommand: { word: string; flag: string; help: string };
  /** Both are absent for a harness that has no hooks. */
  installer?: Installer;
  hooks?: HookReader;

  store: TranscriptStore;
  /** The transcripts of past sessions. It may leave out those that did not run inside `checkouts`. */
  sessionFiles(checkouts?: Checkouts): SessionFile[];
  /** The header's `cwd`, if it can be read much faster than the whole header. */
  peekCwd?(path: string): string | undefined;

  /** `parent` is given for a subagent. It is the state of the thread that started the subagent. */
  newState(path: string, parent?: State): State;
  /**
   * The events of one record, or undefined if its type is unknown. They may depend only on this and earlier records.
   * The first event will get the id `firstId`.
   */
  parse(record: Fields, state: State, firstId: string): EventDraft[] | undefined;
  /** Whether the parser has read a title that only some other record can confirm. */
  hasPendingTitle?(state: State): boolean;
  /** The subagents, known so far, that the thread in `path` started. */
  subagents?(path: string, state: State): SubagentFile[];
}
