/**
 * Reads a growing session, only the new part each time, and gives its events as redacted lines. It keeps the unredacted
 * events, because a later event may reveal that an earlier one holds a secret.
 */

import { statSync } from "node:fs";
import {
  type ImportCursor,
  newCursor,
  readNewEvents,
  type SessionFiles,
  startImport,
} from "../../agents/import/importer.ts";
import { mapLazily } from "../../base/iterables.ts";
import { configPath } from "../../home/config.ts";
import {
  type Choices,
  choicesPath,
  redactionFor,
  union,
  updateChoices,
  withPatterns,
} from "../../publish/content/choices.ts";
import { observeTerminals } from "../../publish/content/content.ts";
import type { EarlierTrace, EntryLine } from "../../publish/content/earlier-trace.ts";
import { Selection } from "../../publish/content/selection.ts";
import { Backlog } from "../../publish/redact/backlog.ts";
import type { Scanned, TraceRedactor } from "../../publish/redact/events.ts";
import { shareRedaction } from "../../publish/redact/trace.ts";
import { Terminals } from "../../publish/terminals/terminals.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";
import { filePrefixOf } from "../../trace/order.ts";
import type { TraceEvent } from "../../trace/schema.ts";
import { eventLine, metaLine } from "../mirror.ts";

export interface UploadSettings {
  settings: RedactorOptions;
  choices: Choices;
}

function versionOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ctimeMs} ${stats.size}`;
}

/**
 * Returns a function that gives the redaction settings and the session's choices: the same object until either file
 * changes. A token that leaves `config.toml` stays hidden, since an editor empties the file for a moment to save it.
 */
export function settingsReader(sessionId: string): () => UploadSettings {
  let last: (UploadSettings & { version: string }) | undefined;
  return () => {
    const choicesVersion = versionOf(choicesPath(sessionId));
    const version = `${versionOf(configPath())} ${choicesVersion}`;
    if (last?.version === version) return last;
    const current = shareRedaction();
    const settings = { ...current, secrets: union(last?.settings.secrets ?? [], current.secrets ?? []) };
    // A file of choices that vanishes, as while `TREC_HOME` is being deleted, must not count as a reset.
    const choices =
      last && !choicesVersion
        ? withPatterns(last.choices, settings)
        : updateChoices(sessionId, (stored) => withPatterns(stored, settings));
    last = { version, settings, choices };
    return last;
  };
}

export class SessionTail {
  readonly settings: UploadSettings;
  readonly #selection: Selection;
  readonly #cursor: ImportCursor;
  readonly #backlog = new Backlog();
  /** The latest form of each `subagent` event. Only that kind is given again by the importer. */
  readonly #openings = new Map<string, Scanned>();
  #redactor: TraceRedactor | undefined;
  #terminals: Terminals | undefined;
  /** The events read since the last `all` or `news`, and the `#version` at that call. */
  #since: { events: Map<string, Scanned>; version: string } | undefined;

  constructor(files: SessionFiles, settings: UploadSettings, earlier: EarlierTrace | undefined) {
    this.settings = settings;
    this.#selection = new Selection(settings.choices, earlier);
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

  /** What was shared of the transcript stays up, but nothing is added until it is back. */
  get hasLostTranscript(): boolean {
    return this.#selection.missing.hasLostTranscript;
  }

  /** Reads what is new, and returns whether there were events. If it throws, this object cannot be used again. */
  read(): boolean {
    const header = startImport(this.#cursor, false);
    if (!header) return false;
    // Terminals that are left out still tell what is secret in the screens that the trace quotes.
    this.#terminals ??= new Terminals(header, redactionFor(this.settings.choices, this.settings.settings), "session");
    this.#redactor ??= this.#terminals.redactor;
    let hasNews = false;
    for (const event of readNewEvents(this.#cursor)) {
      this.#selection.observe(event);
      const scanned = this.#redactor.scan(event);
      if (!this.#openings.has(event.id)) this.#backlog.add(scanned);
      if (event.kind === "subagent") this.#openings.set(event.id, scanned);
      this.#since?.events.set(event.id, scanned);
      hasNews = true;
    }
    // A terminal's output does not count as news, or one that is left running would keep the uploader alive.
    this.#terminals.read();
    observeTerminals(this.#selection, header.sessionId);
    if (hasNews || !this.#since) {
      const events = () => mapLazily(this.#latest(this.#backlog.peek()), ({ value }) => value);
      this.#selection.settle({ header, events, redactor: this.#redactor, terminals: this.#terminals });
    }
    return hasNews;
  }

  /** Whether `news` is enough: `all` has been called, and nothing has happened since that could change its lines. */
  get isIncremental(): boolean {
    return this.#since?.version === this.#version;
  }

  *all(): Generator<EntryLine> {
    yield* this.#lines(this.#backlog.peek(), this.#shownTerminals?.events() ?? []);
    for (const event of this.#redactor ? this.#selection.extras(this.#redactor) : []) yield eventLine(event);
  }

  /** What was read since the last `all` or `news`. */
  news(): { lines: EntryLine[]; replaces: string[] } {
    const { events = [], replaces = [] } = this.#shownTerminals?.news() ?? {};
    const { omittedIds } = this.settings.choices;
    const lines = [...this.#lines(this.#since?.events.values() ?? [], events)];
    const isShared = (id: string) => !omittedIds.includes(filePrefixOf(id)) && !this.#selection.omissions.covers(id);
    return { lines, replaces: replaces.filter(isShared) };
  }

  close(): void {
    this.#backlog.close();
  }

  get #shownTerminals(): Terminals | undefined {
    return this.settings.choices.noTerminals ? undefined : this.#terminals;
  }

  /** Changes when a secret is learnt, when a file that was missing turns up, and when an omission covers more. */
  get #version(): string {
    return JSON.stringify([this.#redactor?.learnt, this.#selection.missing.list(), this.#selection.omissions.version]);
  }

  #latest(events: Iterable<Scanned>): Iterable<Scanned> {
    return mapLazily(events, (scanned) => this.#openings.get(scanned.value.id) ?? scanned);
  }

  *#lines(events: Iterable<Scanned>, terminalEvents: Iterable<TraceEvent>): Generator<EntryLine> {
    const redactor = this.#redactor;
    if (!redactor) return;
    this.#since = { events: new Map(), version: this.#version };
    const { header, skipped } = this.#selection.describe(redactor, this.#cursor.skipped);
    yield metaLine(header, skipped);
    for (const event of this.#selection.select(this.#latest(events), redactor)) yield eventLine(event);
    yield* mapLazily(this.#selection.selectTerminals(terminalEvents), eventLine);
  }
}
