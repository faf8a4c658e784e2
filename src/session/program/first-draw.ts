/** Tells a screen that is blank because nothing has been drawn yet from one that the program has cleared. */

import { DEFAULT_COLOR } from "../../screen/color.ts";
import type { Cell, Frame } from "../../screen/frame.ts";
import type { Terminal } from "../../terminal/terminal.ts";

const isVisible = ({ text, style }: Cell) =>
  text.trim() !== "" || style.background !== DEFAULT_COLOR || style.inverse || style.underline !== null;

export const showsAnything = ({ lines }: Frame) => lines.some(({ cells, images }) => images || cells.some(isVisible));

export class FirstDraw {
  #hasEverDrawn = false;
  #hasDrawnAlternate = false;

  /** Whether the program has drawn. Call it after each write. Entering the alternate screen starts again from false. */
  check(terminal: Terminal): boolean {
    if (terminal.onAlternateScreen) this.#hasDrawnAlternate ||= showsAnything(terminal.frame());
    else {
      this.#hasEverDrawn ||= this.#hasDrawnAlternate || showsAnything(terminal.frame());
      this.#hasDrawnAlternate = false;
    }
    return terminal.onAlternateScreen ? this.#hasDrawnAlternate : this.#hasEverDrawn;
  }
}
