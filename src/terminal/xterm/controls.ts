/** Corrects the controls for which xterm.js gives another screen than xterm. test/terminal/real-xterm/ compares the two. */

import { ColorBits, type Core, paramsOf, type SequenceParams } from "./internals.ts";
import type { SavedCursors } from "./saved-cursor.ts";

const countOf = ({ params }: SequenceParams) => params[0] || 1;

/** In origin mode, xterm.js adds the top margin to the row again with each of these moves. */
function repairMoves(core: Core): void {
  const handler = core._inputHandler;
  handler._moveCursor = (columns, rows) => {
    const { buffer } = core;
    buffer.x = Math.min(buffer.x, core.cols - 1) + columns;
    buffer.y += rows;
    handler._restrictCursor();
  };
  const toColumn = (params: SequenceParams) => {
    core.buffer.x = Math.min(countOf(params), core.cols) - 1;
    return true;
  };
  handler.cursorCharAbsolute = toColumn;
  handler.charPosAbsolute = toColumn;
}

/** Erasing the cursor's cell or tabbing back ends a pending wrap. Erasing to the right does not, on purpose. */
function repairPendingWrap(core: Core): void {
  const handler = core._inputHandler;
  for (const name of ["eraseInLine", "eraseInDisplay"] as const) {
    const erase = handler[name].bind(handler);
    handler[name] = (params, isSelective) => {
      if (params.params[0] === 1 || params.params[0] === 2) handler._restrictCursor();
      return erase(params, isSelective);
    };
  }
  const tabBack = handler.cursorBackwardTab.bind(handler);
  handler.cursorBackwardTab = (params) => {
    handler._restrictCursor();
    return tabBack(params);
  };
  // Outside the margins these do nothing at all.
  for (const name of ["insertLines", "deleteLines"] as const) {
    const edit = handler[name].bind(handler);
    handler[name] = (params) =>
      core.buffer.y < core.buffer.scrollTop || core.buffer.y > core.buffer.scrollBottom || edit(params);
  }
  // While a wrap is pending, xterm.js would edit the first column instead of the last.
  for (const name of ["insertColumns", "deleteColumns"] as const) {
    const edit = handler[name].bind(handler);
    handler[name] = (params) => {
      const { x } = core.buffer;
      core.buffer.x = Math.min(x, core.cols - 1);
      edit(params);
      core.buffer.x = x;
      return true;
    };
  }
}

/** SU keeps the rows that leave the screen in the scrollback, and SD gives new rows the current background. */
function repairScrolling(core: Core): void {
  const handler = core._inputHandler;
  const rowsOf = (params: SequenceParams) =>
    Math.min(countOf(params), core.buffer.scrollBottom + 1 - core.buffer.scrollTop);
  handler.scrollUp = (params) => {
    for (let left = rowsOf(params); left > 0; left--) core._bufferService.scroll(handler._eraseAttrData());
    return true;
  };
  handler.scrollDown = (params) => {
    const { buffer } = core;
    const { x, y } = buffer;
    buffer.y = buffer.scrollTop;
    handler.insertLines(paramsOf(rowsOf(params)));
    buffer.x = x;
    buffer.y = y;
    return true;
  };
}

function repairResets(core: Core, savedCursors: SavedCursors): void {
  const { _inputHandler: handler, coreService, optionsService } = core;
  const softReset = handler.softReset.bind(handler);
  handler.softReset = () => {
    // DECSTR resets the modes of a VT terminal, and not those that were added since.
    const { bracketedPasteMode, sendFocus, synchronizedOutput } = coreService.decPrivateModes;
    const { kittyKeyboard } = coreService;
    softReset();
    Object.assign(coreService.decPrivateModes, { bracketedPasteMode, sendFocus, synchronizedOutput });
    coreService.kittyKeyboard = kittyKeyboard;
    savedCursors.clear();
    return true;
  };
  const { convertEol } = optionsService.options;
  handler.onRequestReset(() => {
    coreService.isCursorHidden = false;
    optionsService.options.convertEol = convertEol;
  });
}

/** DECALN ends origin mode, resets the margins and every style but the colours, and fills the screen in the default style. */
function repairAlignmentPattern(core: Core): void {
  const handler = core._inputHandler;
  const fill = handler.screenAlignmentPattern.bind(handler);
  handler.screenAlignmentPattern = () => {
    core.coreService.decPrivateModes.origin = false;
    Object.assign(core.buffer, { scrollTop: 0, scrollBottom: core.rows - 1 });
    const pen = handler.getAttrData();
    const { fg, bg } = pen;
    handler.charAttributes(paramsOf(0));
    fill();
    const color = ColorBits.mode | ColorBits.value;
    Object.assign(pen, { fg: fg & color, bg: bg & color });
    return true;
  };
}

/** The line-drawing set shows `_` as a blank. */
function repairLineDrawing({ _inputHandler: handler, _charsetService: sets }: Core): void {
  handler.selectCharset("(0");
  Object.assign(sets.charset ?? {}, { _: " " });
  handler.selectCharset("(B");
}

export function repairControls(core: Core, savedCursors: SavedCursors): void {
  repairMoves(core);
  repairPendingWrap(core);
  repairScrolling(core);
  repairResets(core, savedCursors);
  repairAlignmentPattern(core);
  repairLineDrawing(core);
}
