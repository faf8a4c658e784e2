/** `ScrollUp` and `ScrollDown`: the view of the scrollback. It is drawn on the alternate screen, which leaves the real one as it is. */

import { drawLines } from "../../recording/screen-copier.ts";
import type { Frame } from "../../screen/frame.ts";
import type { Terminal } from "../../terminal/terminal.ts";
import type { DemoRecorder } from "./demo-recorder.ts";

export class ScrollView {
  readonly #terminal: Terminal;
  readonly #recorder: DemoRecorder;
  #rowsUp = 0;
  /** How many rows have scrolled off since one did in a hidden stretch. The view goes no further up. */
  #shownRows = 0;
  #hadCursor = false;

  constructor(terminal: Terminal, recorder: DemoRecorder) {
    this.#terminal = terminal;
    this.#recorder = recorder;
    terminal.onScrolledRow(() => {
      this.#shownRows = recorder.isHidden ? 0 : this.#shownRows + 1;
    });
  }

  get isScrolled(): boolean {
    return this.#rowsUp > 0;
  }

  /** What shows. */
  frame(): Frame {
    const frame = this.#terminal.frame();
    if (!this.isScrolled) return frame;
    return {
      ...frame,
      cursor: null,
      lines: [...this.#terminal.scrollback(this.#rowsUp), ...frame.lines].slice(0, frame.rows),
    };
  }

  /** Negative rows move up. */
  move(rows: number): void {
    const before = this.#rowsUp;
    const wanted = Math.min(this.#shownRows, Math.max(0, before - rows));
    this.#rowsUp = this.#terminal.onAlternateScreen ? 0 : this.#terminal.scrollback(wanted).length;
    if (this.#rowsUp === before) return;
    if (before === 0) this.#hadCursor = this.#terminal.frame().cursor !== null;
    const opening = before === 0 ? "\x1b[?1049h\x1b[?25l" : "";
    const drawing = this.isScrolled
      ? `${opening}\x1b[m\x1b[H\x1b[2J${drawLines(this.frame().lines)}`
      : `\x1b[?1049l${this.#hadCursor ? "\x1b[?25h" : ""}`;
    this.#recorder.add({ kind: "output", bytes: Buffer.from(drawing) });
  }

  /** Goes back to the screen, as a key or new output does. */
  reset(): void {
    this.move(this.#rowsUp);
  }
}
