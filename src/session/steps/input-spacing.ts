/**
 * Puts pauses between inputs, because programs guess from timing: keys in one read may be taken for one key, Escape and
 * a key for Alt, and text followed at once by Enter for a paste.
 */

import { encodeText } from "../../input/encode-key.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { sleep } from "../waits/waits.ts";
import { type TypedText, waitUntilProcessed } from "./typed-text.ts";

/** Readline, Node and tmux wait 500 ms for the rest of an escape sequence. */
const AFTER_ESCAPE_MS = 550;

/** At level 2 of modifyOtherKeys, Alt has sequences of its own, and programs wait at most 100 ms after Escape. */
const AFTER_ESCAPE_WITH_MODIFY_OTHER_KEYS_MS = 120;

/** If input stays unread this long, the program is busy, and further input is sent without waiting for reads. */
const MAX_READ_WAIT_MS = 500;

/** The longest wait for text to be processed by a program that shows no interest in pastes. */
const MAX_ECHO_WAIT_MS = 1000;

/**
 * Some programs read 1,024 bytes each time that input arrives, and leave the rest unread until more does. Others take
 * each read of over 800 characters for a paste of its own, and put line breaks around it.
 */
const MAX_PIECE_BYTES = 512;

/** More typed text than this is not needed to recognize its echo. */
const MAX_REMEMBERED_LENGTH = 16 * 1024;

/** `more-text` is a piece of text after its first. */
export type NextInput = "enter" | "more-text" | "other";

export class InputSpacing {
  readonly #program: HostedProgram;
  /** Set while the last input is text. */
  #typed: TypedText | undefined;
  #isAfterEscape = false;
  #isTypingAhead = false;
  #staysCanonical = false;

  constructor(program: HostedProgram) {
    this.#program = program;
  }

  /** Splits text into pieces that a program which draws in frames takes in one read each. */
  pieces(text: string): string[] {
    const { terminal, pty } = this.#program;
    const hasDrawnFrames = terminal.synchronizedUpdateCount > 0 || terminal.frame().cursor === null;
    if (!hasDrawnFrames || pty.lineSettings.canonical) return [text];
    const { modes } = terminal;
    const pieces: string[] = [];
    let [start, bytes] = [0, 0];
    for (const { 0: character, index } of text.matchAll(/\r\n|./gsu)) {
      const size = Buffer.byteLength(encodeText(character, modes));
      if (bytes + size > MAX_PIECE_BYTES) {
        pieces.push(text.slice(start, index));
        [start, bytes] = [index, 0];
      }
      bytes += size;
    }
    return [...pieces, text.slice(start)];
  }

  /** Waits until the program will see the next input as separate from the last. */
  async before(next: NextInput, timeoutMs: number, signal?: AbortSignal): Promise<void> {
    const program = this.#program;
    const { pty, terminal } = program;
    // In canonical mode the program gets whole lines, so the timing of keys does not matter.
    if (pty.lineSettings.canonical && !(await this.#turnsRaw(signal))) return;
    this.#staysCanonical = false;
    if (!pty.hasUnreadInput) this.#isTypingAhead = false;
    // A program that asks for bracketed paste treats pasted text differently, and is worth the longer wait.
    const { bracketedPaste } = terminal.modes;
    if (next === "enter" && this.#typed && (bracketedPaste || !this.#isTypingAhead)) {
      const limitMs = bracketedPaste ? timeoutMs : Math.min(timeoutMs, MAX_ECHO_WAIT_MS);
      await waitUntilProcessed(program, this.#typed, limitMs, signal);
      this.#isTypingAhead = pty.hasUnreadInput;
      return;
    }
    const readAt = await this.#waitForRead(
      next === "more-text" && bracketedPaste ? timeoutMs : MAX_READ_WAIT_MS,
      signal,
    );
    if (!this.#isAfterEscape) return;
    const gapMs = terminal.modes.modifyOtherKeys === 2 ? AFTER_ESCAPE_WITH_MODIFY_OTHER_KEYS_MS : AFTER_ESCAPE_MS;
    await sleep(program, readAt + gapMs - performance.now(), signal);
  }

  /** Returns the time from which the last input counts as read. */
  async #waitForRead(limitMs: number, signal?: AbortSignal): Promise<number> {
    const program = this.#program;
    const { pty } = program;
    if (this.#isTypingAhead || !pty.hasUnreadInput) return program.lastInputAt ?? 0;
    // No event tells when the program reads, so this polls.
    const wasRead = (recheckIn: (ms: number) => void) => (pty.hasUnreadInput ? void recheckIn(1) : true);
    this.#isTypingAhead = !(await program.until(wasRead, limitMs, signal));
    return performance.now();
  }

  /**
   * A full-screen program may draw before it enters raw mode, as Ink does, and keys sent in between would be echoed and
   * altered. So this waits briefly for raw mode if the screen looks like such a program's.
   */
  async #turnsRaw(signal?: AbortSignal): Promise<boolean> {
    const { terminal, pty } = this.#program;
    const looksFullScreen = terminal.frame().cursor === null || terminal.onAlternateScreen;
    if (!looksFullScreen || this.#staysCanonical) return false;
    const isRaw = (recheckIn: (ms: number) => void) => (pty.lineSettings.canonical ? void recheckIn(2) : true);
    this.#staysCanonical = !(await this.#program.until(isRaw, MAX_READ_WAIT_MS, signal));
    return !this.#staysCanonical;
  }

  /** Call after each write. `text` is what the step types, if it types any. */
  sent(bytes: Uint8Array, text: string | undefined, isFirstWrite: boolean): void {
    const { terminal, frameBeforeInput, revision } = this.#program;
    const lastWrite = { sentAt: performance.now(), revision };
    this.#isAfterEscape = bytes.at(-1) === 0x1b;
    if (text === undefined || this.#isAfterEscape) this.#typed = undefined;
    else if (this.#typed && !isFirstWrite) Object.assign(this.#typed, lastWrite);
    else {
      this.#typed = {
        text: ((this.#typed?.text ?? "") + text).slice(-MAX_REMEMBERED_LENGTH),
        frame: frameBeforeInput,
        synchronizedUpdates: terminal.synchronizedUpdateCount,
        ...lastWrite,
      };
    }
  }
}
