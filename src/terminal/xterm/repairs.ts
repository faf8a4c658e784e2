/** Corrects the emulator where it would stall or go wrong. */

import { ColorBits, type Core, type ExtendedAttributes, onCsi } from "./internals.ts";

/** The largest count that xterm itself takes. */
const MAX_REPEATS = 65_535;

/** The emulator loops over these counts. Past the size of the screen, more changes nothing. */
function clampCounts(core: Core): void {
  const clamp = (names: string, limit: (count: number) => number) => {
    for (const name of names) {
      onCsi(core, name, (params) => {
        params[0] = Math.min(params[0] ?? 0, limit(params[0] ?? 0));
        return false;
      });
    }
  };
  clamp("LM", () => core.rows);
  clamp("IZ", () => core.cols);
  // REP keeps the remainder of its count, so that the cursor ends in the same column.
  clamp("b", (count) => core.cols * Math.min(core.rows, Math.ceil(MAX_REPEATS / core.cols)) + (count % core.cols));
}

/** SGR 59 stores -1 as the underline's colour, which would read back as white. */
function repairUnderlineReset(core: Core): void {
  const mask = ColorBits.mode | ColorBits.value;
  Object.defineProperty(Object.getPrototypeOf(core._inputHandler.getAttrData().extended), "underlineColor", {
    set(this: ExtendedAttributes, color: number) {
      this._ext = (this._ext & ~mask) | (color === -1 ? 0 : color & mask);
    },
  });
}

const UNDERLINE_STYLE = 7 << 26;

/** xterm.js drops the underline colour of text with no underline, but kitty's placeholders store an id in it. */
function keepUnderlineColor(core: Core): void {
  const prototype = Object.getPrototypeOf(core._inputHandler.getAttrData().extended);
  prototype.isEmpty = function (this: ExtendedAttributes) {
    return (this._ext & (UNDERLINE_STYLE | ColorBits.mode)) === 0 && this._urlId === 0 && this.payload === undefined;
  };
  const handler = core._inputHandler;
  const extractColor = handler._extractColor.bind(handler);
  handler._extractColor = (params, at, attributes) => {
    const advance = extractColor(params, at, attributes);
    if (params.params[at] === 58) attributes.updateExtended();
    return advance;
  };
}

/** When it reflows a line, xterm.js spreads the new rows into a call. More than this would overflow the stack. */
const MAX_REFLOWED_ROWS = 50_000;

/** Call before a resize. Splits each line that would wrap over more than MAX_REFLOWED_ROWS. */
export function splitLongLines(core: Core, newCols: number): void {
  if (newCols >= core.cols) return;
  const { lines, ybase } = core.buffers.normal;
  const maxRows = (MAX_REFLOWED_ROWS * newCols) / core.cols;
  for (let y = ybase + core.rows - 1, run = 0; y >= 0; y--) {
    const row = lines.get(y);
    if (run >= maxRows) row._isWrapped = false;
    run = row.isWrapped ? run + 1 : 0;
  }
}

export function repair(core: Core): void {
  clampCounts(core);
  repairUnderlineReset(core);
  keepUnderlineColor(core);
}
