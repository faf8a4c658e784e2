/** Turns a recording, which may be growing, into the screens to share and the calls that saw them. */

import { type CallNames, type CallNote, type Note, readNote } from "../../agents/terminals/notes.ts";
import { TrecError } from "../../base/errors.ts";
import type { Recording, RecordingEvent } from "../../recording/events.ts";
import type { ScreenRedactor } from "../../redact/screens/screen-redactor.ts";
import { SYNCHRONIZED_TIMEOUT_MS } from "../../terminal/terminal.ts";
import type { TerminalEvent } from "../../trace/terminal-events.ts";
import { EarlierLines } from "./earlier-lines.ts";
import type { KeptScreen, KeptScreens } from "./kept-screens.ts";
import { PersonsText } from "./person.ts";
import { commandLine, type ScannedScreen, ScreenScanner } from "./screen-scanner.ts";

/** Output this close together is one redraw, unless it goes on for long. */
const BURST_GAP_MS = 8;
const MAX_BURST_MS = 100;
/** How many screens are scanned for each that is kept. */
const SCANS_A_TAKE = 8;
/** A call this soon after a person's key does not end their turn: its echo may be yet to come. */
const TYPING_MS = 1000;
const MAX_MARKERS = 200;

export interface TerminalCall {
  note: CallNote;
  elapsedMs: number;
  /** Of the screen that the call found. */
  atMs: number;
}

/** The terminal as it was when a call got its answer. */
export interface CallAnswer {
  note: CallNames;
  screen: ScannedScreen;
  /** How many of the terminal's earlier lines there were. */
  earlierCount: number;
}

export class TerminalReader {
  readonly visits: TerminalCall[] = [];
  readonly answers: CallAnswer[] = [];
  readonly earlier: EarlierLines;
  readonly markers: { timeMs: number; name: string }[] = [];
  readonly counts = { thinned: 0, personTurns: 0 };
  exit: { status?: number } | undefined;
  cut: TerminalEvent["cut"];
  /** The screen as the recording leaves it. */
  latest: ScannedScreen | undefined;
  readonly #scanner: ScreenScanner;
  readonly #kept: KeptScreens;
  readonly #sessionId: string | undefined;
  readonly #person = new PersonsText();
  /** Events read so far, with each byte of output as one: the last event of a growing file may be cut. */
  #position = 0;
  #turn: "agent" | "person" | "other-session" = "agent";
  #keyMs = 0;
  #outputMs = 0;
  #scannedMs = 0;
  /** The screen has changed since it was last kept. */
  #isNew = false;
  /** The screen of the last answer, until anything changes it or what is covered on it. */
  #answered: ScannedScreen | undefined;

  /** Without `sessionId` the recording is a person's own, and all of it is shown. */
  constructor(recording: Recording, redactor: ScreenRedactor, kept: KeptScreens, sessionId: string | undefined) {
    this.#scanner = new ScreenScanner(recording.header, redactor);
    this.earlier = new EarlierLines(commandLine(recording.header), redactor.strings);
    this.#kept = kept;
    this.#sessionId = sessionId;
    if (sessionId !== undefined) this.#turn = "other-session";
  }

  get titles(): number {
    return this.#scanner.titles;
  }

  /** Those kept, and the latest screen if it is new. */
  get takes(): KeptScreen[] {
    const { takes } = this.#kept;
    const isShown = this.#isNew && this.#turn === "agent" && this.cut !== "share_full";
    const last = isShown && this.latest && this.#kept.next(this.latest, this.#outputMs);
    return last ? [...takes, last] : takes;
  }

  /** Reads on from where it was. */
  read(recording: Recording): void {
    let position = 0;
    try {
      for (const event of recording.events({ borrow: true })) {
        position += event.kind === "output" ? event.bytes.length : 1;
        const unread = position - this.#position;
        if (unread <= 0) continue;
        this.#position = position;
        if (event.kind === "output" && unread < event.bytes.length) this.#write(event.bytes.subarray(-unread));
        else this.#take(event);
      }
    } catch (error) {
      // One bad file must not keep a session from being shared.
      if (this.#sessionId === undefined || !(error instanceof TrecError)) throw error;
      this.cut = "damaged";
    }
    this.#scanner.scanOutput();
    this.latest = this.#shoot();
  }

  #take(event: RecordingEvent): void {
    const { terminal } = this.#scanner;
    if (event.timeMs - this.#outputMs >= SYNCHRONIZED_TIMEOUT_MS) terminal.endSynchronizedUpdate();
    if (event.kind === "output" || event.kind === "resize") {
      this.#beforeChange(event.timeMs);
      if (event.kind === "output") this.#write(event.bytes);
      else terminal.resize(event);
      this.#answered = undefined;
      this.#outputMs = event.timeMs;
      this.#isNew = true;
    } else if (event.kind === "exit") this.#end(event.stopped ? undefined : event.status);
    else if (event.kind !== "marker") return;
    else if (this.#sessionId !== undefined) this.#heed(readNote(event.name), event.timeMs);
    else if (this.markers.length < MAX_MARKERS) {
      this.#keep();
      this.markers.push({ timeMs: this.#kept.clockAt(event.timeMs), name: event.name });
    }
  }

  #write(bytes: Buffer): void {
    this.#scanner.write(bytes);
    this.#answered = undefined;
    if (this.#sessionId !== undefined) this.earlier.write(bytes, this.#turn === "person");
  }

  #beforeChange(nowMs: number): void {
    const isMidRedraw = nowMs - this.#outputMs < BURST_GAP_MS && nowMs - this.#scannedMs < MAX_BURST_MS;
    if (isMidRedraw || (!this.#isNew && this.#kept.takes.length > 0)) return;
    const { dueMs, intervalMs, isThinning } = this.#kept;
    if (this.#turn === "agent" && nowMs > dueMs) {
      this.#keep(Math.max(dueMs, this.#outputMs));
      this.#scannedMs = nowMs;
      return;
    }
    if (isThinning && this.#turn === "agent") this.counts.thinned++;
    if (nowMs - this.#scannedMs < intervalMs / SCANS_A_TAKE) return;
    this.#look();
    this.#scannedMs = nowMs;
  }

  #look(): ScannedScreen {
    const screen = this.#scanner.shoot();
    this.#person.see(screen.text, this.#turn === "person");
    if (this.#sessionId !== undefined) this.earlier.see(screen, this.#turn === "person");
    return screen;
  }

  #shoot(): ScannedScreen {
    const screen = this.#look();
    return { ...screen, masks: [...screen.masks, ...this.#person.masks(screen.text.rows)] };
  }

  #keep(timeMs = this.#outputMs): void {
    if (this.#kept.isFull) this.cut ??= "share_full";
    else this.#kept.keep(this.#shoot(), timeMs);
    this.#isNew = false;
  }

  #end(status: number | undefined): void {
    this.#scanner.terminal.endSynchronizedUpdate();
    this.exit = { status };
  }

  #heed(note: Note | undefined, nowMs: number): void {
    if (note?.note === "exit") this.#end(note.status);
    else if (note?.note === "full") this.cut ??= "recording_full";
    else if (note?.note === "person") {
      this.#keyMs = nowMs;
      if (this.#turn === "person") return;
      if (this.#turn === "agent") this.#keep();
      this.#person.begin(this.#look().text.rows);
      this.#turn = "person";
      this.counts.personTurns++;
    } else if (note?.note === "call") this.#visit(note, nowMs);
    else if (note?.note === "answer") this.#answer(note);
  }

  /** This alone ends no turn and shares no screen: the call may only have asked for the status. */
  #answer(note: CallNames): void {
    if (note.session !== this.#sessionId) return;
    if (this.#turn === "person") this.#person.claim(this.#look().text.rows);
    this.#answered ??= this.#shoot();
    this.earlier.flush();
    this.answers.push({ note, screen: this.#answered, earlierCount: this.earlier.index.rows.length });
  }

  #visit(note: CallNote, nowMs: number): void {
    const { rows } = this.#look().text;
    if (this.#turn === "person") this.#person.claim(rows);
    this.#person.forgetAllBut(rows);
    if (note.looks) this.#answer(note);
    const isOwn = note.session === this.#sessionId;
    if (isOwn || this.#turn === "agent") this.#keep(this.#turn === "agent" ? this.#outputMs : nowMs);
    const isTyping = this.#turn === "person" && nowMs - this.#keyMs < TYPING_MS && note.looks;
    if (!isTyping) this.#turn = isOwn ? "agent" : "other-session";
    if (!isOwn || this.cut === "share_full") return;
    this.#kept.countCall();
    this.visits.push({ note, elapsedMs: nowMs, atMs: this.#kept.takes.at(-1)?.atMs ?? 0 });
  }
}
