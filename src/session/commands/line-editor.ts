/**
 * Follows a program's line editor by bracketed paste. Most editors turn it on just before they print the prompt, and off
 * once they have taken the line. That tells where a program's output ends and starts, although it sends no marks.
 */

import type { Terminal } from "../../terminal/terminal.ts";

/** More lines than this above the cursor's are taken for a banner, and not for a part of the prompt. */
const MAX_UPPER_LINES = 3;

export class LineEditor {
  /** Where the cursor stood when the editor started, if it has since the last input. */
  #start: { row: number; textBefore: string } | undefined;
  readonly #terminal: Terminal;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** Whether an editor is active that was already active at the last input. */
  get isSameEdit(): boolean {
    return this.#terminal.modes.bracketedPaste && !this.#start;
  }

  /** The prompt on the cursor's line, if the editor has just started there. */
  get prompt(): string | undefined {
    const line = this.#terminal.mainScreen.textBeforeCursor();
    const { textBefore = "" } = this.#start ?? {};
    if (this.#upperLines !== 0 || !line.startsWith(textBefore)) return undefined;
    // An editor that starts after it has printed its prompt puts that at the left edge.
    return line.slice(textBefore.length) || line;
  }

  /** Takes a prompt of several lines from the end of `text`. Undefined if the editor has not just printed one. */
  withoutTallPrompt(text: string): string | undefined {
    const upperLines = this.#upperLines ?? 0;
    const lines = text.split("\n");
    if (upperLines < 1 || upperLines > MAX_UPPER_LINES || lines.length <= upperLines) return undefined;
    const kept = lines.slice(0, -upperLines);
    return [...kept.slice(0, -1), kept.at(-1)?.slice(0, this.#start?.textBefore.length)].join("\n");
  }

  noteStart(): void {
    this.#start = {
      row: this.#terminal.mainScreen.cursorRow,
      textBefore: this.#terminal.mainScreen.textBeforeCursor(),
    };
  }

  noteInput(): void {
    this.#start = undefined;
  }

  get #upperLines(): number | undefined {
    return this.#start && this.#terminal.mainScreen.linesBelow(this.#start.row);
  }
}
