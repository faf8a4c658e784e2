/** Turns one recorded terminal into the redacted events of a trace. */

import type { CallNames } from "../../agents/terminals/notes.ts";
import type { OpenCalls } from "../../agents/terminals/open-calls.ts";
import type { Recording } from "../../recording/events.ts";
import { redactionPlaceholder } from "../../redact/placeholders.ts";
import type { SecretMatch } from "../../redact/rule.ts";
import { maskRow, PERSON_RULE, type Row } from "../../redact/screens/row.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import type { Size } from "../../screen/frame.ts";
import { sourceId } from "../../trace/order.ts";
import type {
  AnyTerminalEvent,
  LeftOut,
  ScreensEvent,
  TerminalCallEvent,
  TerminalEvent,
} from "../../trace/terminal-events.ts";
import type { Scanned, TraceRedactor } from "../redact/events.ts";
import { addFindings, type RedactionReport } from "../redact/report.ts";
import { Answers } from "./answers.ts";
import type { KeptScreen } from "./kept-screens.ts";
import { type CutScreens, cutScreens, OMITTED_RULE, type OmittedWork } from "./omitted-screens.ts";
import { packParts, type RedactedScreen } from "./parts.ts";
import { hiddenInRows } from "./quotes.ts";
import { RowIndex } from "./row-index.ts";
import { commandLine, themeOf } from "./screen-scanner.ts";
import { TerminalReader } from "./terminal-reader.ts";

export interface SharingContext {
  redactor: TraceRedactor;
  screens: ScreenRedactor;
  /** The size of the kept screens of all the terminals. */
  share: { bytes: number };
  omitted?: OmittedWork;
  /** Absent for a recording that is shared alone. */
  session?: { id: string; calls: OpenCalls | undefined };
}

function countLeftOut(kept: readonly KeptScreen[]): LeftOut {
  const rows = new Set(kept.flatMap(({ text }) => text.rows.filter((row) => row.leftOut)));
  const distinct = (pick: (row: Row) => string[] | undefined) =>
    new Set([...rows].flatMap((row) => pick(row) ?? [])).size;
  return {
    concealedRows: distinct((row) => (row.leftOut?.concealed ? [row.text] : [])),
    links: distinct((row) => row.leftOut?.links),
    images: distinct((row) => row.leftOut?.images),
  };
}

export class SharedTerminal {
  /** The session had no room to record a later terminal. */
  isLastRecorded = false;
  #bytesRead = -1;
  /** What `Terminals` last returned for this terminal. */
  given: AnyTerminalEvent[] = [];
  readonly answers: Answers;
  readonly #id: string;
  readonly #recording: Recording;
  readonly #context: SharingContext;
  readonly #reader: TerminalReader;
  /** The terminal's name, its command, and then each marker's name. They are redacted as the trace's text is. */
  readonly #labels: Scanned[] = [];
  readonly #callIds: (string | undefined)[] = [];
  #cut: (CutScreens & { key: string }) | undefined;
  #made: { key: string; events: AnyTerminalEvent[]; rules: string[] } | undefined;

  constructor(id: string, recording: Recording, context: SharingContext) {
    this.#id = id;
    this.#recording = recording;
    this.#context = context;
    this.#reader = new TerminalReader(recording, context.screens, context.share, context.session?.id);
    this.answers = new Answers(context.screens, this.#reader.earlier.index);
    this.#scanLabels([recording.header.title ?? "", commandLine(recording.header)]);
  }

  /** Reads and scans what is new in the file, whose size is `bytes`. */
  read(bytes: number): void {
    if (bytes === this.#bytesRead) return;
    this.#bytesRead = bytes;
    const known = this.#reader.markers.length;
    this.#reader.read();
    this.#scanLabels(this.#reader.markers.slice(known).map(({ name }) => name));
    const { title, command = [] } = this.#recording.header;
    const words = ["trec", title ?? command[0] ?? "capture"];
    const calls = this.#context.session?.calls;
    const callOf = ({ callId, spoolBytes }: CallNames) => callId ?? calls?.at(spoolBytes, words);
    for (const { note } of this.#reader.calls.slice(this.#callIds.length)) this.#callIds.push(callOf(note));
    for (const answer of this.#reader.answers.splice(0)) {
      // An answer with no call id may have gone to any call that was running, so all their results are redacted.
      const running = (answer.note.callId === undefined && calls?.allAt(answer.note.spoolBytes)) || [];
      this.answers.add(answer, [callOf(answer.note) ?? [], running].flat());
    }
  }

  /** Sorted by id. The same array is returned until something changes. */
  events(report?: RedactionReport): AnyTerminalEvent[] {
    const key = `${this.#bytesRead} ${this.#context.screens.learnt} ${this.isLastRecorded} ${this.#context.omitted?.key}`;
    if (this.#made?.key !== key) this.#made = { key, ...this.#make() };
    if (report) addFindings(report, this.#id, this.#made.rules);
    return this.#made.events;
  }

  /** The lines that omitted work put on the screen, each with its time since 1970. */
  omittedLines(): [text: string, timeMs: number][] {
    return [...this.#withoutOmitted().ownLines].map(([text, elapsedMs]) => [text, this.#startMs + elapsedMs]);
  }

  /** The ranges of a call's result that quote rows which omitted work put on this terminal. */
  omittedIn(callId: string, result: string): SecretMatch[] {
    if (!this.#context.omitted || !this.answers.wentTo(callId)) return [];
    return hiddenInRows(result, this.#withoutOmitted().ownRows);
  }

  get #startMs(): number {
    return Date.parse(this.#recording.header.startedAt ?? "");
  }

  #isOmittedCall(index: number): boolean {
    const timeMs = this.#startMs + (this.#reader.calls[index]?.elapsedMs ?? 0);
    return this.#context.omitted?.includesCall(this.#callIds[index], timeMs) ?? false;
  }

  #withoutOmitted(): CutScreens {
    const { omitted } = this.#context;
    const { screens, calls } = this.#reader;
    if (!omitted) return { screens, ownLines: new Map(), ownRows: new RowIndex(), startsInCut: false };
    const key = `${this.#bytesRead} ${omitted.key}`;
    if (this.#cut?.key === key) return this.#cut;
    const positions = calls.map(({ screenCount }, i) => ({ screenCount, isOmitted: this.#isOmittedCall(i) }));
    const isOmittedAt = (elapsedMs: number) => omitted.includesMoment(this.#startMs + elapsedMs);
    this.#cut = { key, ...cutScreens(screens, positions, isOmittedAt) };
    return this.#cut;
  }

  #scanLabels(texts: string[]): void {
    for (const text of texts) this.#labels.push(this.#context.redactor.scan({ id: this.#id, kind: "title", text }));
  }

  #make(): { events: AnyTerminalEvent[]; rules: string[] } {
    const { exit, cut, markers, counts, scanner } = this.#reader;
    const { screens: kept, startsInCut } = this.#withoutOmitted();
    if (startsInCut && kept.length === 0) return { events: [], rules: [] };
    // Leave out a terminal if the session only asked for its status, as `list` does for every terminal.
    if (this.#reader.calls.length === 0 && !this.answers.isEmpty && !cut) return { events: [], rules: [] };
    const { header } = this.#recording;
    const rules = new Map<string, string>();
    const { parts, simplified } = packParts(this.#redacted(kept, rules));
    const [name, command = "", ...markerNames] = this.#labels.map((label) => {
      for (const { rule, start } of Object.values(label.found ?? {}).flat()) rules.set(`${start} ${rule}`, rule);
      const event = this.#context.redactor.apply(label);
      return event.kind === "title" ? event.text.slice(0, label === this.#labels[1] ? 2000 : 60) : "";
    });
    const omitted = this.#reader.screens.length - kept.length;
    const leftOut = { ...counts, omitted, simplified, titles: scanner.titles, ...countLeftOut(kept) };
    const sizes: Size[] = parts.length > 0 ? parts : [header];
    const head: TerminalEvent = {
      id: this.#id,
      kind: "terminal",
      time: this.#timeAt(0),
      name: name || undefined,
      command: startsInCut ? redactionPlaceholder(OMITTED_RULE) : command,
      cols: sizes.reduce((most, { cols }) => Math.max(most, cols), 0),
      rows: sizes.reduce((most, { rows }) => Math.max(most, rows), 0),
      durationMs: Math.max(kept.at(-1)?.atMs ?? 0, markers.at(-1)?.timeMs ?? 0),
      theme: themeOf(header),
      markers:
        markerNames.length > 0 ? markers.map(({ timeMs }, i) => ({ timeMs, name: markerNames[i] ?? "" })) : undefined,
      running: (this.#context.session && !exit && !cut) || undefined,
      exitCode: exit?.status,
      cut,
      lastRecorded: this.isLastRecorded || undefined,
      leftOut: Object.fromEntries(Object.entries(leftOut).filter(([, count]) => count > 0)),
    };
    const screens = parts.map((part, i): ScreensEvent => {
      return { id: sourceId(`${this.#id}.s.`, i), kind: "terminal_screens", terminal: this.#id, ...part };
    });
    return { events: [head, ...this.#calls(head.durationMs), ...screens], rules: [...rules.values()] };
  }

  /** `rules` gets an entry for each text that is hidden, however many screens show it. */
  *#redacted(kept: readonly KeptScreen[], rules: Map<string, string>): Generator<RedactedScreen> {
    const { screens } = this.#context;
    const { latest, exit } = this.#reader;
    const suspects = latest && !exit ? screens.suspects(latest.text) : undefined;
    const masked = new WeakMap<Row, { key: string; json: string }>();
    for (const { frame, text, masks, atMs, elapsedMs } of kept) {
      const matches = screens.apply(text.rows, masks, suspects);
      const rows = text.rows.map((row, y) => {
        const own = matches[y] ?? [];
        if (own.length === 0) return row.json;
        this.#context.redactor.findings?.addHidden(this.#id, own, screens.strings);
        const key = JSON.stringify(own);
        if (masked.get(row)?.key !== key) masked.set(row, { key, json: maskRow(row, own, screens.strings.marks) });
        for (const { start, rule } of own)
          if (rule !== PERSON_RULE) rules.set(row.text.slice(0, start + 4) + rule, rule);
        return masked.get(row)?.json as string;
      });
      yield { frame, rows: rows.slice(-frame.rows), atMs, elapsedMs };
    }
  }

  #calls(durationMs: number): TerminalCallEvent[] {
    const { calls } = this.#reader;
    return calls.flatMap(({ note, elapsedMs, atMs }, i) => {
      const callId = this.#callIds[i];
      const next = calls[i + 1];
      const isRepeated =
        next && this.#callIds[i + 1] === callId && (!note.looks || (next.note.looks && next.atMs === atMs));
      if (isRepeated || this.#isOmittedCall(i)) return [];
      return {
        id: sourceId(`${this.#id}.c.`, i),
        kind: "terminal_call",
        time: this.#timeAt(elapsedMs),
        terminal: this.#id,
        callId: callId?.slice(0, 200),
        atMs: note.looks ? atMs : Math.min(next?.atMs ?? durationMs, durationMs),
        snapshot: note.looks || undefined,
      };
    });
  }

  #timeAt(elapsedMs: number): string | undefined {
    return new Date(this.#startMs + elapsedMs).toJSON() ?? undefined;
  }
}
