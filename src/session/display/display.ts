/**
 * Shows a program's output on trec's own stdout, through a DrawingFilter. The terminal's line settings are left alone,
 * so Ctrl-C still reaches the script, and a crash cannot leave the terminal in raw mode.
 */

import { beforeProcessEnds } from "../../pty/exit-cleanup.ts";
import { DrawingFilter } from "./drawing-filter.ts";
import { TerminalReset } from "./terminal-reset.ts";

export interface DisplayOutput {
  /** Must be synchronous, since the process may exit right after it. */
  write(bytes: Uint8Array): unknown;
  isTerminal: boolean;
}

/** The terminal would add a carriage return to a bare line feed. IND moves down and keeps the column. */
const BARE_LINE_FEED = /(?<!\r)\n/g;
const IND = "\x1bD";

const ignore = () => {};

export function standardOutput(): DisplayOutput {
  // A closed pipe must not end the session.
  const stdout = process.stdout.off("error", ignore).on("error", ignore);
  return { write: (bytes) => stdout.write(bytes), isTerminal: stdout.isTTY === true };
}

export class Display {
  readonly #output: DisplayOutput;
  readonly #filter = new DrawingFilter();
  readonly #reset = new TerminalReset();
  #isMidLine = false;
  /** Cancels the call of `end` at exit. Undefined once the display has ended. */
  #withdrawEnd: (() => void) | undefined;

  constructor(output: DisplayOutput) {
    this.#output = output;
    this.#withdrawEnd = beforeProcessEnds(() => this.end());
  }

  readonly show = (chunk: Buffer): void => {
    const shown = this.#filter.write(chunk);
    if (shown.length === 0 || !this.#withdrawEnd) return;
    this.#reset.watch(shown);
    this.#isMidLine = shown.at(-1) !== 0x0a;
    const { write, isTerminal } = this.#output;
    write(isTerminal ? Buffer.from(shown.toString("latin1").replace(BARE_LINE_FEED, IND), "latin1") : shown);
  };

  /** Restores the terminal, and leaves the cursor on a line of its own. */
  resetSequence(): string {
    return this.#reset.sequence() + (this.#isMidLine ? "\r\n" : "");
  }

  end(): void {
    if (!this.#withdrawEnd) return;
    this.#withdrawEnd();
    this.#withdrawEnd = undefined;
    if (this.#output.isTerminal) this.#output.write(Buffer.from(this.resetSequence()));
  }
}
