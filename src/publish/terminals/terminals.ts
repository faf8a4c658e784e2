/** The terminals of a trace: `read` them beside its events, and then take their `events`, which are redacted. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { spoolPath } from "../../agents/spool/paths.ts";
import { OpenCalls } from "../../agents/terminals/open-calls.ts";
import { FULL_FILE, listTerminals, terminalsFolder } from "../../agents/terminals/store.ts";
import { TrecError } from "../../base/errors.ts";
import type { Recording } from "../../recording/events.ts";
import { openRecording } from "../../recording/open.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";
import type { Match } from "../../redact/rule.ts";
import { Fragments } from "../../redact/screens/fragments.ts";
import { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import { FAILURE_WITH_SCREEN } from "../../session/waits/failures.ts";
import { compareIds } from "../../trace/order.ts";
import type { TraceHeader } from "../../trace/schema.ts";
import type { AnyTerminalEvent } from "../../trace/terminal-events.ts";
import { TraceRedactor } from "../redact/events.ts";
import type { RedactionReport } from "../redact/report.ts";
import { CoveredResults } from "./covered-results.ts";
import { AGENT_LIMITS, KeptScreens, LONE_LIMITS } from "./kept-screens.ts";
import { hiddenInAnswer, hiddenInRows } from "./quotes.ts";
import { countTerminal } from "./report.ts";
import { RowIndex } from "./row-index.ts";
import { SharedTerminal, type SharingContext } from "./shared-terminal.ts";

/** Those that were recorded in the trace's session, or one recording. */
export type TerminalSource = "session" | Recording;

/** Sorts after every other event's. */
const ID_PREFIX = "t.";

interface TrackedTerminal {
  terminal: SharedTerminal;
  /** The size of its file when that was last read. */
  bytes: number;
  given: AnyTerminalEvent[];
}

export class Terminals {
  /** Redact the trace's own events with this, so that each teaches the other. */
  readonly redactor: TraceRedactor;
  readonly #source: TerminalSource;
  readonly #context: SharingContext;
  readonly #folder: string;
  readonly #share = { bytes: 0 };
  readonly #terminals = new Map<string, TrackedTerminal>();
  #telling = { learnt: -1, rows: new RowIndex() };

  constructor(header: TraceHeader, options: RedactorOptions, source: TerminalSource) {
    const fragments = new Fragments();
    const covered = new CoveredResults(header.sessionId);
    const spool = spoolPath(header.sessionId);
    const session = { id: header.sessionId, calls: existsSync(spool) ? new OpenCalls(spool) : undefined };
    const onLearn = (value: string, rule: string) => fragments.add(value, rule);
    this.redactor = new TraceRedactor(
      header,
      { ...options, onLearn },
      {
        find: (callId, text) => [...covered.find(callId, text), ...this.#hiddenIn(callId, text, fragments)],
        learnt: () => (this.#terminals.size > 0 ? fragments.count + this.#answerCount : 0),
      },
    );
    const screens = new ScreenRedactor(this.redactor.strings, fragments);
    this.#context = { redactor: this.redactor, screens, session: source === "session" ? session : undefined };
    this.#source = source;
    this.#folder = terminalsFolder(header.sessionId);
  }

  /** Reads what is new. */
  read(): void {
    const source = this.#source;
    if (source !== "session") {
      const limits = { ...LONE_LIMITS, idleLimitMs: source.header.idleLimitMs ?? LONE_LIMITS.idleLimitMs };
      this.#add("0", source, new KeptScreens(limits, this.#share)).terminal.read();
      return;
    }
    for (const { id, path, bytes } of listTerminals(this.#folder)) {
      const entry = this.#terminals.get(id) ?? this.#open(id, path);
      if (!entry || entry.bytes === bytes) continue;
      entry.bytes = bytes;
      entry.terminal.read();
    }
    const last = this.#inOrder().at(-1);
    if (last) last.terminal.isLastRecorded = existsSync(join(this.#folder, FULL_FILE));
  }

  /** In the order of their ids. */
  *events(report?: RedactionReport): Generator<AnyTerminalEvent> {
    for (const entry of this.#inOrder()) {
      entry.given = entry.terminal.events(report);
      if (report && entry.given.length > 0) countTerminal(report, entry.given);
      yield* entry.given;
    }
  }

  /** The events of each terminal that has changed since it was last given, and the ids that it had then. */
  news(): { events: AnyTerminalEvent[]; replaces: string[] } {
    const changed = this.#inOrder().filter(({ terminal, given }) => terminal.events() !== given);
    const replaces = changed.flatMap(({ given }) => given.map(({ id }) => id));
    for (const entry of changed) entry.given = entry.terminal.events();
    return { events: changed.flatMap(({ given }) => given), replaces };
  }

  get #answerCount(): number {
    let count = 0;
    for (const { terminal } of this.#terminals.values()) count += terminal.answers.count;
    return count;
  }

  /** What the terminals know to be hidden in a call's result. */
  #hiddenIn(callId: string, text: string, fragments: Fragments): Match[] {
    if (this.#terminals.size === 0) return [];
    const all = [...this.#terminals.values()].map(({ terminal }) => terminal.answers);
    const isFailure = FAILURE_WITH_SCREEN.test(text);
    const found = all.flatMap((answers) => {
      const told = answers.sourcesFor(callId);
      if (told) return hiddenInAnswer(text, told, (form) => fragments.find(form));
      // The error may come from a call that named no agent or ran in the background, or from a recording with no answers.
      return isFailure && answers.earlier.rows.length > 0 ? hiddenInRows(text, answers.earlier) : [];
    });
    // A screen may also come back later: from a saved capture, or in the output of a command that ran in the background.
    const { learnt } = this.redactor;
    if (this.#telling.learnt !== learnt) {
      this.#telling = { learnt, rows: new RowIndex(all.flatMap((answers) => answers.tellingRows())) };
    }
    return this.#telling.rows.rows.length > 0 ? [...found, ...hiddenInRows(text, this.#telling.rows)] : found;
  }

  #inOrder(): TrackedTerminal[] {
    return [...this.#terminals].sort(([a], [b]) => compareIds(`${a}.`, `${b}.`)).map(([, entry]) => entry);
  }

  /** Undefined for a file with no event yet. Its header may be cut, so it is read again once there is one. */
  #open(id: string, path: string): TrackedTerminal | undefined {
    try {
      const [first] = openRecording(path).events();
      return first && this.#add(id, openRecording(path), new KeptScreens(AGENT_LIMITS, this.#share));
    } catch (error) {
      if (error instanceof TrecError && error.code !== "newer_version") return undefined;
      throw error;
    }
  }

  #add(id: string, recording: Recording, kept: KeptScreens): TrackedTerminal {
    const entry = {
      terminal: new SharedTerminal(ID_PREFIX + id, recording, kept, this.#context),
      bytes: -1,
      given: [],
    };
    this.#terminals.set(id, entry);
    return entry;
  }
}
