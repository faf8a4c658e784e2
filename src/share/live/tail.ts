/**
 * A growing session as redacted lines. It reads only what is new. Events are kept as they came, so that a secret
 * which a later one gives away can be taken out of them.
 */

import { type Cursor, newCursor, readNewEvents, type SessionFiles, startImport } from "../../trace/import/importer.ts";
import { Backlog } from "../../trace/redact/backlog.ts";
import type { Scanned, TraceRedactor } from "../../trace/redact/events.ts";
import { Terminals } from "../../trace/terminals/terminals.ts";
import { eventLine, type Line, metaLine } from "../mirror.ts";
import type { Settings } from "./settings.ts";

export class Tail {
  readonly settings: Settings;
  readonly hasTerminals: boolean;
  readonly #cursor: Cursor;
  readonly #backlog = new Backlog();
  /** The last of each `subagent` event, which is the one kind that comes again. */
  readonly #openings = new Map<string, Scanned>();
  #redactor: TraceRedactor | undefined;
  #terminals: Terminals | undefined;
  /** The events that were read since lines were last given, and what the redactor had learnt then. */
  #since: { events: Map<string, Scanned>; learnt: number } | undefined;

  constructor(files: SessionFiles, settings: Settings, hasTerminals: boolean) {
    this.settings = settings;
    this.hasTerminals = hasTerminals;
    this.#cursor = newCursor(files);
  }

  /** The session has a header. Until then there are no lines. */
  get hasStarted(): boolean {
    return this.#redactor !== undefined;
  }

  get hasEnded(): boolean {
    return this.#cursor.ended;
  }

  /** The events come from the harness's own file, and not from the hooks alone. */
  get isNative(): boolean {
    return this.#cursor.main !== undefined;
  }

  /** Reads on, and says whether there were events. After it has thrown, start a new tail. */
  read(): boolean {
    const header = startImport(this.#cursor, false);
    if (!header) return false;
    // Terminals that are left out still tell what is secret in the screens that the trace quotes.
    this.#terminals ??= new Terminals(header, this.settings, "session");
    this.#redactor ??= this.#terminals.redactor;
    let hasNews = false;
    for (const event of readNewEvents(this.#cursor)) {
      const scanned = this.#redactor.scan(event);
      if (!this.#openings.has(event.id)) this.#backlog.add(scanned);
      if (event.kind === "subagent") this.#openings.set(event.id, scanned);
      this.#since?.events.set(event.id, scanned);
      hasNews = true;
    }
    // A terminal that is left running does not keep a session alive.
    this.#terminals.read();
    return hasNews;
  }

  /** Whether `news` is enough: lines have been given, and nothing was learnt since that could change them. */
  get isIncremental(): boolean {
    return this.#since !== undefined && this.#since.learnt === this.#redactor?.learnt;
  }

  *all(): Generator<Line> {
    yield* this.#lines(this.#backlog.peek());
    for (const event of this.#shown?.events() ?? []) yield eventLine(event);
  }

  /** What was read since lines were last given. */
  news(): { lines: Line[]; replaces: string[] } {
    const { events = [], replaces = [] } = this.#shown?.news() ?? {};
    return { lines: [...this.#lines(this.#since?.events.values() ?? []), ...events.map(eventLine)], replaces };
  }

  close(): void {
    this.#backlog.close();
  }

  get #shown(): Terminals | undefined {
    return this.hasTerminals ? this.#terminals : undefined;
  }

  *#lines(events: Iterable<Scanned>): Generator<Line> {
    const redactor = this.#redactor;
    if (!redactor) return;
    this.#since = { events: new Map(), learnt: redactor.learnt };
    yield metaLine(redactor.header(), this.#cursor.skipped);
    for (const scanned of events) yield eventLine(redactor.apply(this.#openings.get(scanned.value.id) ?? scanned));
  }
}
