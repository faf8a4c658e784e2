/**
 * Puts pauses between inputs, because programs guess from timing: keys in one read may be taken for one key, Escape and
 * a key for Alt, and text followed at once by Enter for a paste.
 */

import type { HostedProgram } from "../program/hosted-program.ts";
import { sleep } from "../waits/waits.ts";

/** Readline, Node and tmux wait 500 ms for the rest of an escape sequence. Paste detectors watch for up to 120 ms. */
const CAUTIOUS = { afterEscapeMs: 550, beforeEnterMs: 150 };

/** Shorter gaps for programs known to need no more, by the name of the foreground process. */
const KNOWN: [RegExp, typeof CAUTIOUS][] = [
  [/^(n?vim?|view|vim\.\w+)$/, { afterEscapeMs: 120, beforeEnterMs: 0 }],
  [/^(sh|bash|dash|zsh|fish|ksh|less|nano)$/, { ...CAUTIOUS, beforeEnterMs: 0 }],
];

/** If input stays unread this long, the program is busy, and further input is sent without waiting for reads. */
const MAX_READ_WAIT_MS = 500;

export class InputSpacing {
  readonly #program: HostedProgram;
  #last: "escape" | "text" | "other" = "other";
  #isTypingAhead = false;
  #staysCanonical = false;

  constructor(program: HostedProgram) {
    this.#program = program;
  }

  /** Waits until the program will see the next input as separate from the last. */
  async before(isEnter: boolean, signal?: AbortSignal): Promise<void> {
    const program = this.#program;
    const { pty } = program;
    // In canonical mode the program gets whole lines, so the timing of keys does not matter.
    if (pty.lineSettings.canonical && !(await this.#turnsRaw(signal))) return;
    this.#staysCanonical = false;
    let readAt = program.lastInputAt ?? 0;
    if (!pty.hasUnreadInput) this.#isTypingAhead = false;
    else if (!this.#isTypingAhead) {
      // No event tells when the program reads, so this polls.
      const wasRead = (recheckIn: (ms: number) => void) => (pty.hasUnreadInput ? void recheckIn(1) : true);
      this.#isTypingAhead = !(await program.until(wasRead, MAX_READ_WAIT_MS, signal));
      readAt = performance.now();
    }
    const gap = this.#last === "escape" ? "afterEscapeMs" : this.#last === "text" && isEnter && "beforeEnterMs";
    if (!gap) return;
    const name = pty.foregroundProgram;
    const gaps = KNOWN.find(([pattern]) => pattern.test(name))?.[1] ?? CAUTIOUS;
    if (gaps[gap] > 0) await sleep(program, readAt + gaps[gap] - performance.now(), signal);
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

  sent(bytes: Uint8Array, isText: boolean): void {
    this.#last = bytes.at(-1) === 0x1b ? "escape" : isText ? "text" : "other";
  }
}
