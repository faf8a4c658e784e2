/** The terminals of a trace: `read` them beside its events, and then take their `events`, which are redacted. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { spoolPath } from "../../agents/spool/paths.ts";
import { OpenCalls } from "../../agents/terminals/open-calls.ts";
import { FULL_FILE, listTerminals, terminalsFolder } from "../../agents/terminals/store.ts";
import { TrecError } from "../../base/errors.ts";
import type { Recording } from "../../recording/events.ts";
import { openRecording } from "../../recording/open.ts";
import type { SecretMatch } from "../../redact/rule.ts";
import { Fragments } from "../../redact/screens/fragments.ts";
import { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import { FAILURE_WITH_SCREEN } from "../../session/waits/failures.ts";
import { compareIds } from "../../trace/order.ts";
import type { TraceHeader } from "../../trace/schema.ts";
import type { AnyTerminalEvent } from "../../trace/terminal-events.ts";
import { type TraceRedaction, TraceRedactor } from "../redact/events.ts";
import type { RedactionReport } from "../redact/report.ts";
import { CoveredResults } from "./covered-results.ts";
import type { OmittedWork } from "./omitted-screens.ts";
import { hiddenInAnswer, hiddenInRows } from "./quotes.ts";
import { countTerminal } from "./report.ts";
import { RowIndex } from "./row-index.ts";
import { SharedTerminal, type SharingContext } from "./shared-terminal.ts";

/** "session" means the terminals that were recorded in the trace's session. */
export type TerminalSource = "session" | Recording;

/** With this prefix, terminals' ids sort after those of all other events. */
const ID_PREFIX = "t.";

export class Terminals {
  /** Redact the trace's own events with this, so that a secret found in either is hidden in both. */
  readonly redactor: TraceRedactor;
  readonly #source: TerminalSource;
  readonly #context: SharingContext;
  readonly #folder: string;
  readonly #terminals = new Map<string, SharedTerminal>();
  #distinctive = { learnt: -1, rows: new RowIndex() };

  constructor(header: TraceHeader, options: TraceRedaction, source: TerminalSource) {
    const fragments = new Fragments();
    const covered = new CoveredResults(header.sessionId);
    const spool = spoolPath(header.sessionId);
    const calls = existsSync(spool) ? new OpenCalls(spool) : undefined;
    const session = source === "session" ? { id: header.sessionId, calls } : undefined;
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
    this.#context = { redactor: this.redactor, screens, share: { bytes: 0 }, session };
    this.#source = source;
    this.#folder = terminalsFolder(header.sessionId);
  }

  read(): void {
    if (this.#source !== "session") {
      this.#add("0", this.#source).read(0);
      return;
    }
    for (const { id, path, bytes } of listTerminals(this.#folder))
      (this.#terminals.get(id) ?? this.#open(id, path))?.read(bytes);
    const last = this.#inOrder().at(-1);
    if (last) last.isLastRecorded = existsSync(join(this.#folder, FULL_FILE));
  }

  get ids(): string[] {
    return [...this.#terminals.keys()].map((id) => ID_PREFIX + id);
  }

  /** Cuts the screens of `work` from now on. Returns the lines that it put on them, each with its time. */
  omit(work: OmittedWork): [text: string, timeMs: number][] {
    this.#context.omitted = work;
    return [...this.#terminals.values()].flatMap((terminal) => terminal.omittedLines());
  }

  /** Sorted by id. */
  *events(report?: RedactionReport): Generator<AnyTerminalEvent> {
    for (const terminal of this.#inOrder()) {
      terminal.given = terminal.events(report);
      if (report && terminal.given.length > 0) countTerminal(report, terminal.given);
      yield* terminal.given;
    }
  }

  /** All the events of each terminal that has changed since it was last returned, and the ids that it had then. */
  news(): { events: AnyTerminalEvent[]; replaces: string[] } {
    const changed = this.#inOrder().filter((terminal) => terminal.events() !== terminal.given);
    const replaces = changed.flatMap(({ given }) => given.map(({ id }) => id));
    for (const terminal of changed) terminal.given = terminal.events();
    return { events: changed.flatMap(({ given }) => given), replaces };
  }

  get #answerCount(): number {
    return [...this.#terminals.values()].reduce((sum, { answers }) => sum + answers.count, 0);
  }

  /** The ranges of a call's result that quote something hidden in a terminal. */
  #hiddenIn(callId: string, text: string, fragments: Fragments): SecretMatch[] {
    if (this.#terminals.size === 0) return [];
    const all = [...this.#terminals.values()].map(({ answers }) => answers);
    const isFailure = FAILURE_WITH_SCREEN.test(text);
    const found = all.flatMap((answers) => {
      const sources = answers.sourcesFor(callId);
      if (sources) return hiddenInAnswer(text, sources, (form) => fragments.find(form));
      // An error can quote a screen with no answer noted for its call, as when the call ran in the background.
      return isFailure && answers.earlier.rows.length > 0 ? hiddenInRows(text, answers.earlier) : [];
    });
    for (const terminal of this.#terminals.values()) found.push(...terminal.omittedIn(callId, text));
    // A screen may also come back later: from a saved capture, or in the output of a command that ran in the background.
    const { learnt } = this.redactor;
    if (this.#distinctive.learnt !== learnt) {
      this.#distinctive = { learnt, rows: new RowIndex(all.flatMap((answers) => answers.distinctiveRows())) };
    }
    return this.#distinctive.rows.rows.length > 0 ? [...found, ...hiddenInRows(text, this.#distinctive.rows)] : found;
  }

  #inOrder(): SharedTerminal[] {
    return [...this.#terminals].sort(([a], [b]) => compareIds(`${a}.`, `${b}.`)).map(([, terminal]) => terminal);
  }

  /** Undefined for a file with no event yet. Its header may be incomplete, so it is opened again later. */
  #open(id: string, path: string): SharedTerminal | undefined {
    try {
      const [first] = openRecording(path).events();
      return first && this.#add(id, openRecording(path));
    } catch (error) {
      if (error instanceof TrecError && error.code !== "newer_format") return undefined;
      throw error;
    }
  }

  #add(id: string, recording: Recording): SharedTerminal {
    const terminal = new SharedTerminal(ID_PREFIX + id, recording, this.#context);
    this.#terminals.set(id, terminal);
    return terminal;
  }
}
