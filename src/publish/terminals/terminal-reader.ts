/**
 * Turns a recording, which may be growing, into the screens to share and the tool calls that saw them.
 * In an agent's terminal, markers are notes that say whose turn it is. Screens are kept only in the agent's turn.
 */

import { type CallNames, type CallNote, type Note, readNote } from "../../agents/terminals/notes.ts";
import { TrecError } from "../../base/errors.ts";
import type { Recording, RecordingEvent } from "../../recording/events.ts";
import { changesScreen, Playback, type PlaybackEvent, withMarkersLast } from "../../recording/playback.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import type { TerminalEvent } from "../../trace/terminal-events.ts";
import { EarlierLines } from "./earlier-lines.ts";
import { type KeptScreen, KeptScreens } from "./kept-screens.ts";
import { PersonsText } from "./person.ts";
import { commandLine, ROWS_ABOVE, type ScannedScreen, ScreenScanner, themeOf } from "./screen-scanner.ts";

/** A draw that goes on for longer is scanned before it ends. */
const MAX_DRAW_MS = 100;
const SCANS_PER_KEPT_SCREEN = 8;
/** A call this soon after a person's key does not end their turn: the key's echo may be yet to come. */
const TYPING_MS = 1000;
const MAX_MARKERS = 200;

/** The terminal as it was when a call got its answer. */
export interface CallAnswer {
  note: CallNames & Pick<CallNote, "parts">;
  screen: ScannedScreen;
  /** How many rows `EarlierLines` had. */
  earlierCount: number;
}

function exitEvent(timeMs: number, status: number | undefined): RecordingEvent {
  return { timeMs, kind: "exit", ...(status === undefined ? { status: 0, stopped: true } : { status }) };
}

/** Without a resize the scrollback can be short. A long one keeps every scanned row in memory, which slows a flood. */
function endsWithoutResize(recording: Recording, isAgents: boolean): boolean {
  try {
    for (const event of recording.events({ borrow: true })) {
      if (event.kind === "resize") return false;
      if (isAgents && event.kind === "marker" && readNote(event.name)?.note === "exit") return true;
    }
  } catch {
    // `read` reports the damage.
  }
  return !isAgents;
}

export class TerminalReader {
  /** `atMs` is the time of the screen that the call found, and `screenCount` how many had been kept by then. */
  readonly calls: { note: CallNote; elapsedMs: number; atMs: number; screenCount: number }[] = [];
  readonly answers: CallAnswer[] = [];
  readonly earlier: EarlierLines;
  readonly scanner: ScreenScanner;
  readonly markers: { timeMs: number; name: string }[] = [];
  readonly counts = { thinned: 0, personTurns: 0 };
  exit: { status?: number } | undefined;
  cut: TerminalEvent["cut"];
  /** The screen at the end of what has been read. */
  latest: ScannedScreen | undefined;
  readonly #recording: Recording;
  readonly #playback: Playback;
  readonly #kept: KeptScreens;
  readonly #sessionId: string | undefined;
  readonly #person = new PersonsText();
  /** Counts the events read, but the bytes of output: the last event of a growing file may be incomplete. */
  #position = 0;
  /** The remainder of such an event. */
  #remainder: RecordingEvent | undefined;
  #turn: "agent" | "person" | "other-session";
  #keyMs = 0;
  #scannedMs = 0;
  /** The screen has changed since it was last kept. */
  #isNew = false;
  /** The screen of the last answer, for reuse until the screen changes. */
  #answered: ScannedScreen | undefined;

  /** Without `sessionId` the recording is a person's own, and all of it is shown. */
  constructor(recording: Recording, redactor: ScreenRedactor, share: { bytes: number }, sessionId?: string) {
    const { header } = recording;
    this.#recording = recording;
    const neverResizes = endsWithoutResize(recording, sessionId !== undefined);
    this.#playback = new Playback(header, { theme: themeOf(header), scrollback: ROWS_ABOVE, neverResizes });
    this.scanner = new ScreenScanner(this.#playback.terminal, header, redactor);
    this.earlier = new EarlierLines(commandLine(header), redactor.strings);
    this.#kept = new KeptScreens(share, sessionId !== undefined, header.idleLimitMs);
    this.#sessionId = sessionId;
    this.#turn = sessionId === undefined ? "agent" : "other-session";
  }

  /** The kept screens, and the latest if it is new. */
  get screens(): KeptScreen[] {
    const { screens } = this.#kept;
    const isShown = this.#isNew && this.#turn === "agent" && this.cut !== "share_full";
    const last = isShown && this.latest && this.#kept.next(this.latest, this.#playback.changedMs);
    return last ? [...screens, last] : screens;
  }

  /** Continues from where the last call stopped. */
  read(): void {
    const isAgents = this.#sessionId !== undefined;
    try {
      const events = this.#playback.play(this.#unread(), { isGrowing: isAgents });
      // A note must stay in its place: it decides whether the next output is a person's.
      for (const event of isAgents ? events : withMarkersLast(events)) this.#handle(event);
    } catch (error) {
      // One bad file must not keep a session from being shared.
      if (!isAgents || !(error instanceof TrecError)) throw error;
      this.cut = "damaged";
    }
    this.scanner.scanOutput();
    this.latest = this.#scanWithPersonMasks();
  }

  *#unread(): Generator<RecordingEvent> {
    let position = 0;
    for (const event of this.#recording.events({ borrow: true })) {
      position += event.kind === "output" ? event.bytes.length : 1;
      const unread = position - this.#position;
      if (unread <= 0) continue;
      this.#position = position;
      const isSplit = event.kind === "output" && unread < event.bytes.length;
      this.#remainder = isSplit ? { ...event, bytes: event.bytes.subarray(-unread) } : undefined;
      const note = event.kind === "marker" && this.#sessionId !== undefined ? readNote(event.name) : undefined;
      yield note?.note === "exit" ? exitEvent(event.timeMs, note.status) : (this.#remainder ?? event);
    }
  }

  #handle(event: PlaybackEvent): void {
    if (changesScreen(event)) {
      if (event !== this.#remainder) this.#beforeChange(event.timeMs);
      this.#answered = undefined;
      this.#isNew = true;
    }
    if (event.kind === "output") {
      this.scanner.addOutput(event.bytes);
      if (this.#sessionId !== undefined) this.earlier.write(event.bytes, this.#turn === "person");
    } else if (event.kind === "update-end") {
      // The screen that the update reveals is scanned, however soon it changes.
      this.#scannedMs = -Infinity;
    } else if (event.kind === "exit") this.exit = { status: event.stopped ? undefined : event.status };
    else if (event.kind !== "marker") return;
    else if (this.#sessionId !== undefined) this.#handleNote(readNote(event.name), event.timeMs);
    else if (this.markers.length < MAX_MARKERS) {
      this.#keep();
      this.markers.push({ timeMs: this.#kept.mark(event.timeMs), name: event.name });
    }
  }

  /** Keeps the screen that is about to change if one is due, or else scans it if a scan is due. */
  #beforeChange(nowMs: number): void {
    const sinceScanMs = nowMs - this.#scannedMs;
    const isMidDraw = this.#playback.continuesDraw(nowMs, "watched") && sinceScanMs < MAX_DRAW_MS;
    if (isMidDraw || (!this.#isNew && this.#kept.screens.length > 0)) return;
    const { dueMs, intervalMs, isThinning } = this.#kept;
    if (this.#turn === "agent" && nowMs > dueMs) this.#keep(Math.max(dueMs, this.#playback.changedMs));
    else {
      if (isThinning && this.#turn === "agent") this.counts.thinned++;
      if (sinceScanMs < intervalMs / SCANS_PER_KEPT_SCREEN) return;
      this.#scan();
    }
    this.#scannedMs = nowMs;
  }

  #scan(): ScannedScreen {
    const screen = this.scanner.scanScreen();
    this.#person.see(screen.text, this.#turn === "person");
    if (this.#sessionId !== undefined) this.earlier.see(screen, this.#turn === "person");
    return screen;
  }

  #scanWithPersonMasks(): ScannedScreen {
    const screen = this.#scan();
    return { ...screen, masks: [...screen.masks, ...this.#person.masks(screen.text.rows)] };
  }

  #keep(timeMs = this.#playback.changedMs): void {
    if (this.#kept.isFull) this.cut ??= "share_full";
    else this.#kept.keep(this.#scanWithPersonMasks(), timeMs);
    this.#isNew = false;
  }

  #handleNote(note: Note | undefined, nowMs: number): void {
    if (note?.note === "full") this.cut ??= "recording_full";
    else if (note?.note === "person") {
      this.#keyMs = nowMs;
      if (this.#turn === "person") return;
      if (this.#turn === "agent") this.#keep();
      this.#person.begin(this.#scan().text.rows);
      this.#turn = "person";
      this.counts.personTurns++;
    } else if (note?.note === "call") this.#handleCall(note, nowMs);
    else if (note?.note === "answer") this.#handleAnswer(note);
  }

  /** An answer ends no turn and shares no screen: the call may only have asked for the status. */
  #handleAnswer(note: CallAnswer["note"]): void {
    if (note.session !== this.#sessionId) return;
    if (this.#turn === "person") this.#person.claim(this.#scan().text.rows);
    this.#answered ??= this.#scanWithPersonMasks();
    this.earlier.flush();
    this.answers.push({ note, screen: this.#answered, earlierCount: this.earlier.index.rows.length });
  }

  #handleCall(note: CallNote, nowMs: number): void {
    const { rows } = this.#scan().text;
    if (this.#turn === "person") this.#person.claim(rows);
    this.#person.forgetAllBut(rows);
    if (note.looks) this.#handleAnswer(note);
    const isOwn = note.session === this.#sessionId;
    if (this.#turn === "agent") this.#keep();
    else if (isOwn) this.#keep(nowMs);
    const isTyping = this.#turn === "person" && nowMs - this.#keyMs < TYPING_MS && note.looks;
    if (!isTyping) this.#turn = isOwn ? "agent" : "other-session";
    if (!isOwn || this.cut === "share_full") return;
    this.#kept.countCall();
    const { screens } = this.#kept;
    this.calls.push({ note, elapsedMs: nowMs, atMs: screens.at(-1)?.atMs ?? 0, screenCount: screens.length });
  }
}
