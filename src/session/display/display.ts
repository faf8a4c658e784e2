/**
 * Shows a script's session on the script's stdout. Only what draws gets through, so the user's terminal answers no
 * query. Its line settings are left alone: Ctrl-C still reaches the script, and a crash cannot leave it raw.
 */

import { beforeProcessEnds } from "../../pty/exit-cleanup.ts";
import { DrawingFilter } from "./drawing-filter.ts";
import { TerminalReset } from "./terminal-reset.ts";

export interface DisplayOutput {
  /** Must finish before it returns, since it may be the process's last act. */
  write(bytes: Uint8Array): unknown;
  isTerminal: boolean;
}

/** A line feed that keeps its column. The terminal would add a carriage return to it, but adds none to IND. */
const BARE_LINE_FEED = /(?<!\r)\n/g;
const IND = "\x1bD";

const ignore = () => {};

export function standardOutput(): DisplayOutput {
  // A reader that has gone is no reason to end the session.
  const stdout = process.stdout.off("error", ignore).on("error", ignore);
  return { write: (bytes) => stdout.write(bytes), isTerminal: stdout.isTTY === true };
}

export class Display {
  readonly #output: DisplayOutput;
  readonly #filter = new DrawingFilter();
  readonly #reset = new TerminalReset();
  #isMidLine = false;
  /** Undefined once the display has ended. */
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

  /** Puts the terminal back, with the cursor on a line of its own. */
  end(): void {
    if (!this.#withdrawEnd) return;
    this.#withdrawEnd();
    this.#withdrawEnd = undefined;
    const { write, isTerminal } = this.#output;
    if (isTerminal) write(Buffer.from(this.#reset.sequence() + (this.#isMidLine ? "\r\n" : "")));
  }
}
